/** The order of a link's data: the header, the grid of times, every lane's spans, and then the rest of each. Frozen. */
import { Arena, INT32 } from '../columns';
import type { Task } from '../task';
import { COLLECTIVE_SCHEMA, type LaneBatch, MESSAGE_SCHEMA, SPAN_SCHEMA } from '../trace';
import { Coder, expect } from './coder';
import { distinct } from './instants';
import { type Json, JsonCoder } from './json';
import { codeCollectives, codeMessages, type LaneTools } from './messages';
import type { BitCoder } from './rangeCoder';
import { codeSeries } from './series';
import { SpanFinder } from './spanFinder';
import { codeSpans } from './spans';
import { TextCoder } from './text';
import { findGrid, Grid, mapTimes, timeColumns } from './ticks';

export interface Body {
  header: Json;
  /** By lane. */
  batches: LaneBatch[];
  /** For the writer: times that may not keep to the step of the others. */
  oddNs?: number[];
}

const MOST_RELATED = 8;
/** What a lane's tables take in memory, even when empty. */
const VALUES_PER_LANE = 16;

const emptyBatch = (arena: Arena): LaneBatch => ({
  rows: [],
  spans: { ...arena.batch(SPAN_SCHEMA, 0), site: arena.column(INT32, 0) },
  sent: arena.batch(MESSAGE_SCHEMA, 0),
  unmatched: arena.batch(MESSAGE_SCHEMA, 0),
  collectives: arena.batch(COLLECTIVE_SCHEMA, 0),
  counters: [],
  events: [],
});

const holdsAny = (batch: LaneBatch): boolean =>
  batch.rows.length + batch.collectives.span.length > 0 || timeColumns(batch).some(({ length }) => length > 0);

/**
 * The writer's choice of earlier lanes that have many of this one's edges, as a CPU has those of its threads. `owners`
 * has the first lane with each tick.
 */
function relatedLanes({ spans }: LaneBatch, owners: Map<number, number>, edges: Float64Array[]): number[] {
  const own = distinct([spans.startNs, spans.endNs]);
  const shared = new Map<number, number>();
  for (const tick of own) {
    const owner = owners.get(tick);
    if (owner !== undefined) shared.set(owner, (shared.get(owner) ?? 0) + 1);
  }
  // The middle half of the edges says how dense they are, since the outer ones may lie far off.
  const ticks = 2 * (own[(3 * own.length) >> 2] - own[own.length >> 2]) + 1;
  const byChance = (lane: number) => (own.length * edges[lane].length) / ticks;
  const best = [...shared]
    .filter(([lane, count]) => count >= Math.max(2, own.length / 32, Math.min(own.length / 2, 8 * byChance(lane))))
    .sort((a, b) => b[1] - a[1] || a[0] - b[0])
    .slice(0, MOST_RELATED);
  return 4 * best.reduce((sum, [, count]) => sum + count, 0) >= own.length ? best.map(([lane]) => lane) : [];
}

function codeKnownEdges(coder: Coder, related: number[], lane: number, edges: Float64Array[]): Float64Array {
  const columns = Array.from({ length: coder.index('related lanes', related.length, MOST_RELATED + 1) }, (_, i) => {
    const column = edges[lane - 1 - coder.index('related lane', lane - 1 - related[i], lane, i)];
    coder.spend(column.length >> 2);
    return column;
  });
  return distinct(columns);
}

function codeGrid(coder: Coder, given: Grid): Grid {
  const [baseNs, stepNs] = [given.baseNs, given.stepNs].map((ns) => coder.index('grid', ns, Number.POSITIVE_INFINITY));
  const length = coder.count('other times', given.othersNs.length);
  const othersNs = Array.from({ length }, (_, i) => coder.number('other time', given.othersNs[i]));
  const ascend = othersNs.every((ns, i) => Number.isFinite(ns) && (i === 0 ? ns >= 0 : ns > othersNs[i - 1]));
  expect(baseNs < stepNs && ascend, 'its times are impossible');
  return new Grid(baseNs, stepNs, othersNs);
}

/** Writes `given`, or reads a body if there is none. What it reads has the right shape, and is otherwise unchecked. */
export function* codeBody(bits: BitCoder, given?: Body): Task<Body> {
  const [coder, arena] = [new Coder(bits), new Arena(false)];
  const text = new TextCoder(coder);
  const header = new JsonCoder(coder, text).value(given?.header);
  yield 0;
  const empty = emptyBatch(arena);
  const all = given?.batches ?? [];
  const grid = codeGrid(coder, findGrid(all, given?.oddNs ?? []));
  const laneCount = coder.count('lanes', all.length);
  coder.spend(laneCount * VALUES_PER_LANE);
  const batches = new Array<LaneBatch>(laneCount).fill(empty);
  const finders = new Array<SpanFinder>(laneCount).fill(new SpanFinder(empty.spans));
  const edges = new Array<Float64Array>(laneCount).fill(empty.spans.startNs);
  const owners = new Map<number, number>();
  /** The lanes that hold anything, in ticks. */
  const held = new Map<number, LaneBatch>();
  for (let lane = 0; lane < laneCount; lane++) {
    if (!coder.flag('holds any', holdsAny(all[lane] ?? empty), Number(held.has(lane - 1)))) continue;
    const own = mapTimes(all[lane] ?? empty, (ns) => grid.tickOf(ns));
    held.set(lane, own);
    const known = codeKnownEdges(coder, relatedLanes(own, owners, edges), lane, edges);
    const { rows, spans } = codeSpans(coder, own, lane, known, arena);
    batches[lane] = { ...empty, rows, spans };
    finders[lane] = new SpanFinder(spans);
    edges[lane] = distinct([spans.startNs, spans.endNs]);
    if (given) for (const tick of edges[lane]) if (!owners.has(tick)) owners.set(tick, lane);
    yield lane / laneCount / 2;
  }
  const tools: LaneTools = { coder, text, arena, finders, edges };
  for (const [lane, own] of held) {
    const inTicks = {
      ...batches[lane],
      sent: codeMessages(tools, own.sent, lane, true),
      unmatched: codeMessages(tools, own.unmatched, lane, false),
      collectives: codeCollectives(tools, own.collectives, lane),
      ...codeSeries(tools, own, lane),
    };
    batches[lane] = mapTimes(inTicks, (tick) => grid.timeOf(tick));
    yield (1 + lane / laneCount) / 2;
  }
  return { header, batches };
}
