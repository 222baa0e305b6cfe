/** All the waits of a trace. */

import { Arena, type Batch, discard, FLOAT64, INT32, UINT8 } from '../../model/columns';
import { coveredRange } from '../../model/excerpt';
import { instantLimit } from '../../model/scope';
import { stableOrder } from '../../model/search';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { OTHER } from './callKinds';
import { addCollectiveWaits, type Steps } from './collectiveWaits';
import { FoundWaits } from './foundWaits';
import { type CallCensus, findGaps } from './gaps';
import { addMessageWaits } from './messageWaits';
import { oncePerTrace } from './oncePerTrace';
import { WAIT_PATTERNS, type WaitGap, type WaitInstance } from './results';

const WAIT_SCHEMA = {
  startNs: FLOAT64,
  endNs: FLOAT64,
  /** The lane's waiting up to this wait's end. */
  soFarNs: FLOAT64,
  lane: INT32,
  span: INT32,
  causeLane: INT32,
  causeSpan: INT32,
  communicator: INT32,
  pattern: UINT8,
};

/** A lane's waits are rows `first[lane]` to `first[lane + 1]`. They are in order, not empty, and do not overlap. */
export interface WaitTable extends Batch<typeof WAIT_SCHEMA> {
  first: Int32Array;
  count: number;
  /** By lane. */
  steps: Steps[];
  gaps: WaitGap[];
  /** The clocks are at least this far apart. */
  skewNs: number;
}

/** Puts a lane's waiting calls into `waiting`, and returns how many there are. */
function listCalls(trace: Trace, found: FoundWaits, lane: number, census: CallCensus, waiting: Int32Array): number {
  const { startNs, endNs, name } = trace.batches[lane].spans;
  const { kinds } = found;
  const slots = found.slots[lane];
  const { bareCount, bareNs, recordedCount, recordedNs } = census;
  const covered = coveredRange(trace);
  const [fromNs, limitNs] = [covered.startNs, instantLimit(trace, covered)];
  let count = 0;
  for (let span = 0; span < slots.length; span++) {
    if (slots[span] > 0) waiting[count++] = span;
    const call = name[span];
    // A call in the margin of an excerpt need not have its records, even if it ends just where the range starts.
    if (kinds[call] === OTHER || (endNs[span] <= fromNs && startNs[span] < fromNs) || startNs[span] >= limitNs)
      continue;
    if (slots[span] === 0) {
      bareCount[call]++;
      bareNs[call] += endNs[span] - startNs[span];
    } else {
      recordedCount[call]++;
      recordedNs[call] += endNs[span] - startNs[span];
    }
  }
  return count;
}

function addLane(trace: Trace, found: FoundWaits, lane: number, waiting: Int32Array, table: WaitTable): void {
  const { spans } = trace.batches[lane];
  const slots = found.slots[lane];
  const starts = new Float64Array(waiting.length);
  for (let i = 0; i < starts.length; i++) starts[i] = spans.startNs[waiting[i]];
  const order = stableOrder(starts);
  let lastNs = Number.NEGATIVE_INFINITY;
  let soFarNs = 0;
  for (let i = 0; i < order.length; i++) {
    const span = waiting[order[i]];
    const from = slots[span] - 1;
    // Calls that nest wait once.
    const startNs = Math.max(spans.startNs[span], lastNs);
    const endNs = Math.min(spans.endNs[span], found.untilNs[from]);
    if (!(startNs < endNs)) continue;
    lastNs = endNs;
    soFarNs += endNs - startNs;
    const row = table.count++;
    table.startNs[row] = startNs;
    table.endNs[row] = endNs;
    table.soFarNs[row] = soFarNs;
    table.lane[row] = lane;
    table.span[row] = span;
    table.causeLane[row] = found.causeLane[from];
    table.causeSpan[row] = found.causeSpan[from];
    table.communicator[row] = found.communicator[from];
    table.pattern[row] = found.pattern[from];
  }
  table.first[lane + 1] = table.count;
}

export const waitTable = oncePerTrace(function* (trace): Task<WaitTable> {
  const found = new FoundWaits(trace);
  yield* stage(addMessageWaits(trace, found), 0, 0.5);
  const steps = yield* stage(addCollectiveWaits(trace, found), 0.5, 0.7);
  const first = new Int32Array(trace.lanes.length + 1);
  const columns = new Arena(false).batch(WAIT_SCHEMA, found.count);
  const table: WaitTable = { ...columns, first, count: 0, steps, gaps: [], skewNs: found.skewNs };
  const byName = () => new Float64Array(trace.names.length);
  const census = { bareCount: byName(), bareNs: byName(), recordedCount: byName(), recordedNs: byName() };
  const waiting = new Int32Array(found.count);
  for (const lane of trace.lanes.keys()) {
    addLane(trace, found, lane, waiting.subarray(0, listCalls(trace, found, lane, census, waiting)), table);
    discard(found.slots[lane]);
    yield 0.7 + (0.3 * lane) / trace.lanes.length;
  }
  discard(found.untilNs, found.causeLane, found.causeSpan, found.communicator);
  table.gaps = findGaps(trace, found, census);
  return table;
});

/** The time of rows `from` to `to` (exclusive) of one lane. */
export const timeOfRows = ({ soFarNs, startNs, endNs }: WaitTable, from: number, to: number): number =>
  from < to ? soFarNs[to - 1] - soFarNs[from] + (endNs[from] - startNs[from]) : 0;

/** The same, without what lies outside a window that all of them reach into. */
export function timeOfRowsWithin(table: WaitTable, from: number, to: number, fromNs: number, toNs: number): number {
  if (from >= to) return 0;
  const outsideNs = Math.max(0, fromNs - table.startNs[from]) + Math.max(0, table.endNs[to - 1] - toNs);
  return Math.max(0, timeOfRows(table, from, to) - outsideNs);
}

export function instanceOf({ batches }: Trace, table: WaitTable, row: number): WaitInstance {
  const [lane, causeLane] = [table.lane[row], table.causeLane[row]];
  return {
    pattern: WAIT_PATTERNS[table.pattern[row]],
    startNs: table.startNs[row],
    endNs: table.endNs[row],
    lane,
    name: batches[lane].spans.name[table.span[row]],
    causeLane,
    causeName: batches[causeLane].spans.name[table.causeSpan[row]],
  };
}
