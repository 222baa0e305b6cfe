import type { OpenTrace } from '../../engine/api';
import { pushTo } from '../../model/lists';
import { engine } from '../state/store';
import { download, stemOf, writeWithView } from './saveFile';
import { type HtmlOptions, makeHtml } from './saveHtml';

export type SaveFormat = 'strobe' | 'html' | 'paraver' | 'chrome';

interface SaveOptions extends HtmlOptions {
  /** For a `.strobe` file. A part is then an excerpt, since a cut starts at 0 and would put every note out of place. */
  withView: boolean;
}

/** Downloads the trace, or a part of it. Its errors are for the user. */
export async function saveTrace(trace: OpenTrace, format: SaveFormat, options: SaveOptions): Promise<void> {
  if (format === 'html') {
    const { name, parts } = await makeHtml(trace, options);
    return download(name, parts);
  }
  const { withView, signal, onProgress } = options;
  const range = options.range && { startNs: options.range.startNs, endNs: options.range.endNs };
  const files = new Map<string, Blob[]>();
  let size = 0;
  const take = (name: string, bytes: Uint8Array) => {
    pushTo(files, name, new Blob([bytes as BlobPart]));
    size += bytes.length;
    onProgress?.(size);
  };
  if (format === 'strobe' && withView) await writeWithView(trace, range, take, signal);
  else await engine.write(trace.handle, { format, name: stemOf(trace, range && 'cut'), range, view: '' }, take, signal);
  for (const [name, parts] of files) download(name, parts);
}
