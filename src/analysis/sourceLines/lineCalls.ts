/** From a line of source to what it does in the trace, by the call sites of spans. */
import { instantLimit, type Scope, scopeLanes, scopeRanges } from '../../model/scope';
import { firstAbove } from '../../model/search';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { namedSpan } from '../inspect/spanRef';
import type { LineCalls, SourceRange } from './results';

const MOST_LISTED = 200;

/** By site. */
const sitesAt = ({ sites }: Trace, { file, line: first, lastLine }: SourceRange): boolean[] =>
  sites.map((frames) => frames.some(({ file: own, line = 0 }) => own === file && line >= first && line <= lastLine));

/** Calls count if they start in the scope, and messages if they are sent in its time from or to one of its lanes. */
export function* lineCalls(trace: Trace, { at, scope }: { at: SourceRange; scope: Scope }): Task<LineCalls> {
  const { batches } = trace;
  const isHere = sitesAt(trace, at);
  const found: LineCalls = { calls: 0, lanes: 0, messages: 0, bytes: 0, listed: [], collectiveBytes: 0 };
  if (!isHere.includes(true)) return found;
  const edgesNs = Float64Array.from(
    scopeRanges(trace, scope).flatMap((own) => [own.startNs, instantLimit(trace, own)]),
  );
  const isInTime = (ns: number) => firstAbove(edgesNs, ns) % 2 === 1;
  const lanes = new Set(scopeLanes(trace, scope));
  const isCall = (lane: number, span: number) => span >= 0 && isHere[batches[lane].spans.site[span]];
  let [lastListedNs, work] = [Number.POSITIVE_INFINITY, 0];
  const trim = () => {
    found.listed = found.listed.sort((a, b) => a.sendNs - b.sendNs).slice(0, MOST_LISTED);
    lastListedNs = found.listed[MOST_LISTED - 1]?.sendNs ?? lastListedNs;
  };

  for (const [lane, { spans, sent, collectives }] of batches.entries()) {
    const isChosen = lanes.has(lane);
    const counts = (span: number) => isChosen && isCall(lane, span) && isInTime(spans.startNs[span]);
    const before = found.calls;
    for (let span = 0; span < spans.site.length; span++) {
      if (!counts(span)) continue;
      found.calls++;
      if (!found.first || spans.startNs[span] < found.first.startNs) found.first = namedSpan(trace, lane, span);
    }
    if (found.calls > before) found.lanes++;
    collectives.span.forEach((span, row) => {
      if (counts(span)) found.collectiveBytes += collectives.sentBytes[row] || 0;
    });
    for (let row = 0; row < sent.peer.length; row++) {
      const [peer, sendNs, bytes] = [sent.peer[row], sent.sendNs[row], sent.bytes[row]];
      const isOfLine =
        isCall(lane, sent.sendSpan[row]) || isCall(peer, sent.postSpan[row]) || isCall(peer, sent.receiveSpan[row]);
      if (!isOfLine || !isInTime(sendNs) || !(isChosen || lanes.has(peer))) continue;
      found.messages++;
      found.bytes += bytes;
      if (sendNs >= lastListedNs) continue;
      const ends = { sendLane: lane, receiveLane: peer, sendNs, receiveNs: sent.receiveNs[row] };
      if (found.listed.push({ ...ends, bytes, tag: sent.tag[row] }) > 2 * MOST_LISTED) trim();
    }
    work += spans.site.length + sent.peer.length;
    if (work < SPANS_PER_SLICE) continue;
    work = 0;
    yield lane / batches.length;
  }
  trim();
  return found;
}

export interface LineCellsRequest {
  at: SourceRange;
  startNs: number;
  cellNs: number;
  cells: number;
  /** The lanes of each row of cells. */
  strips: number[][];
}

/** 1 where the line has a call, by strip and then by cell. */
export function* lineCells(trace: Trace, request: LineCellsRequest): Task<{ marks: Uint8Array }> {
  const { at, startNs, cellNs, cells, strips } = request;
  const isHere = sitesAt(trace, at);
  const marks = new Uint8Array(strips.length * cells);
  const [cellOf, endNs] = [(ns: number) => Math.floor((ns - startNs) / cellNs), startNs + cells * cellNs];
  let work = 0;
  for (const [strip, lanes] of strips.entries()) {
    const own = marks.subarray(strip * cells, (strip + 1) * cells);
    for (const { rows, spans } of lanes.map((lane) => trace.batches[lane])) {
      for (const { first, end } of rows) {
        for (
          let span = firstAbove(spans.endNs, startNs, first, end);
          span < end && spans.startNs[span] < endNs;
          span++
        ) {
          work++;
          if (!isHere[spans.site[span]]) continue;
          own.fill(1, Math.max(0, cellOf(spans.startNs[span])), cellOf(spans.endNs[span]) + 1);
        }
      }
    }
    if (work < SPANS_PER_SLICE) continue;
    work = 0;
    yield strip / strips.length;
  }
  return { marks };
}
