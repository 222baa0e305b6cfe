/** Everything that the trace knows about one span or one message. */
import { rowsSurface, Sweep, traceCategories } from '../../model/activity';
import { COLLECTIVE_OPERATIONS } from '../../model/mpi';
import { firstAbove, firstAtLeast } from '../../model/search';
import { argumentText } from '../../model/spanArguments';
import { hasRole, isSystemThread } from '../../model/system';
import { isFlow, LAUNCH, type Messages, NONE, ONE_SIDED, type Site, type Trace, WAKEUP } from '../../model/trace';
import type { MessageIndex } from '../lod/arrows';
import { findSpan, type NamedSpan, namedSpan, type SpanRef } from './spanRef';
import { type SystemSpanDetails, systemSpanDetails } from './systemSpan';
import { type WakeupDetails, wakeupDetails } from './wakeups';

export interface MessageRef {
  sendLane: number;
  receiveLane: number;
  /** NaN for an end that the trace lacks. */
  sendNs: number;
  receiveNs: number;
}

export interface MessageDetails extends MessageRef {
  bytes: number;
  tag: number;
  communicator?: string;
  sendSpan?: NamedSpan;
  postSpan?: NamedSpan;
  receiveSpan?: NamedSpan;
  /** Its tag is then its operation. */
  isOneSided?: boolean;
  /** Present if it only says that one span led to another. */
  flow?: 'flow' | 'launch';
  /** Present if it is a wake-up, which has no size, tag or communicator. */
  wakeup?: WakeupDetails;
}

export interface SpanDetails extends NamedSpan {
  /** NaN if it reaches out of an excerpt, which lacks the calls that it makes there. */
  selfNs: number;
  /** As recorded with the call, innermost first. */
  site: Site;
  /** As JSON, or empty. */
  args: string;
  /** The spans around it, innermost first. */
  parents: NamedSpan[];
  /** Each counter's increase over the span, where it was read at both ends. */
  counters: { counter: number; increase: number }[];
  collective?: {
    operation: string;
    communicator?: string;
    size?: number;
    root: number;
    sentBytes: number;
    receivedBytes: number;
  };
  /** The first that it sends, posts or completes. */
  messages: MessageDetails[];
  system?: SystemSpanDetails;
}

const MOST_MESSAGES = 100;

function describeMessage(
  trace: Trace,
  table: Messages,
  row: number,
  sendLane: number,
  receiveLane: number,
): MessageDetails {
  const call = (lane: number, span: number) => (span === NONE ? undefined : namedSpan(trace, lane, span));
  const [sendNs, receiveNs] = [table.sendNs[row], table.receiveNs[row]];
  const message = { sendLane, receiveLane, sendNs, receiveNs, bytes: table.bytes[row], tag: table.tag[row] };
  if (table.kind[row] === WAKEUP) {
    const wakeup = wakeupDetails(trace, { waker: sendLane, woken: receiveLane, ns: sendNs });
    return { ...message, wakeup, sendSpan: wakeup.during[0], receiveSpan: wakeup.running ?? wakeup.waiting };
  }
  return {
    ...message,
    ...(table.kind[row] === ONE_SIDED && { isOneSided: true }),
    ...(isFlow(table.kind[row]) && { flow: table.kind[row] === LAUNCH ? ('launch' as const) : ('flow' as const) }),
    communicator: trace.communicators[table.communicator[row]]?.name,
    sendSpan: call(sendLane, table.sendSpan[row]),
    postSpan: call(receiveLane, table.postSpan[row]),
    receiveSpan: call(receiveLane, table.receiveSpan[row]),
  };
}

export function messageDetails(trace: Trace, ref: MessageRef): MessageDetails | undefined {
  const sent = trace.batches[ref.sendLane]?.sent;
  if (!sent) return undefined;
  for (let row = firstAtLeast(sent.sendNs, ref.sendNs); sent.sendNs[row] === ref.sendNs; row++) {
    const isIt = sent.peer[row] === ref.receiveLane && Object.is(sent.receiveNs[row], ref.receiveNs);
    if (isIt) return describeMessage(trace, sent, row, ref.sendLane, ref.receiveLane);
  }
  return undefined;
}

/** Lane and row of the messages that a call posted before they were sent. No index of times leads to them. */
function* postedEarly({ batches }: Trace, { lane, endNs }: SpanRef, span: number): Generator<[number, number]> {
  for (const [from, { sent }] of batches.entries()) {
    const { postSpan, peer } = sent;
    for (
      let row = postSpan.indexOf(span, firstAbove(sent.sendNs, endNs));
      row >= 0;
      row = postSpan.indexOf(span, row + 1)
    ) {
      if (peer[row] === lane) yield [from, row];
    }
  }
}

