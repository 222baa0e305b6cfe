import { instantLimit, type Scope, scopeLanes, scopeRanges } from '../../model/scope';
import { firstAtLeast } from '../../model/search';
import type { Task } from '../../model/task';
import { NONE, P2P, type Trace } from '../../model/trace';

/** The program's own point-to-point sends by pair of world ranks: sparse, in order of source and then target. */
export interface Matrix {
  ranks: number;
  source: Int32Array;
  target: Int32Array;
  messages: Float64Array;
  bytes: Float64Array;
}

/** The rows of a lane's `sent` table that are in the scope's time, as [first, end) pairs. */
export function sentInScope(trace: Trace, lane: number, scope: Scope): [number, number][] {
  const { sendNs } = trace.batches[lane].sent;
  return scopeRanges(trace, scope).map((range) => [
    firstAtLeast(sendNs, range.startNs),
    firstAtLeast(sendNs, instantLimit(trace, range)),
  ]);
}

/** Totals have neither times nor communicators, so only the scope's lanes narrow them. */
function ofTotals(trace: Trace, scope: Scope): Matrix {
  const totals = trace.totals?.find(({ kind }) => kind === 'p2p');
  const { source = new Int32Array(), target = new Int32Array() } = totals ?? {};
  const { messages = new Float64Array(), bytes = new Float64Array() } = totals ?? {};
  const isSender = new Uint8Array(trace.rankCount);
  for (const lane of scopeLanes(trace, scope))
    if (trace.lanes[lane].rank !== NONE) isSender[trace.lanes[lane].rank] = 1;
  // Always copies, since a result's buffers may be moved to another thread.
  const kept = <T extends Int32Array | Float64Array>(column: T): T =>
    (scope.lanes ? column.filter((_, pair) => isSender[source[pair]] === 1) : column.slice()) as T;
  return {
    ranks: trace.rankCount,
    source: kept(source),
    target: kept(target),
    messages: kept(messages),
    bytes: kept(bytes),
  };
}

/** A message belongs to the scope if its send does, whether or not the trace has its receive. */
export function* matrix(trace: Trace, { scope }: { scope: Scope }): Task<Matrix> {
  if (trace.totals) return ofTotals(trace, scope);
  const ranks = trace.rankCount;
  const rankOfLane = Int32Array.from(trace.lanes, ({ rank }) => rank);
  const lanesOfRank = Array.from({ length: ranks }, (): number[] => []);
  for (const lane of scopeLanes(trace, scope)) lanesOfRank[rankOfLane[lane]]?.push(lane);

  const [source, target, messages, bytes]: number[][] = [[], [], [], []];
  const [rowMessages, rowBytes] = [new Float64Array(ranks), new Float64Array(ranks)];
  const addRows = (lane: number, first: number, end: number, targets: number[]) => {
    const { sent } = trace.batches[lane];
    for (let row = first; row < end; row++) {
      const to = rankOfLane[sent.peer[row]];
      if (to === NONE || sent.kind[row] !== P2P) continue;
      if (scope.communicator !== undefined && sent.communicator[row] !== scope.communicator) continue;
      if (rowMessages[to]++ === 0) targets.push(to);
      rowBytes[to] += sent.bytes[row];
    }
  };
  for (const [from, lanes] of lanesOfRank.entries()) {
    const targets: number[] = [];
    for (const lane of lanes)
      for (const [first, end] of sentInScope(trace, lane, scope)) addRows(lane, first, end, targets);
    for (const to of targets.sort((a, b) => a - b)) {
      source.push(from);
      target.push(to);
      messages.push(rowMessages[to]);
      bytes.push(rowBytes[to]);
      rowMessages[to] = 0;
      rowBytes[to] = 0;
    }
    yield from / ranks;
  }
  return {
    ranks,
    source: Int32Array.from(source),
    target: Int32Array.from(target),
    messages: Float64Array.from(messages),
    bytes: Float64Array.from(bytes),
  };
}
