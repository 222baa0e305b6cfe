/** What `strobe export` writes, by the extension of its output. */
import { existsSync, readFileSync } from 'node:fs';
import { extname } from 'node:path';
import type { TraceInfo } from '../engine/api';
import type { TimeRange } from '../model/scope';
import { TABLE_FORMATS, type TableFormat } from '../model/tables/files';
import { TooLargeForHtml, whyNotHtml, writeHtmlFile } from '../share/htmlFile';
import { appOf, VIEWER_FILE } from '../share/viewerFile';

export interface Exported {
  info: TraceInfo;
  /** Left out for the whole trace. */
  range?: TimeRange;
  /** The trace or its excerpt, with its view, as a `.strobe` file. */
  writeStrobe(onChunk: (bytes: Uint8Array) => void): Promise<void>;
  /** The trace or a cut of it, with no view. */
  writeChrome(onChunk: (bytes: Uint8Array) => void): Promise<void>;
}

type ExportWriter = (exported: Exported, append: (bytes: Uint8Array) => void) => Promise<void>;

function builtApp(): string {
  const viewer = new URL(VIEWER_FILE, new URL(/* @vite-ignore */ '../dist/', import.meta.url));
  const app = existsSync(viewer) && appOf(readFileSync(viewer, 'utf8'));
  if (!app) throw new Error(`An HTML file needs dist/${VIEWER_FILE}. Run "npm run build" first.`);
  return app;
}

const writeHtml: ExportWriter = async ({ info, range, writeStrobe }, append) => {
  try {
    const refusal = !range && whyNotHtml(info.counts);
    if (refusal) throw new TooLargeForHtml(refusal);
    await writeHtmlFile({ app: builtApp(), title: info.title }, writeStrobe, (text) => append(Buffer.from(text)));
  } catch (error) {
    if (!(error instanceof TooLargeForHtml)) throw error;
    throw new Error(`${error.message} Choose a part with --representative, or with --from and --to.`);
  }
};

const WRITERS = new Map<string, ExportWriter>([
  ['.html', writeHtml],
  ['.json', ({ writeChrome }, append) => writeChrome(append)],
  ['.strobe', ({ writeStrobe }, append) => writeStrobe(append)],
]);

export const EXPORT_EXTENSIONS = [...WRITERS.keys(), ...TABLE_FORMATS.map((format) => `.${format}`)];

/** Such a path names a folder of tables. */
export const tableFormatOf = (path: string): TableFormat | undefined =>
  TABLE_FORMATS.find((format) => extname(path).toLowerCase() === `.${format}`);

/** Whether the file keeps the view, and a part keeps the whole run's overview. */
export const keepsView = (path: string): boolean => ['.html', '.strobe'].includes(extname(path).toLowerCase());

export const exportWriterOf = (path: string): ExportWriter | undefined => WRITERS.get(extname(path).toLowerCase());
