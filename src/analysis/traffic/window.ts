/** Which traffic a request lets through. */
import { isCarriedBy, passesFilter } from '../../model/messageFilter';
import { instantLimit, scopeLanes, scopeRanges, type TimeRange } from '../../model/scope';
import { firstAbove } from '../../model/search';
import { MESSAGE_KINDS, NONE, type Trace } from '../../model/trace';
import { TRAFFIC_KINDS, type TrafficKind } from '../../model/traffic';
import { sentInScope } from '../matrix/matrix';
import type { TrafficRequest } from './results';

export const COLLECTIVE = TRAFFIC_KINDS.indexOf('collective');

export const SIZE_CLASSES = 66;

/** 0 for an empty message, and k for 2^(k-1) to 2^k - 1 bytes. */
export const sizeClass = (bytes: number): number =>
  bytes < 2 ** 32 ? 32 - Math.clz32(bytes) : Math.min(SIZE_CLASSES - 1, 32 + sizeClass(bytes / 2 ** 32));

/** `kind` is an index in `TRAFFIC_KINDS`, and `bytes` is 0 if the trace does not give it. */
export type MessageVisitor = (target: number, bytes: number, kind: number, lane: number, row: number) => void;

/** As with a scope, a choice that names nothing in this trace stands for the whole of it. */
export function chosenCommunicator({ communicators }: Trace, request: TrafficRequest): number | undefined {
  const { communicator = request.scope.communicator } = request;
  return communicators[communicator ?? NONE] ? communicator : undefined;
}

export class TrafficWindow {
  readonly communicator?: number;
  readonly ranges: TimeRange[];
  /** By rank: those of its lanes that are in the scope. */
  readonly lanesOfRank: number[][];
  /** By rank: whether it belongs to the communicator. */
  readonly isMember: Uint8Array;
  private readonly rankOfLane: Int32Array;
  /** By kind of message: its kind of traffic, or `NONE` if it is not wanted. */
  private readonly kindOfMessage: Int32Array;
  private readonly starts: number[];

  constructor(
    readonly trace: Trace,
    readonly request: TrafficRequest,
  ) {
    const { scope, kinds } = request;
    this.communicator = chosenCommunicator(trace, request);
    const members = trace.communicators[this.communicator ?? NONE]?.ranks;
    this.isMember = new Uint8Array(trace.rankCount).fill(members ? 0 : 1);
    for (const rank of members ?? []) this.isMember[rank] = 1;
    this.rankOfLane = Int32Array.from(trace.lanes, ({ rank }) => rank);
    this.lanesOfRank = Array.from({ length: trace.rankCount }, (): number[] => []);
    for (const lane of scopeLanes(trace, scope)) this.lanesOfRank[this.rankOfLane[lane]]?.push(lane);
    this.kindOfMessage = Int32Array.from(MESSAGE_KINDS, (kind) =>
      kinds.includes(kind as TrafficKind) ? TRAFFIC_KINDS.indexOf(kind as TrafficKind) : NONE,
    );
    this.ranges = scopeRanges(trace, scope);
    this.starts = this.ranges.map(({ startNs }) => startNs);
  }

  holds(ns: number): boolean {
    const range = this.ranges[firstAbove(this.starts, ns) - 1];
    return range !== undefined && ns < instantLimit(this.trace, range);
  }

  /** Visits the measured messages that a rank sends, lane by lane in order of time. */
  visitSends(source: number, visit: MessageVisitor): void {
    const { trace, rankOfLane, kindOfMessage, communicator, isMember } = this;
    const { filter } = this.request;
    for (const lane of this.lanesOfRank[source]) {
      const { sent } = trace.batches[lane];
      for (const [first, end] of sentInScope(trace, lane, this.request.scope)) {
        for (let row = first; row < end; row++) {
          const kind = kindOfMessage[sent.kind[row]];
          const peer = sent.peer[row];
          const target = peer === NONE ? NONE : rankOfLane[peer];
          if (kind === NONE || target === NONE) continue;
          const areMembers = isMember[source] + isMember[target] === 2;
          if (communicator !== undefined && !isCarriedBy(communicator, sent.communicator[row], areMembers)) continue;
          if (filter && !passesFilter(filter, sent, row)) continue;
          visit(target, sent.bytes[row] > 0 ? sent.bytes[row] : 0, kind, lane, row);
        }
      }
    }
  }
}
