/**
 * Which lanes show the program. In a trace of a whole system that is the busy threads: CPU lanes would count their time
 * again, and interrupts and the kernel's own threads repeat with the timer's tick, whatever the program does.
 */
import { traceCategories } from '../../model/activity';
import { COMPUTE } from '../../model/category';
import { ownerOf } from '../../model/lanes';
import { type Scope, scopeLanes, scopeRanges, type TimeRange } from '../../model/scope';
import { firstAbove } from '../../model/search';
import { isSystemThread } from '../../model/system';
import type { SpanRow, Trace } from '../../model/trace';
import { hull } from './ranges';

/** Threads of the kernel and of tracers. */
const HOUSEKEEPING =
  /^((kworker|ksoftirqd|migration|watchdog|irq|jbd2|cpuhp|swapper|rcuo?[a-z]?)\/|rcu_|kswapd|kcompactd|khugepaged|lttng-|trace-cmd|traced(_probes)?\b|atrace\b)/;
/** A thread is busy if it works for this share of the time that the busiest does. */
const BUSY_SHARE = 0.02;

/** Whether its threads are the operating system's, and not the ranks of one program. */
export const isSystemTrace = ({ hosts }: Trace): boolean => hosts !== undefined;

/** Samples are left out: they repeat with the profiler's period. */
function workRow({ batches, tracks }: Trace, lane: number): SpanRow | undefined {
  const rows = batches[lane].rows.filter(({ track }) => tracks[track].role !== 'sampled');
  return rows.find(({ track }) => tracks[track].role === 'threadState') ?? rows[0];
}

/** A thread's time on a CPU or, if its states were not recorded, in calls. */
function workNs(trace: Trace, lane: number, range: TimeRange): number {
  const row = workRow(trace, lane);
  if (!row) return 0;
  const isState = trace.tracks[row.track].role === 'threadState';
  const categories = traceCategories(trace);
  const { startNs, endNs, name } = trace.batches[lane].spans;
  let ns = 0;
  for (let span = firstAbove(endNs, range.startNs, row.first, row.end); span < row.end; span++) {
    if (startNs[span] >= range.endNs) break;
    if (isState && categories[name[span]] !== COMPUTE) continue;
    ns += Math.min(range.endNs, endNs[span]) - Math.max(range.startNs, startNs[span]);
  }
  return ns;
}

/** Those of some lanes that work for at least `share` of what the busiest does, the busiest first. */
export function busiestLanes(trace: Trace, lanes: number[], range: TimeRange, share: number): number[] {
  const byWork = lanes.map((lane) => ({ lane, ns: workNs(trace, lane, range) })).sort((a, b) => b.ns - a.ns);
  return byWork.filter(({ ns }) => ns > 0 && ns >= share * byWork[0].ns).map(({ lane }) => lane);
}

/** A thread polls if it works for less than this share of the time, and its program does less than this of all work. */
const POLLER = { time: 0.05, work: 1 / 3 };

/** Tells the daemons among a system's `lanes`: they wake to a timer whatever the run does, so their loops are not its. */
export function pollerTest(trace: Trace, lanes: number[], range: TimeRange): (lane: number) => boolean {
  const programOf = (lane: number) => trace.lanes[ownerOf(trace.lanes, lane)].name.replace(/\d+/g, '');
  const ofLane = new Map(lanes.map((lane) => [lane, workNs(trace, lane, range)]));
  const ofProgram = new Map<string, number>();
  let allNs = 0;
  for (const [lane, ns] of ofLane) {
    ofProgram.set(programOf(lane), (ofProgram.get(programOf(lane)) ?? 0) + ns);
    allNs += ns;
  }
  return (lane) =>
    (ofLane.get(lane) ?? 0) < POLLER.time * (range.endNs - range.startNs) &&
    (ofProgram.get(programOf(lane)) ?? 0) < POLLER.work * allNs;
}

/** Threads that the scope names are all kept, and so are its CPUs if it names no thread. */
export function programLanes(trace: Trace, scope: Scope): number[] {
  const lanes = scopeLanes(trace, scope);
  if (!isSystemTrace(trace)) return lanes;
  const threads = lanes.filter((lane) => isSystemThread(trace.lanes[lane]) && workRow(trace, lane));
  if (scope.lanes) return threads.length > 0 ? threads : lanes;
  const own = threads.filter((lane) => !HOUSEKEEPING.test(trace.lanes[lane].name));
  return busiestLanes(trace, own, hull(scopeRanges(trace, scope)), BUSY_SHARE).sort((a, b) => a - b);
}

export const programScope = (trace: Trace, scope: Scope): Scope =>
  isSystemTrace(trace) ? { ...scope, lanes: programLanes(trace, scope) } : scope;