function messagesOf(trace: Trace, index: MessageIndex, ref: SpanRef, span: number): MessageDetails[] {
  const found: MessageDetails[] = [];
  const { lane } = ref;
  const add = (table: Messages, row: number, from: number, to: number) =>
    found.length < MOST_MESSAGES && found.push(describeMessage(trace, table, row, from, to));
  const receives = (table: Messages, row: number) => table.receiveSpan[row] === span || table.postSpan[row] === span;
  const { sent: own, unmatched } = trace.batches[lane];
  for (let row = firstAtLeast(own.sendNs, ref.startNs); own.sendNs[row] <= ref.endNs; row++) {
    if (own.sendSpan[row] === span) add(own, row, lane, own.peer[row]);
  }
  for (const { lane: from, first, end } of index.candidates(ref)) {
    const { sent } = trace.batches[from];
    for (let row = first; row < end; row++) {
      const isListed = from === lane && sent.sendSpan[row] === span;
      const isEarly = sent.postSpan[row] === span && sent.sendNs[row] > ref.endNs;
      if (sent.peer[row] === lane && receives(sent, row) && !isListed && !isEarly) add(sent, row, from, lane);
    }
  }
  for (const [from, row] of postedEarly(trace, ref, span)) add(trace.batches[from].sent, row, from, lane);
  unmatched.peer.forEach((from, row) => {
    if (receives(unmatched, row)) add(unmatched, row, from, lane);
  });
  return found;
}

/** The wake-ups that lead to a span and from it, as messages that the keys can follow. */
function wakeupsOf(trace: Trace, own: NamedSpan, { wokenBy, woke }: SystemSpanDetails): MessageDetails[] {
  return [wokenBy, woke.first[0]].flatMap((wakeup) => {
    if (!wakeup) return [];
    const { waker, woken, ns } = wakeup;
    const message = messageDetails(trace, { sendLane: waker, receiveLane: woken, sendNs: ns, receiveNs: ns });
    return message ? [{ ...message, ...(wakeup === wokenBy ? { receiveSpan: own } : { sendSpan: own }) }] : [];
  });
}

function counterIncreases(trace: Trace, { lane, startNs, endNs }: SpanRef): SpanDetails['counters'] {
  return trace.batches[lane].counters.flatMap(({ counter, timeNs, value }) => {
    const { mode } = trace.counters[counter];
    const [first, end] = [firstAbove(timeNs, startNs), firstAbove(timeNs, endNs)];
    if (mode === 'level' || first === end || timeNs[first - 1] !== startNs || timeNs[end - 1] !== endNs) return [];
    const increase =
      mode === 'total' ? value[end - 1] - value[first - 1] : value.subarray(first, end).reduce((a, b) => a + b);
    return [{ counter, increase }];
  });
}

function collectiveOf(trace: Trace, lane: number, span: number): SpanDetails['collective'] {
  const { collectives } = trace.batches[lane];
  const row = collectives.span.indexOf(span);
  if (row < 0) return undefined;
  const communicator = trace.communicators[collectives.communicator[row]];
  return {
    operation: COLLECTIVE_OPERATIONS[collectives.operation[row]],
    communicator: communicator?.name,
    size: communicator && Math.max(1, communicator.ranks.length),
    root: collectives.root[row],
    sentBytes: collectives.sentBytes[row],
    receivedBytes: collectives.receivedBytes[row],
  };
}

export function spanDetails(trace: Trace, index: MessageIndex, ref: SpanRef): SpanDetails | undefined {
  const span = findSpan(trace, ref);
  if (span === NONE) return undefined;
  const { spans, rows } = trace.batches[ref.lane];
  const stack = rows.filter(({ track }) => track === ref.track && trace.tracks[track].kind === 'stack');
  const parents = stack.slice(0, ref.depth).flatMap(({ first, end }) => {
    const parent = firstAbove(spans.startNs, ref.startNs, first, end) - 1;
    return parent >= first && spans.endNs[parent] >= ref.startNs ? [namedSpan(trace, ref.lane, parent)] : [];
  });
  let selfNs = 0;
  const inside = new Sweep(
    rowsSurface(spans, stack.slice(ref.depth + 1), traceCategories(trace)),
    ref.startNs,
    ref.endNs,
  );
  while (inside.next()) if (inside.span === NONE) selfNs += inside.endNs - inside.startNs;
  const own = namedSpan(trace, ref.lane, span);
  const isOfSystem =
    (trace.tracks[ref.track].role ?? 'range') !== 'range' ||
    (isSystemThread(trace.lanes[ref.lane]) && hasRole(trace, 'threadState'));
  const system = isOfSystem ? systemSpanDetails(trace, ref.lane, span) : undefined;
  const isWhole = !trace.excerpt || (own.startNs >= trace.excerpt.startNs && own.endNs <= trace.excerpt.endNs);
  return {
    ...own,
    selfNs: isWhole ? selfNs : Number.NaN,
    site: trace.sites[spans.site[span]] ?? [],
    args: argumentText(spans, span),
    parents: parents.reverse(),
    counters: counterIncreases(trace, ref),
    collective: collectiveOf(trace, ref.lane, span),
    messages: system ? wakeupsOf(trace, own, system) : messagesOf(trace, index, ref, span),
    system: system && !isWhole ? { ...system, cpus: [], states: [] } : system,
  };
}
