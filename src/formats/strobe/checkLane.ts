/** What the builder guarantees of a lane, and so what analyses and views never test for themselves. */
import { LIMITS } from '../../model/limits';
import { COLLECTIVE_OPERATIONS } from '../../model/mpi';
import {
  type LaneBatch,
  MESSAGE_KINDS,
  type Messages,
  NONE,
  type SpanRow,
  type Spans,
  type Trace,
} from '../../model/trace';
import { isSize } from '../../model/traffic';
import { ensure } from './section';

/** What a worker needs of the header. */
export interface Bounds extends Pick<Trace, 'durationNs' | 'tracks' | 'eventClasses'> {
  /** By lane. */
  spanCounts: Float64Array;
  counts: Record<'names' | 'sites' | 'counters' | 'texts' | 'communicators', number>;
}

function areRows(column: Int32Array, least: number, end: number): boolean {
  for (let i = 0; i < column.length; i++) if (column[i] < least || column[i] >= end) return false;
  return true;
}

function areBelow(column: Uint8Array, end: number): boolean {
  for (let i = 0; i < column.length; i++) if (column[i] >= end) return false;
  return true;
}

function areSizes(column: Float64Array): boolean {
  for (let i = 0; i < column.length; i++) if (!isSize(column[i])) return false;
  return true;
}

function areTimes(timeNs: Float64Array, durationNs: number): boolean {
  let lastNs = 0;
  for (let i = 0; i < timeNs.length; i++) {
    if (!(timeNs[i] >= lastNs)) return false;
    lastNs = timeNs[i];
  }
  return lastNs <= durationNs;
}

function isSequence({ startNs, endNs }: Spans, { first, end }: SpanRow, durationNs: number): boolean {
  let lastNs = 0;
  for (let span = first; span < end; span++) {
    if (!(startNs[span] >= lastNs && endNs[span] >= startNs[span])) return false;
    lastNs = endNs[span];
  }
  return lastNs <= durationNs;
}

/** `lane` is the receiver of all of them, or `NONE` if each one's peer is. */
function areReceives({ peer, receiveNs, postSpan, receiveSpan }: Messages, lane: number, bounds: Bounds): boolean {
  const { spanCounts, durationNs } = bounds;
  for (let row = 0; row < peer.length; row++) {
    const spans = spanCounts[lane === NONE ? peer[row] : lane];
    if (receiveNs[row] < 0 || receiveNs[row] > durationNs) return false;
    if (postSpan[row] < NONE || postSpan[row] >= spans) return false;
    if (receiveSpan[row] < NONE || receiveSpan[row] >= spans) return false;
  }
  return true;
}

function checkSpans({ rows, spans }: LaneBatch, { tracks, durationNs, counts }: Bounds): void {
  rows.forEach((row, i) => {
    const { track, depth } = rows[i - 1] ?? { track: NONE, depth: 0 };
    const follows = row.track === track ? row.depth === depth + 1 : row.track > track && row.depth === 0;
    ensure(follows && row.track < tracks.length && row.depth < LIMITS.nesting.most, 'its rows are out of order');
    ensure(isSequence(spans, row, durationNs), 'its spans are out of order');
  });
  ensure(areRows(spans.name, 0, counts.names), 'a span has a name that the file lacks');
  ensure(areRows(spans.site, NONE, counts.sites), 'a span has a call site that the file lacks');
  if (!spans.args) return;
  const { offsets, bytes } = spans.args;
  const areInOrder = offsets.every((offset, span) => (span === 0 ? offset === 0 : offset >= offsets[span - 1]));
  ensure(areInOrder && offsets.at(-1) === bytes.length, 'its arguments are out of order');
}

function checkMessages({ sent, unmatched }: LaneBatch, lane: number, bounds: Bounds): void {
  const { spanCounts, counts, durationNs } = bounds;
  const isValid = (table: Messages, receiver: number) =>
    areRows(table.peer, 0, spanCounts.length) &&
    areRows(table.communicator, NONE, counts.communicators) &&
    areRows(table.sendSpan, NONE, receiver === NONE ? spanCounts[lane] : 0) &&
    areBelow(table.kind, MESSAGE_KINDS.length) &&
    areSizes(table.bytes) &&
    areReceives(table, receiver, bounds);
  ensure(areTimes(sent.sendNs, durationNs), 'its messages are out of order');
  ensure(isValid(sent, NONE), 'a message is impossible');
  const hasOnlyReceives = unmatched.sendNs.every(Number.isNaN) && !unmatched.receiveNs.some(Number.isNaN);
  ensure(hasOnlyReceives && isValid(unmatched, lane), 'a receive is impossible');
}

function checkCollectives({ collectives }: LaneBatch, lane: number, { spanCounts, counts }: Bounds): void {
  const isValid =
    areRows(collectives.span, NONE, spanCounts[lane]) &&
    areRows(collectives.communicator, NONE, counts.communicators) &&
    areRows(collectives.root, NONE, spanCounts.length) &&
    areBelow(collectives.operation, COLLECTIVE_OPERATIONS.length) &&
    areSizes(collectives.sentBytes) &&
    areSizes(collectives.receivedBytes);
  ensure(isValid, 'a collective is impossible');
}

function checkSeries({ counters, events }: LaneBatch, { counts, eventClasses, durationNs }: Bounds): void {
  for (const timeNs of new Set([...counters, ...events].map((series) => series.timeNs))) {
    ensure(timeNs.length > 0 && areTimes(timeNs, durationNs), 'its samples are out of order');
  }
  const known = new Set(counters.map(({ counter }) => counter).filter((counter) => counter < counts.counters));
  ensure(known.size === counters.length, 'it has a counter twice, or one that the file lacks');
  ensure(new Set(events.map(({ eventClass }) => eventClass)).size === events.length, 'it has a kind of event twice');
  const isText = (text: number) => Number.isInteger(text) && text >= NONE && text < counts.texts;
  for (const { eventClass, fields } of events) {
    const isValid = eventClasses[eventClass].fields.every(({ type }, i) => type !== 'text' || fields[i].every(isText));
    ensure(isValid, 'an event has a text that the file lacks');
  }
}

export function checkLane(batch: LaneBatch, lane: number, bounds: Bounds): void {
  ensure(batch.spans.name.length === bounds.spanCounts[lane], 'it does not have the spans that the header says');
  checkSpans(batch, bounds);
  checkMessages(batch, lane, bounds);
  checkCollectives(batch, lane, bounds);
  checkSeries(batch, bounds);
}
