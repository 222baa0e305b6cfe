/** Steps are records as one lane sees them. A block holds those of one chunk, lane after lane. */
import { firstAtLeast } from '../../search';

/** Of a thread. The three ways to leave a CPU follow `SWITCHED_OUT`. */
export const SWITCHED_OUT = 0;
export const SWITCHED_IN = 3;
/** The argument of these two is a place in `WAKE_CAUSES`, or `NONE`. */
export const BEING_WOKEN = 4;
export const WOKEN = 5;
export const BORN = 6;
export const EXITING = 7;
export const FORKED = 8;
export const CALL_ENTERED = 9;
export const CALL_LEFT = 10;
/** Of a CPU. The argument is the next thread's lane, and the value the previous one's; `NONE` is idle. */
export const OCCUPIED = 11;
export const HARD_ENTERED = 12;
export const SOFT_ENTERED = 13;
export const HARD_LEFT = 14;
export const SOFT_LEFT = 15;
/** Of either. */
export const WOKE_OTHER = 16;
export const FUNCTION_ENTERED = 17;
export const FUNCTION_LEFT = 18;
export const SAMPLED = 19;
/** Of a device. Each of `DISK_OPERATIONS` has its own `SIZED`. */
export const SIZED = 20;
export const ISSUED = 25;
export const COMPLETED = 26;

export const STEP_BITS = 5;
export const STEP_MASK = 31;

export interface Steps {
  timeNs: Float64Array;
  /** The kind, and above it an argument. */
  code: Int32Array;
  value: Float64Array;
}

export interface Block extends Steps {
  /** Ascending. The steps of `lanes[i]` are those from `starts[i]` up to `starts[i + 1]`. */
  lanes: Int32Array;
  starts: Int32Array;
}

/** A copy of the steps of some lanes, for a worker that cannot share the block. */
export function sliceBlock(block: Block, firstLane: number, endLane: number): Block {
  const [first, end] = [firstAtLeast(block.lanes, firstLane), firstAtLeast(block.lanes, endLane)];
  const [from, to] = [block.starts[first], block.starts[end]];
  return {
    lanes: block.lanes.slice(first, end),
    starts: block.starts.slice(first, end + 1).map((start) => start - from),
    timeNs: block.timeNs.slice(from, to),
    code: block.code.slice(from, to),
    value: block.value.slice(from, to),
  };
}

/** Steps in time order. `rank` decides between those of one instant. */
interface Run {
  steps: Steps;
  next: number;
  end: number;
  headNs: number;
  rank: number;
}

function ascendingRuns(blocks: Block[], lane: number): Run[] {
  const runs: Run[] = [];
  for (const steps of blocks) {
    const { lanes, starts, timeNs } = steps;
    const at = firstAtLeast(lanes, lane);
    if (at === lanes.length || lanes[at] !== lane) continue;
    const last = starts[at + 1];
    for (let next = starts[at], end = next + 1; next < last; next = end++) {
      while (end < last && timeNs[end] >= timeNs[end - 1]) end++;
      runs.push({ steps, next, end, headNs: timeNs[next], rank: runs.length });
    }
  }
  return runs;
}

const isBefore = (a: Run, b: Run): boolean => a.headNs < b.headNs || (a.headNs === b.headNs && a.rank < b.rank);

function sink(heap: Run[]): void {
  const run = heap[0];
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && isBefore(heap[child + 1], heap[child])) child++;
    if (!isBefore(heap[child], run)) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = run;
}

type Taker = (steps: Steps, first: number, end: number) => void;

/**
 * Passes on a lane's steps by time, and those of one instant in the order of the input. A thread stays on a CPU for
 * many steps, so the heap is touched once a stay, not once a step.
 */
export function replay(blocks: Block[], lane: number, take: Taker): void {
  const heap = ascendingRuns(blocks, lane).sort((a, b) => a.headNs - b.headNs);
  while (heap.length > 0) takeStretch(heap, take);
}

function takeStretch(heap: Run[], take: Taker): void {
  const run = heap[0];
  const { timeNs } = run.steps;
  let end = run.end;
  if (heap.length > 1) {
    const rival = heap.length > 2 && isBefore(heap[2], heap[1]) ? heap[2] : heap[1];
    const limitNs = rival.headNs;
    const winsTies = run.rank < rival.rank;
    end = run.next + 1;
    while (end < run.end && (timeNs[end] < limitNs || (winsTies && timeNs[end] === limitNs))) end++;
  }
  take(run.steps, run.next, end);
  if (end < run.end) {
    run.next = end;
    run.headNs = timeNs[end];
  } else {
    const last = heap.pop() as Run;
    if (heap.length === 0) return;
    heap[0] = last;
  }
  sink(heap);
}
