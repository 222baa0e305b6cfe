/** The rows of the tables that `schema.ts` describes, piece by piece, so that no table is ever held whole. */
import { type Lane, NONE, type Trace } from '../trace';
import { counterRows, eventRows } from './instantRows';
import { counting, intervalColumns, labelling, type Piece, rangesOf, repeated, sortedRuns } from './pieces';
import type { TableChoice, TableName } from './schema';
import { spanRows } from './spanRows';
import { collectiveRows, messageRows, receiveRows, sendRows } from './trafficRows';

function* iterationRows(trace: Trace, choice: TableChoice): Generator<Piece<'iterations'>> {
  for (const [loop, boundariesNs] of (choice.boundariesNs ?? []).entries()) {
    // A copy, since Arrow's writer takes neighbouring columns that overlap in memory for one.
    const [startNs, endNs] = [boundariesNs.subarray(0, -1), boundariesNs.slice(1)];
    for (const [first, end] of sortedRuns(rangesOf(trace, choice), startNs, endNs)) {
      yield {
        loop: repeated(loop + 1, end - first),
        iteration: counting(first + 1, end - first),
        ...intervalColumns(startNs.subarray(first, end), endNs.subarray(first, end)),
      };
    }
  }
}

function* laneRows({ lanes }: Trace): Generator<Piece<'lanes'>> {
  if (lanes.length === 0) return;
  const lane = counting(0, lanes.length);
  const labels = (of: (lane: Lane) => string) => labelling(lanes.map(of))(lane);
  yield {
    lane,
    name: labels(({ name }) => name),
    kind: labels(({ kind }) => kind),
    rank: Int32Array.from(lanes, ({ rank }) => rank),
    id: Int32Array.from(lanes, ({ id }) => id ?? NONE),
    parent: Int32Array.from(lanes, ({ parent }) => parent),
    first_ns: Float64Array.from(lanes, ({ firstNs }) => firstNs),
    last_ns: Float64Array.from(lanes, ({ lastNs }) => lastNs),
  };
}

export const TABLE_ROWS: { [Name in TableName]: (trace: Trace, choice: TableChoice) => Generator<Piece<Name>> } = {
  spans: spanRows,
  messages: messageRows,
  sends: sendRows,
  receives: receiveRows,
  collectives: collectiveRows,
  counters: counterRows,
  events: eventRows,
  iterations: iterationRows,
  lanes: laneRows,
};
