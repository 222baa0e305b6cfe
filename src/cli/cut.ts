import { basename, dirname, extname } from 'node:path';
import { describeViolations, mayHavePairs, type TraceInfo } from '../engine/api';
import { OutputFiles } from '../engine/host/node/index';
import { categoryLabels } from '../model/category';
import { cutDiagnostics } from '../model/cut/diagnostics';
import { cutWindow } from '../model/cut/window';
import { formatBytes, formatCount, formatShare } from '../model/quantities';
import type { TimeRange } from '../model/scope';
import { formatDuration } from '../model/time';
import { NO_TIME_AXIS } from '../model/traffic';
import { findInputs } from './inputs';
import { openWithin, type PartOptions, warningsOfStream } from './openWithin';
import { type ChosenLoop, chooseLoop, describeRange } from './part';
import { printAndExit, startEngine } from './process';
import { printable, progressLine, table } from './terminal';

export interface CutOptions extends PartOptions {
  output: string;
  json?: boolean;
}

const OUTPUTS = {
  '.prv': { format: 'paraver', extensions: ['.prv', '.pcf', '.row'] },
  '.strobe': { format: 'strobe', extensions: ['.strobe'] },
} as const;

export const isCutPath = (path: string): boolean => Object.hasOwn(OUTPUTS, extname(path));

function loopLines({ number, loopCount, loop }: ChosenLoop, info: TraceInfo): string[] {
  const { firstIteration, iterations, durationError, shares, shareOfSpans } = loop.representative;
  const [first, last, all] = [firstIteration + 1, firstIteration + iterations, loop.iterations].map(formatCount);
  const which = iterations === 1 ? `Iteration ${first}` : `Iterations ${first} to ${last}`;
  const signed = (share: number) => `${share <= -0.0005 ? '-' : '+'}${Math.abs(100 * share).toFixed(1)}`;
  const rows = shares.map(({ category, part, loop: whole }) => [
    categoryLabels(info)[category],
    formatShare(part),
    formatShare(whole),
    signed(part - whole),
  ]);
  return [
    `${which} of ${all} in loop ${number} of ${loopCount}, with ${formatShare(shareOfSpans)} of its spans.`,
    `Mean duration against the loop's: ${signed(durationError)}%.`,
    ...table([['Share of time', 'Cut', 'Loop', 'Points'], ...rows]),
  ];
}

function loopJson({ number, loop: { startNs, endNs, iterations, representative } }: ChosenLoop): object {
  return { loop: { number, startNs, endNs, iterations }, representative };
}

function describe(files: { path: string; bytes: number }[], range: TimeRange, info: TraceInfo, chosen?: ChosenLoop) {
  const runNs = info.durationNs;
  const { startNs, endNs } = range;
  const bytes = files.reduce((sum, file) => sum + file.bytes, 0);
  const lengthNs = endNs - startNs;
  const lines = [
    `Wrote ${files.map(({ path }) => printable(path)).join(', ')} (${formatBytes(bytes)}).`,
    lengthNs === runNs
      ? `The whole trace${runNs > 0 ? `: ${formatDuration(runNs)}` : ''}.`
      : `From ${describeRange(range)}: ${formatDuration(lengthNs)}, ${formatShare(lengthNs / runNs)} of the trace.`,
    ...(chosen ? loopLines(chosen, info) : []),
  ];
  return { json: { files, bytes, startNs, endNs, ...(chosen && loopJson(chosen)) }, lines };
}

export async function cut(paths: string[], options: CutOptions): Promise<void> {
  const { output, from, to, run } = options;
  const { format, extensions } = OUTPUTS[extname(output) as keyof typeof OUTPUTS];
  const name = basename(output, extname(output));
  const { inputs, files: read } = findInputs(paths);
  const fileNames = extensions.map((extension) => name + extension);
  const files = new OutputFiles(dirname(output), fileNames, read);
  const engine = startEngine();
  let text: string;
  try {
    const recorded = await openWithin(engine, inputs, options);
    const trace = options.align ? await engine.align(recorded) : recorded;
    const { handle, info } = trace;
    const isTimeless = info.timeAxis === 'none';
    if (isTimeless && format !== 'strobe') throw new Error(`${NO_TIME_AXIS}, so it can only be saved as .strobe.`);
    const chosen =
      from === undefined && to === undefined && !isTimeless ? await chooseLoop(engine, trace, options) : undefined;
    const range = cutWindow(info, chosen?.loop.representative ?? { startNs: from ?? 0, endNs: to ?? info.durationNs });
    await engine.write(handle, { format, name, range }, (fileName, bytes) => files.append(fileName, bytes));
    const { json, lines } = describe(files.keep(), range, info, chosen);
    const warnings = cutDiagnostics(info, range).map(({ message }) => message);
    if (trace.runs.length > 1 && run === undefined) {
      warnings.push(`The input holds ${trace.runs.length} runs, and ${trace.run} was cut. Choose another with --run.`);
    }
    warnings.push(...warningsOfStream(trace, options, 'Its clocks were not checked.'));
    if (!trace.streamed && !trace.recorded && mayHavePairs(info)) {
      const clocks = await engine.analyse(handle, 'clocks', { repair: false });
      const advice = options.align
        ? 'These are outliers, so no time was changed.'
        : 'Add --align to correct the clocks.';
      if (clocks.violations > 0) warnings.push(`In the whole trace, ${describeViolations(clocks)}. ${advice}`);
    }
    text = options.json
      ? JSON.stringify({ ...json, warnings })
      : [...lines, ...warnings.map((warning) => `Warning: ${printable(warning)}`)].join('\n');
  } finally {
    files.discard();
    progressLine.clear();
  }
  printAndExit(text);
}
