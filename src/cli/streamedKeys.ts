/** Which keys of a report are of the whole run, when the trace is streamed. */
import type { OpenTrace } from '../engine/api';
import { describeCovered } from '../model/describeExcerpt';
import type { Diagnostic } from '../model/diagnostics';
import { counted, formatBytes } from '../model/quantities';
import type { TimeRange } from '../model/scope';
import type { ReportKey } from './reportSections';

const OF_ANY_WINDOW: ReportKey[] = ['loops', 'warnings', 'streamed', 'excerpt'];
const OF_FIRST_PASS: ReportKey[] = ['summary', 'profile', 'matrix'];

/** Those of `keys` that the first pass cannot answer. */
export function windowKeys(keys: ReportKey[], isWhole: boolean, communicator?: string): ReportKey[] {
  const isSurveyed = (key: ReportKey) =>
    isWhole && OF_FIRST_PASS.includes(key) && (key !== 'matrix' || communicator === undefined);
  return keys.filter((key) => !OF_ANY_WINDOW.includes(key) && !isSurveyed(key));
}

/** A program that reads only the warnings learns from this that some keys are not of the whole run. */
export function streamedWarning(
  { info, streamed }: OpenTrace,
  partial: ReportKey[],
  refused: ReportKey[],
): Diagnostic[] {
  if (!streamed) return [];
  const sentences = [
    `The trace is past the memory budget of ${formatBytes(streamed.memoryBytes)}, and was streamed.`,
    partial.length > 0 &&
      info.excerpt &&
      `These cover only ${describeCovered(info, info.excerpt)}: ${partial.join(', ')}.`,
    refused.length > 0 && `These need the whole trace, and are not given: ${refused.join(', ')}.`,
    `Loops were looked for on ${counted(streamed.sampledLanes.length, 'lane')}.`,
    streamed.isLoopSearchCut && 'That was only in the start of the run, since one lane is past the budget.',
  ];
  return [{ code: 'streamed', count: 1, message: sentences.filter(Boolean).join(' '), first: {} }];
}

export const ALIGN_NEEDS_ALL =
  '--align takes the whole trace in memory. Raise the budget with --memory, or align a cut.';

/** The window that `--from` and `--to` name, if they name one. */
export const askedWindow = ({ from, to }: { from?: number; to?: number }): TimeRange | undefined =>
  from === undefined && to === undefined ? undefined : { startNs: from ?? 0, endNs: to ?? Number.POSITIVE_INFINITY };
