/** For traces whose collectives do not name a communicator: finds those that all ranks made together. */
import type { FaultLog } from '../diagnostics';
import { COLLECTIVE_OPERATIONS } from '../mpi';
import type { Collectives, Lane, LaneBatch } from '../trace';
import { COLLECTIVES_APART } from './faults';

/** No rank can leave one of these before all have entered. The `v` forms may have nothing to wait for. */
const SYNCHRONISES = COLLECTIVE_OPERATIONS.map((name) =>
  ['barrier', 'allreduce', 'allgather', 'alltoall', 'reduce_scatter_block'].includes(name),
);

function spansOf({ collectives }: LaneBatch, operation: number): Int32Array {
  return collectives.span.filter((_, row) => collectives.operation[row] === operation);
}

/** Whether every rank calls it equally often and, if it synchronises, all are inside its n-th call at some moment. */
function couldBeWorldWide(ranks: LaneBatch[], operation: number): boolean {
  const calls = ranks.map((batch) => spansOf(batch, operation));
  const { length } = calls[0];
  if (calls.some((spans) => spans.length !== length)) return false;
  if (!SYNCHRONISES[operation]) return true;
  const [lastEntryNs, firstExitNs] = [new Float64Array(length), new Float64Array(length).fill(Infinity)];
  calls.forEach((spans, rank) => {
    const { startNs, endNs } = ranks[rank].spans;
    for (let call = 0; call < length; call++) {
      lastEntryNs[call] = Math.max(lastEntryNs[call], startNs[spans[call]]);
      firstExitNs[call] = Math.min(firstExitNs[call], endNs[spans[call]]);
    }
  });
  return lastEntryNs.every((ns, call) => ns <= firstExitNs[call]);
}

function keepOnly(table: Collectives, operations: number[]): Collectives {
  const isKept = table.operation.map((operation) => Number(operations.includes(operation)));
  if (!isKept.includes(0)) return table;
  const columns = Object.entries(table).map(([key, column]) => {
    let kept = 0;
    for (let row = 0; row < isKept.length; row++) if (isKept[row] === 1) column[kept++] = column[row];
    return [key, column.subarray(0, kept)];
  });
  return Object.fromEntries(columns);
}

/**
 * Puts the collectives that pass on the communicator `world`, and drops the rows of the others, whose calls stay. An
 * operation that does not synchronise cannot be checked by its times, so it passes only if all operations do.
 */
export function assumeWorld(lanes: Lane[], batches: LaneBatch[], world: number, faults: FaultLog): void {
  const ranks = batches.filter((_, lane) => lanes[lane].kind === 'rank');
  const used = [...COLLECTIVE_OPERATIONS.keys()].filter((operation) =>
    ranks.some(({ collectives }) => collectives.operation.includes(operation)),
  );
  const rowCount = () => ranks.reduce((sum, { collectives }) => sum + collectives.span.length, 0);
  const before = rowCount();
  let kept = used.filter((operation) => couldBeWorldWide(ranks, operation));
  if (kept.length < used.length) kept = kept.filter((operation) => SYNCHRONISES[operation]);
  for (const batch of ranks) batch.collectives = keepOnly(batch.collectives, kept);
  const inOneOrder = ranks.every(({ collectives }) =>
    collectives.operation.every((operation, row) => operation === ranks[0].collectives.operation[row]),
  );
  if (!inOneOrder) kept = [];
  for (const batch of ranks) {
    batch.collectives = keepOnly(batch.collectives, kept);
    batch.collectives.communicator.fill(world);
  }
  const dropped = used.filter((operation) => !kept.includes(operation));
  const detail = dropped.map((operation) => COLLECTIVE_OPERATIONS[operation]).join(', ');
  faults.report(COLLECTIVES_APART, { detail }, Math.min(1, before - rowCount()));
}
