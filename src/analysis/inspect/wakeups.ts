/** Wake-ups and the states around them. A wake-up takes no time, so each lane's are found by a search of their times. */
import { firstAbove, firstAtLeast } from '../../model/search';
import { rowsOfRole } from '../../model/system';
import { type Name, NONE, type SpanRow, type Trace, type TrackRole, WAKEUP } from '../../model/trace';
import { type NamedSpan, namedSpan } from './spanRef';

export interface Wakeup {
  waker: number;
  woken: number;
  ns: number;
}

export interface WakeupDetails {
  /** What the waker was in, innermost first: interrupts on a CPU; a system call and a state on a thread. */
  during: NamedSpan[];
  /** The sleep that it ended, the wait for a CPU that followed, and the run after that. */
  blocked?: NamedSpan;
  waiting?: NamedSpan;
  running?: NamedSpan;
}

export const rowOfRole = (trace: Trace, lane: number, role: TrackRole): SpanRow | undefined =>
  rowsOfRole(trace, trace.batches[lane], role)[0];

/** The span of that role which holds `ns`, ends included, or `NONE`. Where two meet, `prefer` says which. */
export function spanOfRole(
  trace: Trace,
  lane: number,
  role: TrackRole,
  ns: number,
  prefer: 'earlier' | 'later',
): number {
  const row = rowOfRole(trace, lane, role);
  if (!row) return NONE;
  const { startNs, endNs } = trace.batches[lane].spans;
  const span =
    prefer === 'earlier'
      ? firstAtLeast(endNs, ns, row.first, row.end)
      : firstAbove(startNs, ns, row.first, row.end) - 1;
  return span >= row.first && span < row.end && startNs[span] <= ns && ns <= endNs[span] ? span : NONE;
}

/** The name of one of a thread's states; none for a span outside its row of states. */
export function stateName(trace: Trace, lane: number, span: number): Name | undefined {
  const row = rowOfRole(trace, lane, 'threadState');
  return row && span >= row.first && span < row.end ? trace.names[trace.batches[lane].spans.name[span]] : undefined;
}

function latestWakeup({ batches }: Trace, woken: number, fromNs: number, toNs: number): Wakeup | undefined {
  let latest: Wakeup | undefined;
  batches.forEach(({ sent: { sendNs, peer, kind } }, waker) => {
    for (let row = firstAbove(sendNs, toNs) - 1; row >= 0 && sendNs[row] >= (latest?.ns ?? fromNs); row--) {
      if (peer[row] !== woken || kind[row] !== WAKEUP) continue;
      latest = { waker, woken, ns: sendNs[row] };
      break;
    }
  });
  return latest;
}

const FIRST_REACH_NS = 10_000;
/** Bounds the search where no state says that there is a wake-up to find. */
const LONGEST_WAKING_NS = 10e6;

/**
 * The wake-up that ended a `blocked` state or began a `woken` one. It is stamped when the waker starts on it, which is
 * a little earlier and may be before the thread has left its CPU, so the search widens backwards from the state's end.
 */
export function wakeupOfState(trace: Trace, lane: number, span: number): Wakeup | undefined {
  const { startNs, endNs } = trace.batches[lane].spans;
  const name = stateName(trace, lane, span);
  if (name?.state === 'woken') {
    const before = stateName(trace, lane, span - 1);
    if (before?.cause) return wakeupOfState(trace, lane, span - 1);
    const reachNs = before?.state === 'unknown' ? LONGEST_WAKING_NS : 0;
    return latestWakeup(trace, lane, startNs[span] - reachNs, startNs[span]);
  }
  if (name?.cause === undefined) return undefined;
  const earliestNs = startNs[stateName(trace, lane, span - 1) ? span - 1 : span];
  for (let reachNs = FIRST_REACH_NS; ; reachNs *= 16) {
    const fromNs = Math.max(earliestNs, endNs[span] - reachNs);
    const wakeup = latestWakeup(trace, lane, fromNs, endNs[span]);
    if (wakeup || fromNs === earliestNs) return wakeup;
  }
}

const WAKER_ROLES = ['hardIrq', 'softIrq', 'syscall', 'threadState'] as const;

export function wakeupDetails(trace: Trace, { waker, woken, ns }: Wakeup): WakeupDetails {
  const during = WAKER_ROLES.flatMap((role) => {
    const span = spanOfRole(trace, waker, role, ns, 'earlier');
    return span === NONE ? [] : [namedSpan(trace, waker, span)];
  });
  const then = spanOfRole(trace, woken, 'threadState', ns, 'earlier');
  const ended = [then, then + 1, then + 2].find((span) => wakeupOfState(trace, woken, span)?.ns === ns);
  // A thread can be woken while it runs, which changes nothing.
  if (then === NONE || ended === undefined) return { during };
  let next = ended;
  const [blocked, waiting, running] = (['blocked', 'woken', 'running'] as const).map((state) =>
    stateName(trace, woken, next)?.state === state ? namedSpan(trace, woken, next++) : undefined,
  );
  return { during, blocked, waiting, running };
}

/** The first `most` that a lane makes in a stretch of time, ends included, and how many it makes. */
export function wakeupsBy(
  trace: Trace,
  { lane, startNs, endNs }: NamedSpan,
  most: number,
): { total: number; first: Wakeup[] } {
  const { sendNs, peer, kind } = trace.batches[lane].sent;
  const first: Wakeup[] = [];
  let total = 0;
  for (let row = firstAtLeast(sendNs, startNs), end = firstAbove(sendNs, endNs); row < end; row++) {
    if (kind[row] === WAKEUP && total++ < most) first.push({ waker: lane, woken: peer[row], ns: sendNs[row] });
  }
  return { total, first };
}
