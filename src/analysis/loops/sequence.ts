/** Turns some of a lane's spans into a string of tokens: equal tokens are the same call, from the same place, to the same peers. */
import type { TimeRange } from '../../model/scope';
import { firstAtLeast } from '../../model/search';
import type { Task } from '../../model/task';
import { isFlow, type LaneBatch, NONE, type SpanRow, type Spans, type Trace, WAKEUP } from '../../model/trace';
import { Alphabet, spellings } from './alphabet';
import { inSlices } from './slices';

/** Which spans of a lane to read. */
export interface View {
  lane: number;
  rows: SpanRow[];
  /** Only MPI calls, which leaves the computation between them as gaps. */
  onlyMpi: boolean;
  /** All spans are one token: for values that count up. */
  anonymous?: boolean;
}

export interface Sequence extends Omit<View, 'rows'> {
  range: TimeRange;
  tokens: Int32Array;
  startNs: Float64Array;
  endNs: Float64Array;
  /** By token. */
  names: number[];
  /** By token: stands for the lanes that it sends to, and is 0 if there are none. */
  peers: number[];
}

/** Calls `from` to `to` (exclusive) of a sequence. */
export interface Stretch {
  from: number;
  to: number;
}

/** The spans of a row that start in `range`. */
export function spansIn({ spans }: LaneBatch, { first, end }: SpanRow, range: TimeRange): Stretch {
  const from = firstAtLeast(spans.startNs, range.startNs, first, end);
  return { from, to: firstAtLeast(spans.startNs, range.endNs, from, end) };
}

export const countSpans = (batch: LaneBatch, rows: SpanRow[], range: TimeRange): number =>
  rows.reduce((sum, row) => {
    const { from, to } = spansIn(batch, row, range);
    return sum + to - from;
  }, 0);

/** For each span of `parts`, laid end to end, a number for the lanes it sends to. */
function* sendPeers({ sent }: LaneBatch, parts: Stretch[], size: number, range: TimeRange): Task<Int32Array> {
  const peers = new Int32Array(size);
  const from = firstAtLeast(sent.sendNs, range.startNs);
  yield* inSlices(from, firstAtLeast(sent.sendNs, range.endNs, from), (first, end) => {
    for (let i = first; i < end; i++) {
      // Whom a call happens to wake depends on timing.
      if (sent.kind[i] === WAKEUP || isFlow(sent.kind[i])) continue;
      const span = sent.sendSpan[i];
      for (let row = 0, offset = 0; row < parts.length; row++) {
        const part = parts[row];
        if (span >= part.from && span < part.to) peers[offset + span - part.from] += sent.peer[i] + 1;
        offset += part.to - part.from;
      }
    }
  });
  return peers;
}

/** Merges the rows' spans into tokens, by start; a caller comes before what it calls. */
class Merger {
  readonly alphabet = new Alphabet();
  readonly tokens: Int32Array;
  /** By call. */
  readonly spanOf: Int32Array;
  length = 0;
  /** Whether the calls are consecutive spans. */
  isUnbroken = true;
  private taken = 0;
  /** What to add to a row's span to find it in `peers`. */
  private readonly shifts: number[] = [];

  constructor(
    private readonly spans: Spans,
    private readonly parts: Stretch[],
    private readonly spelling: Int32Array,
    private readonly peers: Int32Array,
  ) {
    this.tokens = new Int32Array(peers.length);
    this.spanOf = new Int32Array(peers.length);
    let offset = 0;
    for (const { from, to } of parts) {
      this.shifts.push(offset - from);
      offset += to - from;
    }
  }

  takeUpTo(total: number): void {
    const { parts } = this;
    const { startNs } = this.spans;
    while (this.taken < total) {
      let row = NONE;
      let rowNs = Number.POSITIVE_INFINITY;
      let otherNs = Number.POSITIVE_INFINITY;
      for (let i = 0; i < parts.length; i++) {
        if (parts[i].from === parts[i].to) continue;
        const ns = startNs[parts[i].from];
        otherNs = Math.min(otherNs, Math.max(ns, rowNs));
        if (ns >= rowNs) continue;
        row = i;
        rowNs = ns;
      }
      const { from, to } = parts[row];
      const limit = Math.min(to, from + total - this.taken);
      let end = from + 1;
      if (startNs[limit - 1] < otherNs) end = limit;
      while (end < limit && startNs[end] < otherNs) end++;
      this.take(from, end, this.shifts[row]);
      parts[row].from = end;
    }
  }

  private take(from: number, to: number, shift: number): void {
    const { alphabet, tokens, spanOf, spelling, peers } = this;
    const { name: names, site: sites } = this.spans;
    let at = this.length;
    for (let span = from; span < to; span++) {
      const name = spelling[names[span]];
      if (name === NONE) continue;
      tokens[at] = alphabet.token(name, sites.length > 0 ? sites[span] : NONE, peers[span + shift]);
      if (at > 0 && spanOf[at - 1] !== span - 1) this.isUnbroken = false;
      spanOf[at++] = span;
    }
    this.length = at;
    this.taken += to - from;
  }

  /** A column's values for the calls. */
  *gather(column: Float64Array): Task<Float64Array> {
    const { spanOf, length } = this;
    if (this.isUnbroken) return column.subarray(spanOf[0], spanOf[0] + length);
    const values = new Float64Array(length);
    yield* inSlices(0, length, (from, to) => {
      for (let i = from; i < to; i++) values[i] = column[spanOf[i]];
    });
    return values;
  }
}

/** The view's spans that start in `range`. The last of them may end after it. */
export function* readSequence(trace: Trace, { rows, ...view }: View, range: TimeRange): Task<Sequence> {
  const batch = trace.batches[view.lane];
  const { spans } = batch;
  const names = spellings(trace)[view.onlyMpi ? 'mpi' : 'all'];
  const spelling = view.anonymous ? names.map(() => spans.name[rows[0].first]) : names;
  const parts = rows.map((row) => spansIn(batch, row, range)).filter(({ from, to }) => from < to);
  const size = countSpans(batch, rows, range);
  const merger = new Merger(spans, parts, spelling, yield* sendPeers(batch, parts, size, range));
  yield* inSlices(0, size, (_, end) => merger.takeUpTo(end));
  return {
    ...view,
    range,
    tokens: merger.tokens.subarray(0, merger.length),
    startNs: yield* merger.gather(spans.startNs),
    endNs: yield* merger.gather(spans.endNs),
    names: merger.alphabet.names,
    peers: merger.alphabet.peers,
  };
}
