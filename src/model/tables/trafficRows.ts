import { COLLECTIVE_OPERATIONS } from '../mpi';
import { scopeLanes } from '../scope';
import { MESSAGE_KINDS, NONE, type Trace } from '../trace';
import {
  intervalColumns,
  iterationColumns,
  keptRows,
  labelling,
  laneColumns,
  type Piece,
  rangesOf,
  reaches,
  repeated,
} from './pieces';
import type { TableChoice } from './schema';

const ranksOf = ({ lanes }: Trace, some: Int32Array): Int32Array => some.map((lane) => lanes[lane]?.rank ?? NONE);

const isOn = ({ scope }: TableChoice, communicator: number): boolean =>
  (scope?.communicator ?? communicator) === communicator;

const orElse = (ns: number, otherNs: number): number => (Number.isNaN(ns) ? otherNs : ns);

export function* messageRows(trace: Trace, choice: TableChoice): Generator<Piece<'messages'>> {
  const communicators = labelling(trace.communicators.map(({ name }) => name));
  const kinds = labelling(MESSAGE_KINDS);
  const ranges = rangesOf(trace, choice);
  const chosen = new Set(scopeLanes(trace, choice.scope ?? {}));
  const isRepeat = (lane: number) => trace.lanes[lane]?.repeats && !chosen.has(lane);
  for (const [lane, { sent, unmatched }] of trace.batches.entries()) {
    if (isRepeat(lane)) continue;
    for (const messages of [sent, unmatched]) {
      const { peer, sendNs, receiveNs, communicator } = messages;
      const keeps = (row: number) => {
        const [fromNs, toNs] = [orElse(sendNs[row], receiveNs[row]), orElse(receiveNs[row], sendNs[row])];
        const isOnLanes = (chosen.has(lane) || chosen.has(peer[row])) && !isRepeat(peer[row]);
        return (
          isOnLanes &&
          isOn(choice, communicator[row]) &&
          reaches(ranges, Math.min(fromNs, toNs), Math.max(fromNs, toNs))
        );
      };
      for (const take of keptRows(peer.length, keeps)) {
        const others = take(peer);
        const ends = [repeated(lane, others.length), others];
        const [senders, receivers] = messages === sent ? ends : ends.reverse();
        yield {
          send_lane: senders,
          send_rank: ranksOf(trace, senders),
          receive_lane: receivers,
          receive_rank: ranksOf(trace, receivers),
          send_ns: take(sendNs),
          receive_ns: take(receiveNs),
          bytes: trace.lacksSizes ? new Float64Array(others.length).fill(Number.NaN) : take(messages.bytes),
          tag: take(messages.tag),
          communicator: communicators(take(communicator)),
          kind: kinds(take(messages.kind)),
          ...iterationColumns(choice, take(messages === sent ? sendNs : receiveNs)),
          send_span: take(messages.sendSpan),
          post_span: take(messages.postSpan),
          receive_span: take(messages.receiveSpan),
        };
      }
    }
  }
}

export function* collectiveRows(trace: Trace, choice: TableChoice): Generator<Piece<'collectives'>> {
  const communicators = labelling(trace.communicators.map(({ name }) => name));
  const operations = labelling(COLLECTIVE_OPERATIONS);
  const ranges = rangesOf(trace, choice);
  for (const lane of scopeLanes(trace, choice.scope ?? {})) {
    const { collectives, spans } = trace.batches[lane];
    const [startNs, endNs] = [spans.startNs, spans.endNs].map((times) =>
      Float64Array.from(collectives.span, (span) => times[span] ?? Number.NaN),
    );
    const keeps = (row: number) =>
      isOn(choice, collectives.communicator[row]) &&
      (!choice.scope?.ranges || reaches(ranges, startNs[row], endNs[row]));
    for (const take of keptRows(startNs.length, keeps)) {
      const span = take(collectives.span);
      yield {
        ...laneColumns(trace, lane, span.length),
        operation: operations(take(collectives.operation)),
        communicator: communicators(take(collectives.communicator)),
        communicator_id: take(collectives.communicator),
        instance: take(collectives.instance),
        root_rank: ranksOf(trace, take(collectives.root)),
        ...intervalColumns(take(startNs), take(endNs)),
        sent_bytes: take(collectives.sentBytes),
        received_bytes: take(collectives.receivedBytes),
        ...iterationColumns(choice, take(startNs)),
        span,
      };
    }
  }
}
