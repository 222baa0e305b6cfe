import { COLLECTIVE_OPERATIONS } from '../mpi';
import { scopeLanes } from '../scope';
import { MESSAGE_KINDS, type Messages, NONE, type Trace } from '../trace';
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
import { sequences } from './sequences';

const ranksOf = ({ lanes }: Trace, some: Int32Array): Int32Array => some.map((lane) => lanes[lane]?.rank ?? NONE);

const isOn = ({ scope }: TableChoice, communicator: number): boolean =>
  (scope?.communicator ?? communicator) === communicator;

const orElse = (ns: number, otherNs: number): number => (Number.isNaN(ns) ? otherNs : ns);

type Take = (column: Int32Array) => Int32Array;

/** Each piece comes with the table that it is from, and the way to take its rows from another column of that. */
function* messagePieces(
  trace: Trace,
  choice: TableChoice,
  wanted: (messages: Messages) => (row: number) => boolean,
): Generator<[Piece<'messages'>, Messages, Take]> {
  const communicators = labelling(trace.communicators.map(({ name }) => name));
  const kinds = labelling(MESSAGE_KINDS);
  const ranges = rangesOf(trace, choice);
  const chosen = new Set(scopeLanes(trace, choice.scope ?? {}));
  const isRepeat = (lane: number) => trace.lanes[lane]?.repeats && !chosen.has(lane);
  for (const [lane, { sent, unmatched }] of trace.batches.entries()) {
    if (isRepeat(lane)) continue;
    for (const messages of [sent, unmatched]) {
      const { peer, sendNs, receiveNs, communicator } = messages;
      const isWanted = wanted(messages);
      const keeps = (row: number) => {
        if (!isWanted(row)) return false;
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
        const piece = {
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
        yield [piece, messages, take];
      }
    }
  }
}

export function* messageRows(trace: Trace, choice: TableChoice): Generator<Piece<'messages'>> {
  for (const [piece] of messagePieces(trace, choice, () => () => true)) yield piece;
}

/** The messages between ranks that have this end, with their keys. */
function* endPieces(trace: Trace, choice: TableChoice, end: 'sendNs' | 'receiveNs') {
  const numbers = sequences(trace);
  const wanted = (messages: Messages) => {
    const [own, timeNs] = [numbers.get(messages) as Int32Array, messages[end]];
    return (row: number) => own[row] !== NONE && !Number.isNaN(timeNs[row]);
  };
  for (const [piece, messages, take] of messagePieces(trace, choice, wanted)) {
    const { send_rank, receive_rank, tag, communicator, bytes } = piece;
    const sequence = take(numbers.get(messages) as Int32Array);
    yield { piece, envelope: { send_rank, receive_rank, sequence, tag, communicator, bytes } };
  }
}

export function* sendRows(trace: Trace, choice: TableChoice): Generator<Piece<'sends'>> {
  for (const { piece, envelope } of endPieces(trace, choice, 'sendNs')) {
    const { send_lane: lane, send_ns, loop, iteration, send_span: span } = piece;
    yield { ...envelope, lane, send_ns, loop, iteration, span };
  }
}

export function* receiveRows(trace: Trace, choice: TableChoice): Generator<Piece<'receives'>> {
  for (const { piece, envelope } of endPieces(trace, choice, 'receiveNs')) {
    const { receive_lane: lane, receive_ns, receive_span: span, post_span } = piece;
    yield { ...envelope, lane, receive_ns, ...iterationColumns(choice, receive_ns), span, post_span };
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
