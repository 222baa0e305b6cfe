import { firstAtLeast } from '../../model/search';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { TRAFFIC_KINDS, type TrafficTotals } from '../../model/traffic';
import { CollectiveModel } from './collectiveModel';
import { PairSums } from './pairSums';
import type { KindVolume, ModelledCalls, TrafficPairs, TrafficRequest, Volume } from './results';
import { COLLECTIVE, SIZE_CLASSES, sizeClass, TrafficWindow } from './window';

/** Also what the model was, and what each set of its like calls came to. */
export interface Monitored {
  pairs: TrafficPairs;
  model?: CollectiveModel;
  likeVolumes: Volume[];
}

function modelledCalls(model: CollectiveModel | undefined, volumes: Volume[]): ModelledCalls[] {
  const rows = new Map<string, ModelledCalls>();
  model?.likes.forEach(({ family, algorithm, count }, like) => {
    const row = rows.get(family + algorithm) ?? { family, algorithm, calls: 0, messages: 0, bytes: 0 };
    rows.set(family + algorithm, row);
    row.calls += count;
    row.messages += volumes[like].messages;
    row.bytes += volumes[like].bytes;
  });
  return [...rows.values()].sort((a, b) => b.bytes - a.bytes || b.messages - a.messages);
}

function addTotals(window: TrafficWindow, totals: TrafficTotals, source: number, sums: PairSums, into: Volume): void {
  if (window.lanesOfRank[source].length === 0 || !window.isMember[source]) return;
  for (let row = firstAtLeast(totals.source, source); totals.source[row] === source; row++) {
    if (!window.isMember[totals.target[row]]) continue;
    sums.add(totals.target[row], totals.messages[row], totals.bytes[row]);
    into.messages += totals.messages[row];
    into.bytes += totals.bytes[row];
  }
}

const sum = (values: Float64Array): number => values.reduce((total, value) => total + value, 0);

export function* monitor(window: TrafficWindow): Task<Monitored> {
  const { trace, request } = window;
  const model = yield* stage(CollectiveModel.of(window), 0, 0.3);
  const allTotals = (trace.totals ?? []).filter(({ kind }) => request.kinds.includes(kind));
  const sums = new PairSums(trace.rankCount);
  const volumes = TRAFFIC_KINDS.map(() => ({ messages: 0, bytes: 0 }));
  const sizes = TRAFFIC_KINDS.map(() => new Float64Array(SIZE_CLASSES));
  const likeVolumes = (model?.likes ?? []).map(() => ({ messages: 0, bytes: 0 }));
  const add = (target: number, messages: number, bytes: number, kind: number) => {
    sums.add(target, messages, bytes);
    volumes[kind].messages += messages;
    volumes[kind].bytes += bytes;
    sizes[kind][sizeClass(bytes / messages)] += messages;
  };
  const addMeasured = (target: number, bytes: number, kind: number) => add(target, 1, bytes, kind);
  const addModelled = (target: number, messages: number, bytes: number, like: number) => {
    add(target, messages, bytes, COLLECTIVE);
    likeVolumes[like].messages += messages;
    likeVolumes[like].bytes += bytes;
  };
  for (let source = 0; source < trace.rankCount; source++) {
    window.visitSends(source, addMeasured);
    model?.visitSends(source, addModelled);
    for (const totals of allTotals)
      addTotals(window, totals, source, sums, volumes[TRAFFIC_KINDS.indexOf(totals.kind)]);
    sums.endRow(source);
    yield 0.3 + (0.7 * source) / trace.rankCount;
  }
  const kinds = TRAFFIC_KINDS.map((kind, i): KindVolume => {
    const totals = allTotals.find((each) => each.kind === kind);
    if (!totals) return { kind, ...volumes[i], isModelled: i === COLLECTIVE, sizes: [...sizes[i]] };
    // A monitor's sizes are those of all its ranks.
    const isWhole = volumes[i].messages === sum(totals.messages);
    return { kind, ...volumes[i], isModelled: totals.isModelled, sizes: isWhole ? totals.sizes : undefined };
  }).filter(({ messages, bytes }) => messages + bytes > 0);
  const pairs = {
    ...sums.finish(),
    isModelled: kinds.some(({ isModelled }) => isModelled),
    kinds,
    models: modelledCalls(model, likeVolumes),
    unmodelledCalls: model?.unmodelledCalls ?? 0,
  };
  return { pairs, model, likeVolumes };
}

/** The traffic of a monitoring window by pair of world ranks, from a trace's messages and collectives or from its totals. */
export function* trafficPairs(trace: Trace, request: TrafficRequest): Task<TrafficPairs> {
  return (yield* monitor(new TrafficWindow(trace, request))).pairs;
}
