import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { type WaitsByPair, waitsByPair } from '../waits/waitsByPair';
import { waitTable } from '../waits/waitTable';
import { trafficPairs } from './pairs';
import { type RankGroups, rankGroups } from './rankGroups';
import type { CommunicatorChoice, TrafficOverview, TrafficViewRequest } from './results';
import { chosenCommunicator } from './window';

export function* communicatorChoices({ communicators, batches, totals }: Trace): Task<CommunicatorChoice[]> {
  const isUsed = new Uint8Array(communicators.length + 1).fill(totals ? 1 : 0);
  for (const [lane, { sent, collectives }] of batches.entries()) {
    for (const column of [sent.communicator, collectives.communicator])
      for (let row = 0; row < column.length; row++) isUsed[column[row] + 1] = 1;
    yield lane / batches.length;
  }
  return communicators
    .map(({ name, ranks }, communicator) => ({ communicator, name, size: ranks.length }))
    .filter(({ communicator, size }) => size > 1 && isUsed[communicator + 1]);
}

function grouped({ source, target, ns }: WaitsByPair, { groupOf, names: { length } }: RankGroups): WaitsByPair {
  const sums = new Map<number, number>();
  ns.forEach((waitNs, i) => {
    const cell = groupOf[source[i]] * length + groupOf[target[i]];
    sums.set(cell, (sums.get(cell) ?? 0) + waitNs);
  });
  return {
    source: Int32Array.from(sums.keys(), (cell) => Math.floor(cell / length)),
    target: Int32Array.from(sums.keys(), (cell) => cell % length),
    ns: Float64Array.from(sums.values()),
  };
}

/** All that the Communication tab shows of a window. */
export function* traffic(trace: Trace, request: TrafficViewRequest & { withWaits?: boolean }): Task<TrafficOverview> {
  const pairs = yield* stage(trafficPairs(trace, request), 0, 0.6);
  const communicators = yield* stage(communicatorChoices(trace), 0.6, 0.7);
  if (!request.withWaits || trace.timeAxis === 'none') return { ...pairs, communicators };
  const scope = { ...request.scope, communicator: chosenCommunicator(trace, request) };
  const waits = yield* stage(waitsByPair(trace, scope), 0.7, 1);
  const { gaps } = yield* stage(waitTable(trace), 1, 1);
  const groups = rankGroups(trace, request.by);
  return {
    ...pairs,
    communicators,
    waits: groups ? grouped(waits, groups) : waits,
    waitsAreIncomplete: gaps.length > 0,
  };
}
