import { stage, type Task } from '../../model/task';
import { MESSAGE_KINDS, NONE, type Trace } from '../../model/trace';
import type { TrafficKind } from '../../model/traffic';
import { namedSpan } from '../inspect/spanRef';
import { CollectiveModel } from './collectiveModel';
import { rankGroups } from './rankGroups';
import type { ListedMessage, TrafficDetail, TrafficDetailRequest } from './results';
import { type Taker, TrafficTally } from './tally';
import { TrafficWindow } from './window';

const MOST_LISTED = 2000;

/** The first messages in some order, of any number that are offered. */
class Shortlist {
  offered = 0;
  private kept: { key: number; lane: number; row: number }[] = [];
  private ceiling = Number.POSITIVE_INFINITY;

  constructor(
    private readonly trace: Trace,
    private readonly order: TrafficDetailRequest['order'],
    private readonly most: number,
  ) {}

  offer(lane: number, row: number): void {
    const { sendNs, receiveNs, bytes } = this.trace.batches[lane].sent;
    const key =
      (this.order === 'time' ? sendNs[row] : this.order === 'bytes' ? -bytes[row] : sendNs[row] - receiveNs[row]) || 0;
    this.offered++;
    if (key >= this.ceiling || this.kept.push({ key, lane, row }) < 2 * this.most) return;
    this.trim();
    this.ceiling = this.kept[this.most - 1].key;
  }

  messages(): ListedMessage[] {
    this.trim();
    return this.kept.map(({ lane, row }) => {
      const { peer, sendNs, receiveNs, bytes, tag, kind } = this.trace.batches[lane].sent;
      const ends = { sendLane: lane, receiveLane: peer[row], sendNs: sendNs[row], receiveNs: receiveNs[row] };
      return { ...ends, bytes: bytes[row], tag: tag[row], kind: MESSAGE_KINDS[kind[row]] as TrafficKind };
    });
  }

  private trim(): void {
    this.kept = this.kept.sort((a, b) => a.key - b.key).slice(0, this.most);
  }
}

export function* trafficDetail(trace: Trace, request: TrafficDetailRequest): Task<TrafficDetail> {
  const window = new TrafficWindow(trace, request);
  const model = yield* stage(CollectiveModel.of(window), 0, 0.5);
  const tally = new TrafficTally(window, model, request.columns ?? 0);
  const groupOf = rankGroups(trace, request.by)?.groupOf;
  const list = new Shortlist(trace, request.order, request.most ?? MOST_LISTED);
  const takes: Taker = (target, _, __, lane, row) => {
    if ((groupOf?.[target] ?? target) !== request.target) return false;
    if (row !== NONE) list.offer(lane, row);
    return true;
  };
  for (let rank = 0; rank < trace.rankCount; rank++) {
    if ((groupOf?.[rank] ?? rank) !== request.source) continue;
    tally.addRank(rank, takes);
    yield 0.5 + (0.5 * rank) / trace.rankCount;
  }
  const models = tally.models().flatMap(({ firstCall, ...calls }) => {
    return model
      ? [{ ...calls, first: namedSpan(trace, model.calls.lane[firstCall], model.calls.span[firstCall]) }]
      : [];
  });
  return {
    kinds: tally.kinds(),
    overTime: tally.overTime(),
    messages: list.messages(),
    measured: list.offered,
    models,
  };
}
