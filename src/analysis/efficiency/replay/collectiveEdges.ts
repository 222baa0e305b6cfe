import { bareName, COLLECTIVE_OPERATIONS, collectiveOperation } from '../../../model/mpi';
import { firstAtLeast } from '../../../model/search';
import type { Task } from '../../../model/task';
import { NONE, type Trace } from '../../../model/trace';
import { type Calls, callOfSpan } from './calls';
import type { Graph } from './graph';

/** Who waits for whom. With `sparse`, a member may have nothing to exchange with some of the others. */
type Pattern = 'all' | 'sparse' | 'fromRoot' | 'toRoot' | 'prefix';

const PATTERNS = COLLECTIVE_OPERATIONS.map((operation): Pattern => {
  if (/^(bcast|scatter)/.test(operation)) return 'fromRoot';
  if (/^(gather|reduce$)/.test(operation)) return 'toRoot';
  if (operation.endsWith('scan')) return 'prefix';
  return /^(alltoall[vw]|other)$/.test(operation) ? 'sparse' : 'all';
});

/** How many calls on the wait for a non-blocking collective is looked for. */
const MOST_CALLS_TO_WAIT = 64;
const MEMBERS_PER_SLICE = 1 << 15;

/** One rank's parts in collectives, by row of its table. */
interface Parts {
  member: number;
  lane: number;
  /** The calls that start and complete each. Either is `NONE` outside the range. */
  entry: Int32Array;
  exit: Int32Array;
}

/** A non-blocking collective is recorded at one of its two calls; this stands for a completion that is to be found. */
const LATER = -2;

interface CallKinds {
  /** By name: the operation that it starts without blocking, or -1; and whether it completes requests. */
  starts: Int32Array;
  completes: Uint8Array;
}

function callKinds({ names }: Trace): CallKinds {
  return {
    starts: Int32Array.from(names, ({ text }) => (bareName(text).startsWith('i') ? collectiveOperation(text) : -1)),
    completes: Uint8Array.from(names, ({ text }) => Number(/^(wait|test)/.test(bareName(text)))),
  };
}

/** Requests of one operation are taken to complete in the order in which they were started. */
function partsOf(trace: Trace, calls: Calls, member: number, { starts, completes }: CallKinds): Parts {
  const lane = calls.lanes[member];
  const { span, operation } = trace.batches[lane].collectives;
  const callOf = calls.ofSpan[lane] as Int32Array;
  const entry = new Int32Array(span.length);
  for (let row = 0; row < span.length; row++) entry[row] = callOfSpan(callOf, span[row]);
  const exit = entry.slice();
  const searched = new Int32Array(COLLECTIVE_OPERATIONS.length).fill(calls.first[member]);
  for (let row = 0; row < entry.length; row++) {
    const call = entry[row];
    if (call === NONE) continue;
    if (starts[calls.name[call]] >= 0) exit[row] = LATER;
    else if (completes[calls.name[call]] === 1) {
      let start = searched[operation[row]];
      while (start < call && starts[calls.name[start]] !== operation[row]) start++;
      entry[row] = start < call ? start : NONE;
      searched[operation[row]] = Math.min(call, start + 1);
    }
  }
  return { member, lane, entry, exit };
}

/** The parts of a communicator's members, and each one's rows on it, which are in the order of the instances. */
interface Group {
  parts: Parts[];
  rows: number[][];
}

/** By communicator + 1: the least and the greatest instance that some member has in the range. */
interface Reach {
  least: Int32Array;
  most: Int32Array;
}

function widen(trace: Trace, { lane, exit }: Parts, { least, most }: Reach): void {
  const { communicator, instance } = trace.batches[lane].collectives;
  for (let row = 0; row < exit.length; row++) {
    if (exit[row] === NONE) continue;
    const at = communicator[row] + 1;
    if (instance[row] < least[at]) least[at] = instance[row];
    if (instance[row] > most[at]) most[at] = instance[row];
  }
}

function groupByCommunicator(trace: Trace, parts: Parts, { least, most }: Reach, groups: Map<number, Group>): void {
  const { communicator, instance } = trace.batches[parts.lane].collectives;
  let current = Number.NaN;
  let rows: number[] = [];
  for (let row = 0; row < communicator.length; row++) {
    if (instance[row] < least[communicator[row] + 1] || instance[row] > most[communicator[row] + 1]) continue;
    if (communicator[row] !== current) {
      current = communicator[row];
      const group = groups.get(current) ?? { parts: [], rows: [] };
      groups.set(current, group);
      if (group.parts.at(-1) !== parts) {
        group.parts.push(parts);
        group.rows.push([]);
      }
      rows = group.rows[group.rows.length - 1];
    }
    rows.push(row);
  }
}

/** The members of one collective that the trace has, in the communicator's order. */
class Instance {
  count = 0;
  readonly member: Int32Array;
  readonly entry: Int32Array;
  readonly exit: Int32Array;

  constructor(
    size: number,
    private readonly calls: Calls,
    private readonly graph: Graph,
    private readonly completes: Uint8Array,
  ) {
    [this.member, this.entry, this.exit] = [0, 1, 2].map(() => new Int32Array(size));
  }

