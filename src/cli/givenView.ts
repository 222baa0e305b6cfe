/** `--view LINK`, for the commands that put a view beside a trace. */
import type { Engine, Input, OpenOptions, OpenTrace, TraceInfo } from '../engine/api';
import { likeness } from '../model/fingerprint';
import { counted } from '../model/quantities';
import type { TimeRange } from '../model/scope';
import { withChanges } from '../share/changes';
import { readFragment } from '../share/fragment';
import { readDataLink } from '../share/link';
import { describeOutside } from '../share/parts';
import { unwrapLink } from '../share/unwrap';
import type { View } from '../share/view';
import { openWithin, type PartOptions, warningsOfStream } from './openWithin';

export interface ViewOptions extends PartOptions {
  /** A link of any kind, or its fragment. */
  view?: string;
}

async function viewOfLink(engine: Engine, sent: string): Promise<View> {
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

interface Viewed {
  /** That of `--view`, or else the one that the trace has stored. */
  view: View;
  recorded: OpenTrace;
  /** With its clocks aligned, if the options or the view say so. */
  seen: OpenTrace;
  warnings: string[];
}

/** `lacks` says what streaming costs the command's result. */
export async function openWithView(
  engine: Engine,
  inputs: Input[],
  options: ViewOptions,
  lacks: string,
  more?: OpenOptions,
): Promise<Viewed> {
  const linked = options.view === undefined ? undefined : await viewOfLink(engine, options.view);
  const [run, align] = [options.run ?? linked?.run, options.align || linked?.aligned];
  const recorded = await openWithin(engine, inputs, { ...options, run, align }, more);
  const view = linked ?? readFragment(recorded.info.view ?? '').view;
  const seen = options.align || view.aligned ? await engine.align(recorded) : recorded;
  const warnings = [...recorded.info.diagnostics.map(({ message }) => message), ...warningsOfRuns(recorded, run)];
  // Only a window of a streamed trace is at hand.
  const fingerprint = recorded.streamed ? undefined : view.fingerprint;
  if (fingerprint && likeness(fingerprint, await engine.analyse(recorded.handle, 'fingerprint', null)) === 'different')
    warnings.push('The link in --view was made on another trace.');
  return { view, recorded, seen, warnings: [...warnings, ...warningsOfStream(recorded, options, lacks)] };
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
