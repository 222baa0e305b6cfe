/**
 * The messages inside a window's collectives. An algorithm's bytes are linear in the size of the call, so like calls are
 * summed first and expanded once: the cost follows the number of different calls, not the length of the run.
 */
import type { Algorithm, Family } from '../../model/collectiveAlgorithms';
import { COLLECTIVE_OPERATIONS } from '../../model/mpi';
import { SPANS_PER_SLICE, stage, type Task } from '../../model/task';
import { NONE } from '../../model/trace';
import { type Call, likelyAlgorithm, SENDS, type Sends } from './algorithms';
import { type CollectiveCalls, collectiveCalls } from './collectiveCalls';
import { blockBytes, FAMILY_OF, IS_VARYING } from './collectiveSizes';
import { SIZE_CLASSES, sizeClass, type TrafficWindow } from './window';

/** Calls of one operation and algorithm, on one communicator, from one root, and within a factor of two in size. */
export interface LikeCalls {
  family: Family;
  operation: number;
  algorithm: Algorithm;
  /** As in `CollectiveCalls`. */
  communicator: number;
  /** A world rank, or `NONE`. */
  root: number;
  count: number;
  /** The sum of the calls' sizes; for a `v` variant, also by member. */
  size: number;
  sizes?: Float64Array;
  /** The row of the first. */
  first: number;
}

export type ModelVisitor = (target: number, messages: number, bytes: number, like: number) => void;

/** The mean of like calls, with ranks counted from the member at `root`. */
function meanCall({ count, size, sizes }: LikeCalls, ranks: number, root: number): Call {
  if (!sizes) return { ranks, bytes: size / count, blocks: (_, many) => (many * size) / count };
  const before = new Float64Array(2 * ranks + 1);
  for (let i = 0; i < 2 * ranks; i++) before[i + 1] = before[i] + sizes[(i + root) % ranks] / count;
  return { ranks, bytes: before[ranks] / ranks, blocks: (first, many) => before[first + many] - before[first] };
}

interface Expansion {
  like: number;
  root: number;
  call: Call;
  sends: Sends;
}

export class CollectiveModel {
  readonly likes: LikeCalls[] = [];
  /** By call: its row in `likes`, or `NONE`. */
  readonly likeOfCall: Int32Array;
  unmodelledCalls = 0;
  private readonly likeOfKey = new Map<number, number>();
  /** By world rank: its place in each communicator that has calls in the window. */
  private readonly places: Map<number, number>[];
  private readonly expansions = new Map<number, Expansion[]>();

  private constructor(
    private readonly window: TrafficWindow,
    readonly calls: CollectiveCalls,
  ) {
    this.likeOfCall = new Int32Array(calls.timeNs.length).fill(NONE);
    this.places = window.lanesOfRank.map(() => new Map());
  }

  /** Nothing if the window leaves collectives out, or the trace has them in its totals. */
  static *of(window: TrafficWindow): Task<CollectiveModel | undefined> {
    const { trace, request } = window;
    if (!request.kinds.includes('collective') || trace.totals) return undefined;
    const model = new CollectiveModel(window, yield* stage(collectiveCalls(trace), 0, 0.7));
    for (let call = 0; call < model.likeOfCall.length; call++) {
      model.addCall(call);
      if (call % SPANS_PER_SLICE === 0) yield 0.8;
    }
    if (model.likes.some(({ sizes }) => sizes)) {
      for (let lane = 0; lane < trace.lanes.length; lane++) {
        model.addSizes(lane);
        yield 0.9;
      }
    }
    model.prepare();
    return model;
  }

  /** Visits what a rank sends to one peer in one set of like calls, in sum. */
  visitSends(source: number, visit: ModelVisitor): void {
    if (this.window.lanesOfRank[source].length === 0) return;
    for (const [communicator, place] of this.places[source]) {
      const members = this.calls.members[communicator];
      for (const { like, root, call, sends } of this.expansions.get(communicator) ?? []) {
        const { count } = this.likes[like];
        sends((place - root + call.ranks) % call.ranks, call, (to, bytes, messages = 1) =>
          visit(members[(to + root) % call.ranks], messages * count, Math.round(bytes * count), like),
        );
      }
    }
  }

  private addCall(call: number): void {
    const { calls, window, likes } = this;
    const communicator = calls.communicator[call];
    if (!window.holds(calls.timeNs[call]) || (window.communicator ?? communicator - 1) !== communicator - 1) return;
    const operation = calls.operation[call];
    const family = FAMILY_OF[operation];
    const members = calls.members[communicator];
    if (members.length < 2 && (communicator > 0 || window.trace.rankCount < 2)) return;
    if (!family || members.length < 2) {
      this.unmodelledCalls++;
      return;
    }
    const [root, bytes, isVarying] = [calls.root[call], calls.bytes[call], IS_VARYING[operation]];
    const algorithm = window.request.algorithms?.[family] ?? likelyAlgorithm(family, isVarying, members.length, bytes);
    const variant = (operation * SIZE_CLASSES + sizeClass(bytes)) * 4 + Object.keys(SENDS[family]).indexOf(algorithm);
    const key =
      (communicator * (window.trace.rankCount + 1) + root + 1) * COLLECTIVE_OPERATIONS.length * SIZE_CLASSES * 4 +
      variant;
    let like = this.likeOfKey.get(key);
    if (like === undefined) {
      const sizes = isVarying ? new Float64Array(members.length) : undefined;
      like =
        likes.push({ family, operation, algorithm, communicator, root, count: 0, size: 0, sizes, first: call }) - 1;
      this.likeOfKey.set(key, like);
      if (!this.expansions.has(communicator)) {
        this.expansions.set(communicator, []);
        for (const [place, rank] of members.entries()) this.places[rank]?.set(communicator, place);
      }
    }
    likes[like].count++;
    likes[like].size += bytes;
    this.likeOfCall[call] = like;
  }

  private addSizes(lane: number): void {
    const { calls, likes, likeOfCall } = this;
    const { lanes, batches } = this.window.trace;
    const { rank } = lanes[lane];
    const { operation, communicator, instance, sentBytes, receivedBytes } = batches[lane].collectives;
    for (let row = 0; row < operation.length && rank !== NONE; row++) {
      if (!IS_VARYING[operation[row]]) continue;
      const like = likes[likeOfCall[calls.offset[communicator[row] + 1] + instance[row]]];
      const place = this.places[rank].get(communicator[row] + 1);
      if (!like?.sizes || place === undefined) continue;
      const [sent, received, isRoot] = [sentBytes[row], receivedBytes[row], like.root === rank];
      like.sizes[place] += blockBytes(operation[row], sent, received, isRoot, like.sizes.length, calls.eachRank) || 0;
    }
  }

  private prepare(): void {
    this.likes.forEach((each, like) => {
      const { communicator, family, algorithm } = each;
      // Where the trace names no root, it is taken to be the first member.
      const root = this.places[each.root]?.get(communicator) ?? 0;
      const call = meanCall(each, this.calls.members[communicator].length, root);
      const sends = (SENDS[family] as Record<Algorithm, Sends>)[algorithm];
      this.expansions.get(communicator)?.push({ like, root, call, sends });
    });
  }
}
