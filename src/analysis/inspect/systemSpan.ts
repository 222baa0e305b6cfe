/** What the rest of a system's trace says about one of its spans. Everything is a search, or has a bound. */
import { isSystemThread } from '../../model/system';
import { NONE, type Trace } from '../../model/trace';
import type { EventDetails } from '../events/results';
import { boundingEvents } from './boundingEvents';
import { type NamedSpan, namedSpan } from './spanRef';
import { spanOfRole, stateName, type Wakeup, wakeupOfState, wakeupsBy } from './wakeups';

export interface SystemSpanDetails {
  entry?: EventDetails;
  exit?: EventDetails;
  /** For a span on a CPU: the state of the thread that was on it. */
  thread?: NamedSpan;
  /** For a span on a thread: its first turn on each CPU, and how long it ran there during the span. */
  cpus: { turn: NamedSpan; ns: number }[];
  /** For a call: the thread's time in each state, with the longest such state. */
  states: { longest: NamedSpan; ns: number }[];
  /** If the two lists above cover only the span's beginning, the time up to which they do. */
  summedUpToNs?: number;
  /** For a state: the system call that the thread was in all that time. */
  call?: NamedSpan;
  /** For a state off the CPU: who had the CPU next. */
  successor?: NamedSpan;
  wokenBy?: Wakeup;
  woke: { total: number; first: Wakeup[] };
}

const MOST_STATES = 10_000;
const MOST_WAKEUPS = 20;

const named = (trace: Trace, lane: number, span: number): NamedSpan | undefined =>
  span === NONE ? undefined : namedSpan(trace, lane, span);

/** The thread's turn on a CPU that holds `ns`. */
function turnOf(trace: Trace, cpus: number[], thread: number, ns: number, prefer: 'earlier' | 'later') {
  for (const cpu of cpus) {
    const span = spanOfRole(trace, cpu, 'occupant', ns, prefer);
    if (span !== NONE && trace.names[trace.batches[cpu].spans.name[span]].lane === thread) return { cpu, span };
  }
  return undefined;
}

function sumStates(
  trace: Trace,
  own: NamedSpan,
  cpus: number[],
): Pick<SystemSpanDetails, 'cpus' | 'states' | 'summedUpToNs'> {
  const { lane } = own;
  const { startNs, endNs, name } = trace.batches[lane].spans;
  const byCpu = new Map<number, { turn: NamedSpan; ns: number }>();
  const byName = new Map<number, { span: number; longestNs: number; ns: number }>();
  const first = spanOfRole(trace, lane, 'threadState', own.startNs, 'later');
  const isInside = (span: number) => stateName(trace, lane, span) && (span === first || startNs[span] < own.endNs);
  let span = first;
  for (; first !== NONE && span < first + MOST_STATES && isInside(span); span++) {
    const fromNs = Math.max(own.startNs, startNs[span]);
    const ns = Math.min(own.endNs, endNs[span]) - fromNs;
    const sum = byName.get(name[span]) ?? { span, longestNs: ns, ns: 0 };
    byName.set(name[span], ns > sum.longestNs ? { span, longestNs: ns, ns: sum.ns + ns } : { ...sum, ns: sum.ns + ns });
    const turn = trace.names[name[span]].state === 'running' && turnOf(trace, cpus, lane, fromNs, 'later');
    if (!turn) continue;
    const onCpu = byCpu.get(turn.cpu) ?? { turn: namedSpan(trace, turn.cpu, turn.span), ns: 0 };
    byCpu.set(turn.cpu, { ...onCpu, ns: onCpu.ns + ns });
  }
  const states = Array.from(byName.values(), (sum) => ({ longest: namedSpan(trace, lane, sum.span), ns: sum.ns }));
  return {
    cpus: [...byCpu.values()].sort((a, b) => b.ns - a.ns),
    states: trace.tracks[own.track].role === 'threadState' ? [] : states.sort((a, b) => b.ns - a.ns),
    summedUpToNs: span > first && isInside(span) ? startNs[span] : undefined,
  };
}

function aroundState(trace: Trace, own: NamedSpan, span: number, cpus: number[]): Partial<SystemSpanDetails> {
  const { lane, startNs, endNs } = own;
  const call = named(trace, lane, spanOfRole(trace, lane, 'syscall', startNs, 'later'));
  const left = trace.names[own.name].state !== 'running' && turnOf(trace, cpus, lane, startNs, 'earlier');
  const next = left ? spanOfRole(trace, left.cpu, 'occupant', startNs, 'later') : NONE;
  return {
    call: call && call.endNs >= endNs ? call : undefined,
    successor: left && next > left.span ? namedSpan(trace, left.cpu, next) : undefined,
    wokenBy: wakeupOfState(trace, lane, span),
  };
}

export function systemSpanDetails(trace: Trace, lane: number, span: number): SystemSpanDetails {
  const own = namedSpan(trace, lane, span);
  const { role } = trace.tracks[own.track];
  const { clock } = trace.lanes[lane];
  const cpus = trace.lanes.flatMap((other, cpu) => (other.kind === 'cpu' && other.clock === clock ? cpu : []));
  const details = {
    ...boundingEvents(trace, own, cpus),
    cpus: [],
    states: [],
    woke: wakeupsBy(trace, own, MOST_WAKEUPS),
  };
  if (isSystemThread(trace.lanes[lane])) {
    const around = role === 'threadState' && aroundState(trace, own, span, cpus);
    return { ...details, ...sumStates(trace, own, cpus), ...around };
  }
  const turn = role === 'occupant' ? span : spanOfRole(trace, lane, 'occupant', own.startNs, 'later');
  const thread = trace.names[trace.batches[lane].spans.name[turn]]?.lane ?? NONE;
  if (thread === NONE) return details;
  // Before its first switch, a thread's state is known only from the moment that it is seen to act.
  const [ns, prefer] = trace.names[own.name].partial
    ? [own.endNs, 'earlier' as const]
    : [own.startNs, 'later' as const];
  return {
    ...details,
    thread: named(trace, thread, spanOfRole(trace, thread, 'threadState', ns, prefer)),
    woke: role === 'occupant' ? wakeupsBy(trace, { ...own, lane: thread }, MOST_WAKEUPS) : details.woke,
  };
}
