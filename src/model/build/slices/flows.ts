/** Ties the ends of flows to spans, and makes them the lanes' messages. */
import { Arena } from '../../columns';
import { takeRows } from '../../cut/takeRows';
import { firstAboveNear, firstAtLeast, stableOrder } from '../../search';
import { FLOW_END_AT_NEXT, FLOW_START, type FlowMessage, type SliceRules } from '../../sliceSink';
import type { Task } from '../../task';
import {
  FLOW,
  LAUNCH,
  type LaneBatch,
  MESSAGE_SCHEMA,
  type Messages,
  type Name,
  NONE,
  type SpanRow,
} from '../../trace';
import type { BuildRules } from '../laneBuilder';
import type { MarkTable } from './marks';
import { KIND, LANE, REGION, TEXT_END } from './recorder';

const MARKS_PER_SLICE = 1 << 14;

/** A lane's marks come in about the order of their times, so each search starts where the last one ended. */
interface SearchedRow extends Pick<SpanRow, 'track' | 'first' | 'end'> {
  near: number;
}

/** The innermost span that holds `ns`, and has `name` unless that is `NONE`. One that ends there is the last resort. */
function spanAround({ spans }: LaneBatch, rows: SearchedRow[], ns: number, name: number): number {
  let ended = NONE;
  for (let row = rows.length - 1; row >= 0; row--) {
    const { first, end, near } = rows[row];
    rows[row].near = firstAboveNear(spans.startNs, ns, first, end, near);
    for (let span = rows[row].near - 1; span >= first && spans.endNs[span] >= ns; span--) {
      if (name !== NONE && spans.name[span] !== name) continue;
      if (spans.endNs[span] > ns || spans.startNs[span] === ns) return span;
      if (ended === NONE) ended = span;
    }
  }
  return ended;
}

/** The innermost span of a track that ends at `ns`. */
function spanEnding({ spans: { endNs }, rows }: LaneBatch, track: number, ns: number): number {
  for (let row = rows.length - 1; row >= 0; row--) {
    const { first, end } = rows[row];
    const span = rows[row].track === track ? firstAtLeast(endNs, ns, first, end) : end;
    if (span < end && endNs[span] === ns) return span;
  }
  return NONE;
}

/** The outermost of the first spans to start at `ns` or later. */
function spanAfter({ spans: { startNs } }: LaneBatch, rows: SearchedRow[], ns: number): number {
  let next = NONE;
  for (const { first, end } of rows) {
    const span = firstAtLeast(startNs, ns, first, end);
    if (span < end && (next === NONE || startNs[span] < startNs[next])) next = span;
  }
  return next;
}

function describeRow(
  sent: Messages,
  row: number,
  message: FlowMessage,
  peer: LaneBatch,
  rows: SearchedRow[],
  lastNs: number,
) {
  const fromNs = sent.sendNs[row];
  sent.kind[row] = message.kind;
  sent.bytes[row] = message.bytes;
  sent.tag[row] = message.tag;
  sent.communicator[row] = message.communicator;
  sent.sendNs[row] = Math.max(0, Math.min(lastNs, fromNs + message.sendNs));
  sent.receiveNs[row] = Math.max(0, Math.min(lastNs, fromNs + message.receiveNs));
  if (!Number.isNaN(message.postNs)) sent.postSpan[row] = spanAround(peer, rows, fromNs + message.postNs, NONE);
}

/** A flow with an end outside every span is dropped. */
export function* bindFlows(
  marks: MarkTable,
  batches: LaneBatch[],
  names: Name[],
  { tracks, regions, shiftNs, durationNs }: BuildRules,
  { messageOf }: SliceRules,
  arena: Arena,
): Task<void> {
  const { partner, timeNs } = marks;
  const isArrow = (mark: number) => marks.get(mark, KIND) > FLOW_START && partner[mark] !== NONE;
  const counts = new Int32Array(batches.length);
  for (let mark = 0; mark < partner.length; mark++) if (isArrow(mark)) counts[marks.get(partner[mark], LANE)]++;
  const scratch = new Arena(false);
  const tables = Array.from(counts, (count, lane) => {
    // A system's lanes have their wake-ups already.
    const { sent } = batches[lane];
    const table = scratch.batch(MESSAGE_SCHEMA, count && count + sent.peer.length);
    if (count > 0) for (const key of Object.keys(sent) as (keyof Messages)[]) table[key].set(sent[key]);
    counts[lane] = count && sent.peer.length;
    return table;
  });
  const allRows = batches.map(({ rows }) => rows.map(({ track, first, end }) => ({ track, first, end, near: first })));
  const stacks = allRows.map((rows) => rows.filter(({ track }) => tracks[track].kind === 'stack'));
  const spanOf = (mark: number): number => {
    const lane = marks.get(mark, LANE);
    const region = marks.get(mark, REGION);
    const ns = timeNs[mark] - shiftNs;
    if (region !== NONE && regions.name[region] === NONE) return spanEnding(batches[lane], regions.track[region], ns);
    if (region !== NONE) return spanAround(batches[lane], allRows[lane], ns, regions.name[region]);
    if (marks.get(mark, KIND) === FLOW_END_AT_NEXT) return spanAfter(batches[lane], stacks[lane], ns);
    return spanAround(batches[lane], stacks[lane], ns, NONE);
  };
  const decoder = new TextDecoder();
  const describe = (mark: number) => {
    const from = marks.textStart(mark);
    const to = marks.get(mark, TEXT_END);
    return to > from ? messageOf?.(decoder.decode(marks.textOf(mark).subarray(from, to))) : undefined;
  };

  for (let mark = 0; mark < partner.length; mark++) {
    if (mark % MARKS_PER_SLICE === 0) yield mark / partner.length;
    if (!isArrow(mark)) continue;
    const start = partner[mark];
    const lane = marks.get(start, LANE);
    const peer = marks.get(mark, LANE);
    const sendSpan = spanOf(start);
    const receiveSpan = spanOf(mark);
    const message = describe(start);
    if (!message && (sendSpan === NONE || receiveSpan === NONE)) continue;
    const { spans } = batches[peer];
    const role = receiveSpan === NONE ? undefined : names[spans.name[receiveSpan]].role;
    const isLaunch = (role === 'kernel' || role === 'copy') && lane !== peer;
    const isAtNext = marks.get(mark, KIND) === FLOW_END_AT_NEXT && receiveSpan !== NONE;
    const sent = tables[lane];
    const row = counts[lane]++;
    sent.sendNs[row] = timeNs[start] - shiftNs;
    sent.receiveNs[row] = isAtNext ? spans.startNs[receiveSpan] : timeNs[mark] - shiftNs;
    sent.peer[row] = peer;
    sent.sendSpan[row] = sendSpan;
    sent.receiveSpan[row] = receiveSpan;
    sent.postSpan[row] = NONE;
    sent.kind[row] = isLaunch ? LAUNCH : FLOW;
    sent.communicator[row] = NONE;
    if (message) describeRow(sent, row, message, batches[peer], stacks[peer], durationNs);
  }
  tables.forEach((table, lane) => {
    if (counts[lane] === 0) return;
    batches[lane].sent = takeRows(MESSAGE_SCHEMA, table, stableOrder(table.sendNs.subarray(0, counts[lane])), arena);
  });
}
