import { basename, dirname } from 'node:path';
import type { Engine, OpenOptions, OpenTrace } from '../engine/api';
import { OutputFiles } from '../engine/host/node/index';
import { cutWindow } from '../model/cut/window';
import { coveredRange } from '../model/excerpt';
import { formatBytes } from '../model/quantities';
import type { TimeRange } from '../model/scope';
import { formatDuration } from '../model/time';
import { NO_TIME_AXIS } from '../model/traffic';
import { readFragment } from '../share/fragment';
import { describeAdditions, viewToStore } from '../share/storedView';
import type { CutOptions } from './cut';
import { type Exported, exportWriterOf, keepsView } from './exportFormats';
import { openWithView, type ViewOptions, warningsOfPart } from './givenView';
import { findInputs } from './inputs';
import { chooseLoop, describeRange } from './part';
import { printAndExit, startEngine } from './process';
import { storyOfSample } from './sampleStory';
import { askedWindow } from './streamedKeys';
import { printable, progressLine } from './terminal';

export interface ExportOptions extends CutOptions, ViewOptions {
  representative?: boolean;
}

const WHY_WHOLE =
  'Choose a part with --representative, or with --from and --to; write the whole as .parquet or .csv; or raise the budget with --memory.';

const wantsLoop = ({ representative, loop, method }: ExportOptions): boolean =>
  representative || loop !== undefined || method !== undefined;

export const wantsPart = (options: ExportOptions): boolean => wantsLoop(options) || askedWindow(options) !== undefined;

/** For a format that needs all of its trace in memory at once. */
export const unlessPart = (options: ExportOptions): OpenOptions => (wantsPart(options) ? {} : { whyWhole: WHY_WHOLE });

/** Nothing for the whole trace. */
export async function choosePart(
  engine: Engine,
  trace: OpenTrace,
  options: ExportOptions,
): Promise<TimeRange | undefined> {
  const { info } = trace;
  const { from, to } = options;
  if (!wantsPart(options)) return undefined;
  if (info.timeAxis === 'none') throw new Error(`${NO_TIME_AXIS}, so it can only be saved whole.`);
  const wanted = wantsLoop(options)
    ? (await chooseLoop(engine, trace, options)).loop.representative
    : { startNs: from ?? 0, endNs: to ?? info.durationNs };
  const { startNs, endNs } = cutWindow(info, wanted);
  return startNs === 0 && endNs === info.durationNs ? undefined : { startNs, endNs };
}

export function describePart({ startNs, endNs }: TimeRange, runNs: number, withOfRun?: string): string {
  const lengthNs = endNs - startNs;
  if (lengthNs === runNs) return `The whole trace${runNs > 0 ? `: ${formatDuration(runNs)}` : ''}.`;
  return `From ${describeRange({ startNs, endNs })} of ${formatDuration(runNs)}${withOfRun ? `, with the whole run's ${withOfRun}` : ''}.`;
}

export async function exportTrace(paths: string[], options: ExportOptions): Promise<void> {
  const { output } = options;
  const { inputs, files: read } = findInputs(paths);
  const [fileName, write] = [basename(output), exportWriterOf(output)];
  if (!write) throw new RangeError(`${output} has no writer`);
  const files = new OutputFiles(dirname(output), [fileName], read);
  const engine = startEngine();
  let text: string;
  try {
    const lacks = keepsView(output) ? 'The file has no findings.' : '';
    const { view, recorded, seen, warnings } = await openWithView(engine, inputs, options, lacks, unlessPart(options));
    const range = await choosePart(engine, seen, options);
    // As on the page: a whole trace is aligned again as it opens, and so keeps both clocks.
    const { handle, info } = range || options.align ? seen : recorded;
    // A sample's own story tells of the whole run, on the clocks that it was recorded with.
    const story = range || options.align || view.story.length > 0 ? undefined : storyOfSample(paths);
    // A view that is left alone keeps the fields that a newer Strobe gave it.
    const stored =
      options.view !== undefined || range || story
        ? viewToStore({ ...view, story: story ?? view.story }, recorded, range)
        : info.view;
    const request = { format: 'strobe', name: fileName, range, excerpt: true, view: stored } as const;
    const writeStrobe: Exported['writeStrobe'] = (onChunk) =>
      engine.write(handle, request, (_, bytes) => onChunk(bytes));
    const writeChrome: Exported['writeChrome'] = (onChunk) =>
      engine.write(handle, { format: 'chrome', name: fileName, range }, (_, bytes) => onChunk(bytes));
    await write({ info, range, writeStrobe, writeChrome }, (bytes) => files.append(fileName, bytes));

    if (range && keepsView(output)) warnings.push(...warningsOfPart(info, view, range, options.method));
    const [file] = files.keep();
    const [part, kept] = [range ?? coveredRange(info), readFragment((keepsView(output) && stored) || '').view];
    const [notes, steps, additions] = [kept.notes.length, kept.story.length, describeAdditions(kept)];
    const ofRun = recorded.streamed ? 'overview and loops' : 'overview, loops and findings';
    const lines = [
      `Wrote ${printable(file.path)} (${formatBytes(file.bytes)})${additions && `, with ${additions}`}.`,
      describePart(part, info.durationNs, keepsView(output) ? ofRun : undefined),
      ...warnings.map((warning) => `Warning: ${printable(warning)}`),
    ];
    text = options.json
      ? JSON.stringify({ files: [file], bytes: file.bytes, ...part, notes, steps, warnings })
      : lines.join('\n');
  } finally {
    files.discard();
    progressLine.clear();
  }
  printAndExit(text);
}
