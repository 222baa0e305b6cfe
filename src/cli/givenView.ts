/** `--view LINK`, for the commands that put a view beside a trace. */
import type { Engine, OpenTrace, TraceInfo } from '../engine/api';
import { likeness } from '../model/fingerprint';
import { counted } from '../model/quantities';
import type { TimeRange } from '../model/scope';
import { withChanges } from '../share/changes';
import { readFragment } from '../share/fragment';
import { readDataLink } from '../share/link';
import { describeOutside } from '../share/parts';
import { unwrapLink } from '../share/unwrap';
import type { View } from '../share/view';

export async function viewOfLink(engine: Engine, sent: string): Promise<View> {
  const link = unwrapLink(sent);
  const data = readDataLink(link);
  const carried = data && (await engine.open([{ link: data.payload }], { workers: 1 }));
  const fragment = carried
    ? withChanges(readFragment(carried.info.view ?? '').view, data.fragment)
    : link.slice(link.indexOf('#') + 1);
  const { view, problem } = readFragment(fragment);
  if (problem) throw new Error(`--view cannot be used. ${problem}`);
  return view;
}

export const warningsOfRuns = ({ run, runs }: Pick<OpenTrace, 'run' | 'runs'>, wanted: string | undefined): string[] =>
  runs.length > 1 && wanted === undefined
    ? [`The input holds ${counted(runs.length, 'run')}, and ${run} was taken. Choose with --run.`]
    : [];

export async function warningsOf(
  engine: Engine,
  trace: OpenTrace,
  view: View,
  run: string | undefined,
): Promise<string[]> {
  const warnings = [...trace.info.diagnostics.map(({ message }) => message), ...warningsOfRuns(trace, run)];
  // Only a window of a streamed trace is at hand.
  const fingerprint = trace.streamed ? undefined : view.fingerprint;
  if (fingerprint && likeness(fingerprint, await engine.analyse(trace.handle, 'fingerprint', null)) === 'different')
    warnings.push('The link in --view was made on another trace.');
  return warnings;
}

/** What of the view the receiver of `range` will not see as its maker did. */
export function warningsOfPart(info: TraceInfo, view: View, range: TimeRange, method?: string): string[] {
  if (info.timeAxis === 'none') return [];
  const hasOwnLoops = Boolean(view.marker || view.detectIn || view.signal || (view.method && view.method !== method));
  const ofLoops =
    'The view has its own way to find loops, which the part does not follow. Share it from the page to keep those loops.';
  return [describeOutside(view, range), !info.excerpt && hasOwnLoops && ofLoops].filter(
    (text) => typeof text === 'string',
  );
}
