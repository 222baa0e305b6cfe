/**
 * How a trace of an operating system lies in the `Trace`. Lanes of one host share a `clock`, and their history
 * ends with that host's last record. By track role:
 *
 * - `occupant`, on a `cpu` lane: from each switch to the next, or to that end, the thread that ran (`Name.lane`)
 *   or idle time. What comes before the first switch is `partial`.
 * - `softIrq`, `hardIrq`, on a `cpu` lane: one row each.
 * - `threadState`, on a `process` or `thread` lane: one row without gaps, with a span from each transition to the next,
 *   however short. What comes before the first transition is `partial`, and the row's last span was never closed.
 * - `syscall`, on the same lanes: one row, from entry to exit, blocked time included. A call that is never left is
 *   `partial`. The bytes that calls moved are `delta` counters, `bytesRead` and `bytesWritten`, stamped at the exit.
 * - `request`, on a `device` lane: from issue to completion, in as many rows as overlap. The lane has the same two
 *   counters, stamped at the completion.
 * - `sampled`, on a `process` or `thread` lane: the call stacks of a profiler's samples, each held until the next.
 */
import type { TimeRange } from './scope';
import type { Lane, LaneBatch, SpanRow, Trace, TrackRole } from './trace';

/** A thread is runnable if it is `woken` or `preempted`. `exited` is only ever its last state. */
export const THREAD_STATES = ['unknown', 'running', 'woken', 'preempted', 'blocked', 'exited'] as const;

export type ThreadState = (typeof THREAD_STATES)[number];

/** With `thread`, the sender of the `wakeup` message is that thread's lane; with the others, the interrupted CPU's. */
export const WAKE_CAUSES = ['thread', 'timer', 'disk', 'network', 'interrupt'] as const;

export type WakeCause = (typeof WAKE_CAUSES)[number];

/** A stretch of a lane in which records are missing. With both counts 0, only the scheduler's records betray that. */
export interface Loss extends TimeRange {
  lane: number;
  events: number;
  packets: number;
}

export const hasRole = ({ tracks }: Pick<Trace, 'tracks'>, role: TrackRole): boolean =>
  tracks.some((track) => track.role === role);

export const rowsOfRole = ({ tracks }: Pick<Trace, 'tracks'>, { rows }: LaneBatch, role: TrackRole): SpanRow[] =>
  rows.filter(({ track }) => tracks[track].role === role);

/** What a host is called whose trace does not name it. */
export const UNNAMED_HOST = 'System';

/** A process's lane is that of its main thread. */
export const isSystemThread = ({ kind, id }: Lane): boolean =>
  id !== undefined && (kind === 'process' || kind === 'thread');

/** CPUs and threads show the same time twice, so a picture of a whole system is one of its CPUs, if it has their work. */
export function wholeSystemLanes(trace: Pick<Trace, 'tracks' | 'lanes' | 'batches'>): number[] | undefined {
  const cpus = trace.lanes.flatMap(({ kind }, lane) => (kind === 'cpu' ? [lane] : []));
  return cpus.some((lane) => rowsOfRole(trace, trace.batches[lane], 'occupant').length > 0) ? cpus : undefined;
}