  /** `root` is a place among the members, or `NONE`. */
  link(pattern: Pattern, root: number): void {
    const { graph, entry, count } = this;
    if (pattern === 'fromRoot') {
      for (let i = 0; i < count; i++) if (i !== root) this.wait(i, entry[root], this.entryNs(root), pattern);
      return;
    }
    let join = NONE;
    let latestNs = Number.NEGATIVE_INFINITY;
    for (let i = 0; i < count; i++) {
      if (join === NONE || pattern === 'prefix') {
        const before = join;
        join = graph.addJoin();
        graph.wait(join, before);
      }
      graph.wait(join, entry[i]);
      latestNs = Math.max(latestNs, this.entryNs(i));
      if (pattern === 'prefix') this.wait(i, join, latestNs, pattern);
    }
    if (pattern === 'toRoot') this.wait(root, join, latestNs, pattern);
    else if (pattern !== 'prefix') for (let i = 0; i < count; i++) this.wait(i, join, latestNs, pattern);
  }

  private entryNs(i: number): number {
    return this.entry[i] === NONE ? Number.NEGATIVE_INFINITY : this.calls.startNs[this.entry[i]];
  }

  private wait(i: number, source: number, sourceNs: number, pattern: Pattern): void {
    const exit = this.exit[i] === LATER ? this.completion(i, sourceNs) : this.exit[i];
    if (exit === NONE) return;
    this.graph.isKnown[exit] = 1;
    if (this.calls.endNs[exit] < sourceNs) {
      if (pattern === 'sparse') return;
      this.graph.records.reversed++;
    }
    this.graph.wait(exit, source);
  }

  /** The first wait or test that can have completed it. */
  private completion(i: number, sourceNs: number): number {
    const { first, endNs, name } = this.calls;
    const end = first[this.member[i] + 1];
    const from = firstAtLeast(endNs, sourceNs, this.entry[i] + 1, end);
    for (let call = from; call < Math.min(end, from + MOST_CALLS_TO_WAIT); call++) {
      if (this.completes[name[call]] === 1) return call;
    }
    return NONE;
  }
}

function* addGroup(trace: Trace, id: number, group: Group, calls: Calls, graph: Graph, kinds: CallKinds): Task<void> {
  // Records that name no communicator are taken to be on the world.
  const ranks = id === NONE ? calls.lanes.map((lane) => trace.lanes[lane].rank) : trace.communicators[id].ranks;
  const placeOfRank = new Map(ranks.map((rank, place) => [rank, place]));
  const placeOf = (i: number) => placeOfRank.get(trace.lanes[group.parts[i].lane].rank) ?? 0;
  let active = [...group.parts.keys()].sort((a, b) => placeOf(a) - placeOf(b));
  const instance = new Instance(active.length, calls, graph, kinds.completes);
  const tables = group.parts.map(({ lane }) => trace.batches[lane].collectives);
  const next = new Int32Array(active.length);
  let work = 0;
  const least = tables.reduce((own, { instance }, i) => Math.min(own, instance[group.rows[i][0]]), Infinity);
  for (let number = Math.max(0, least); active.length > 0; number++) {
    let operation = NONE;
    let root = NONE;
    let inRange = 0;
    let atEdge = 0;
    let isMixed = false;
    let someEnded = false;
    instance.count = 0;
    for (const i of active) {
      const row = group.rows[i][next[i]];
      if (tables[i].instance[row] > number) continue;
      if (++next[i] === group.rows[i].length) someEnded = true;
      const { member, lane, entry, exit } = group.parts[i];
      const at = instance.count++;
      instance.member[at] = member;
      instance.entry[at] = entry[row];
      instance.exit[at] = exit[row];
      if (at > 0 && tables[i].operation[row] !== operation) isMixed = true;
      operation = tables[i].operation[row];
      if (tables[i].root[row] === lane) root = at;
      if (exit[row] === NONE) continue;
      inRange++;
      if (row === 0 || row === exit.length - 1) atEdge++;
    }
    work += active.length;
    if (someEnded) active = active.filter((i) => next[i] < group.rows[i].length);
    if (work > MEMBERS_PER_SLICE) {
      work = 0;
      yield 0;
    }
    if (inRange === 0) continue;
    const pattern = PATTERNS[operation];
    const lacksRoot = root === NONE && (pattern === 'fromRoot' || pattern === 'toRoot');
    graph.records.all += inRange;
    const isPartial = instance.count < ranks.length;
    // A cut lacks some members of its first and last collectives.
    if (ranks.length > 1 && (isMixed || isPartial)) graph.records.unmatched += inRange - atEdge;
    else if (ranks.length > 1 && lacksRoot) graph.records.rootless += inRange;
    if (ranks.length > 1 && (isMixed || lacksRoot)) continue;
    for (let i = 0; i < instance.count; i++) if (instance.exit[i] >= 0) graph.isKnown[instance.exit[i]] = 1;
    if (ranks.length > 1) instance.link(pattern, root);
  }
}

export function* addCollectives(trace: Trace, calls: Calls, graph: Graph): Task<void> {
  const kinds = callKinds(trace);
  const groups = new Map<number, Group>();
  const filled = (value: number) => new Int32Array(trace.communicators.length + 1).fill(value);
  const reach = { least: filled(2 ** 31 - 1), most: filled(NONE) };
  const all: Parts[] = [];
  for (const member of calls.lanes.keys()) {
    all.push(partsOf(trace, calls, member, kinds));
    widen(trace, all[member], reach);
    yield 0;
  }
  for (const parts of all) {
    groupByCommunicator(trace, parts, reach, groups);
    yield 0;
  }
  for (const [id, group] of groups) yield* addGroup(trace, id, group, calls, graph, kinds);
}
