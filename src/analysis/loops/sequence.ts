/** Turns some of a lane's spans into a string of tokens: equal tokens are the same call, from the same place, to the same peers. */
import { isMpiCall } from '../../model/mpi';
import type { TimeRange } from '../../model/scope';
import { firstAtLeast } from '../../model/search';
import type { Task } from '../../model/task';
import { type LaneBatch, NONE, type SpanRow, type Trace } from '../../model/trace';
import { CALLS_PER_SLICE, inSlices } from './slices';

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

/** How often these are called depends on timing or on nothing of interest. */
const INCIDENTAL = /^p?mpi_(comm_(rank|size)|test(all|any|some)?|im?probe|wtime|wtick|get_count)_*$/i;
/** Profilers number the spans of steps: `ProfilerStep#12`. */
const SERIAL_NUMBER = /#\d+$/;

interface Spellings {
  /** By name: the name that it counts as, or `NONE` if it is left out. */
  all: Int32Array;
  mpi: Int32Array;
}

const spellingsOfTrace = new WeakMap<Trace, Spellings>();

function spellings(trace: Trace): Spellings {
  const known = spellingsOfTrace.get(trace);
  if (known) return known;
  const firstOfStem = new Map<string, number>();
  const all = Int32Array.from(trace.names, ({ text, flush }, name) => {
    if (flush || INCIDENTAL.test(text)) return NONE;
    if (!SERIAL_NUMBER.test(text)) return name;
    const stem = text.replace(SERIAL_NUMBER, '');
    if (!firstOfStem.has(stem)) firstOfStem.set(stem, name);
    return firstOfStem.get(stem) as number;
  });
  const found = { all, mpi: all.map((as, name) => (isMpiCall(trace.names[name].text) ? as : NONE)) };
  spellingsOfTrace.set(trace, found);
  return found;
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

const CACHE_BITS = 12;

/** Numbers the distinct calls. A small cache in front of the map answers nearly every time. */
class Alphabet {
  readonly names: number[] = [];
  readonly peers: number[] = [];
  private readonly sites: number[] = [];
  private readonly byKey = new Map<string, number>();
  private readonly cache = new Int32Array(1 << CACHE_BITS).fill(NONE);

  token(name: number, site: number, peers: number): number {
    const slot =
      (Math.imul(name, 0x9e3779b1) + Math.imul(site, 0x85ebca6b) + Math.imul(peers, 0xc2b2ae35)) >>> (32 - CACHE_BITS);
    const cached = this.cache[slot];
    if (cached !== NONE && this.names[cached] === name && this.sites[cached] === site && this.peers[cached] === peers) {
      return cached;
    }
    const key = `${name} ${site} ${peers}`;
    const token = this.byKey.get(key) ?? this.names.length;
    if (token === this.names.length) {
      this.byKey.set(key, token);
      this.names.push(name);
      this.sites.push(site);
      this.peers.push(peers);
    }
    this.cache[slot] = token;
    return token;
  }
}

/** The lane that a token's only send goes to. */
export const onlyPeer = (peers: number): number => peers - 1;

/** For each span of `parts`, laid end to end, a number for the lanes it sends to. */
function* sendPeers({ sent }: LaneBatch, parts: Stretch[], size: number, range: TimeRange): Task<Int32Array> {
  const peers = new Int32Array(size);
  const from = firstAtLeast(sent.sendNs, range.startNs);
  yield* inSlices(from, firstAtLeast(sent.sendNs, range.endNs, from), (first, end) => {
    for (let i = first; i < end; i++) {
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

/** The view's spans that start in `range`, by start; a caller comes before what it calls. */
export function* readSequence(trace: Trace, { rows, ...view }: View, range: TimeRange): Task<Sequence> {
  const batch = trace.batches[view.lane];
  const { spans } = batch;
  const spelling = spellings(trace)[view.onlyMpi ? 'mpi' : 'all'];
  const parts = rows.map((row) => spansIn(batch, row, range)).filter(({ from, to }) => from < to);
  let size = 0;
  const shifts = parts.map(({ from, to }) => {
    size += to - from;
    return size - to;
  });
  const peers = yield* sendPeers(batch, parts, size, range);
  const alphabet = new Alphabet();
  const tokens = new Int32Array(size);
  const startNs = new Float64Array(size);
  const endNs = new Float64Array(size);
  const hasSites = spans.site.length > 0;
  let length = 0;

  /** Takes spans from the row that is next, until another row is. Returns how many. */
  const takeRun = (): number => {
    let row = NONE;
    let rowNs = Number.POSITIVE_INFINITY;
    let otherNs = rowNs;
    for (let i = 0; i < parts.length; i++) {
      if (parts[i].from === parts[i].to) continue;
      const ns = spans.startNs[parts[i].from];
      otherNs = Math.min(otherNs, Math.max(ns, rowNs));
      if (ns < rowNs) {
        row = i;
        rowNs = ns;
      }
    }
    const part = parts[row];
    const first = part.from;
    const end = Math.min(part.to, first + CALLS_PER_SLICE);
    let span = first;
    let at = length;
    do {
      const name = spelling[view.anonymous ? spans.name[rows[0].first] : spans.name[span]];
      if (name === NONE) continue;
      tokens[at] = alphabet.token(name, hasSites ? spans.site[span] : NONE, peers[span + shifts[row]]);
      startNs[at] = spans.startNs[span];
      endNs[at++] = Math.min(range.endNs, spans.endNs[span]);
    } while (++span < end && spans.startNs[span] < otherNs);
    length = at;
    part.from = span;
    return span - first;
  };
  let taken = 0;
  yield* inSlices(0, size, (_, end) => {
    while (taken < end) taken += takeRun();
  });
  return {
    ...view,
    range,
    tokens: tokens.subarray(0, length),
    startNs: startNs.subarray(0, length),
    endNs: endNs.subarray(0, length),
    names: alphabet.names,
    peers: alphabet.peers,
  };
}
