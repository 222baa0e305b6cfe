import { traceCategories } from '../../model/activity';
import { Arena, buffersOf } from '../../model/columns';
import type { TimeRange } from '../../model/scope';
import { firstAtLeast } from '../../model/search';
import type { Trace } from '../../model/trace';
import { type Arrows, MessageIndex } from './arrows';
import { type CellRange, cellCategory, SOLID, STARTS } from './cells';
import { type CounterCells, type CounterCurve, counterCurve } from './counterCurve';
import { type Layer, layerSurface, type Strip, spreadLanes } from './strips';
import { Tiler, type Tiles } from './tiles';

export interface ViewportRequest extends CellRange {
  strips: Strip[];
  counters: { lane: number; counter: number }[];
  /** Lanes whose events are wanted. */
  events: number[];
  messages?: { window: TimeRange; lanes: number[]; without?: number[]; most: number };
}

export interface Viewport {
  /** Strip after strip. */
  cells: Uint32Array;
  counters: (CounterCells | undefined)[];
  /** By lane asked for, then by cell: 1 where there is an event. */
  events: Uint8Array[];
  arrows?: Arrows;
}

/** The lanes that one viewport reads in all, so that its cost follows the screen and not the number of ranks. */
const LANE_BUDGET = 1024;
const MOST_VOTERS = 15;

/** The indexes of one trace, which answer the timeline. Those not given are built on first use. */
export class TimelineIndex {
  readonly messages: MessageIndex;
  private readonly tiler: Tiler;
  private readonly arena = new Arena(false);
  private readonly tiles = new Map<string, Tiles>();
  private readonly curves = new Map<string, CounterCurve | undefined>();

  /** `activityTiles` is by lane. */
  constructor(
    readonly trace: Trace,
    private readonly activityTiles: (Tiles | undefined)[] = [],
  ) {
    this.tiler = new Tiler(traceCategories(trace), trace.durationNs);
    this.messages = new MessageIndex(trace);
  }

  viewport(request: ViewportRequest): Viewport {
    const { strips, cellCount, messages } = request;
    const cells = new Uint32Array(strips.length * cellCount);
    const voters = Math.max(1, Math.min(MOST_VOTERS, Math.floor(LANE_BUDGET / strips.length)));
    const ballot = new Uint32Array(cellCount);
    const lead = new Int8Array(cellCount);
    strips.forEach((strip, i) => {
      const lanes = spreadLanes(strip.lanes, voters);
      if (lanes.length === 1) {
        this.readLayer(lanes[0], strip, request, cells, i * cellCount);
        return;
      }
      lead.fill(0);
      for (const lane of lanes) {
        this.readLayer(lane, strip, request, ballot, 0);
        vote(ballot, lead, cells.subarray(i * cellCount, (i + 1) * cellCount));
      }
    });
    return {
      cells,
      counters: request.counters.map(({ lane, counter }) => this.curve(lane, counter)?.read(request)),
      events: request.events.map((lane) => this.eventCells(lane, request)),
      arrows: messages && this.messages.arrows(messages.window, messages.lanes, messages.most, messages.without),
    };
  }

  /** The memory that the indexes hold. */
  bytes(): { tiles: number; counters: number; messages: number } {
    const tiles = [...this.activityTiles, ...this.tiles.values()];
    const own = buffersOf(this.trace.batches);
    const size = (value: unknown) =>
      [...buffersOf(value)].reduce((sum, buffer) => sum + (own.has(buffer) ? 0 : buffer.byteLength), 0);
    return {
      tiles: tiles.reduce((sum, layer) => sum + (layer?.cells.byteLength ?? 0), 0),
      counters: size([...this.curves.values()]),
      messages: size(this.messages.flights),
    };
  }

  private readLayer(lane: number, layer: Layer, range: CellRange, out: Uint32Array, at: number): void {
    const surface = layerSurface(this.trace, lane, layer);
    const key = `${lane}/${layer.track}/${layer.depth}`;
    let tiles = (layer.track === undefined ? this.activityTiles[lane] : undefined) ?? this.tiles.get(key);
    if (!tiles) {
      tiles = this.tiler.build(surface, this.arena);
      this.tiles.set(key, tiles);
    }
    this.tiler.read(surface, tiles, range, out, at);
  }

  private curve(lane: number, counter: number): CounterCurve | undefined {
    const key = `${lane}/${counter}`;
    if (!this.curves.has(key)) this.curves.set(key, counterCurve(this.trace, lane, counter));
    return this.curves.get(key);
  }

  private eventCells(lane: number, { level, firstCell, cellCount }: CellRange): Uint8Array {
    const cells = new Uint8Array(cellCount);
    const cellNs = 2 ** level;
    for (const { timeNs } of this.trace.batches[lane].events) {
      for (let row = firstAtLeast(timeNs, firstCell * cellNs); row < timeNs.length; ) {
        const cell = Math.floor(timeNs[row] / cellNs);
        if (cell - firstCell >= cellCount) break;
        cells[cell - firstCell] = 1;
        row = firstAtLeast(timeNs, (cell + 1) * cellNs, row + 1);
      }
    }
    return cells;
  }
}

/** One round of Boyer and Moore's majority vote, by category, in every cell. Empty cells abstain. */
function vote(ballot: Uint32Array, lead: Int8Array, winners: Uint32Array): void {
  for (let i = 0; i < ballot.length; i++) {
    if (ballot[i] === 0) continue;
    if (lead[i] === 0) winners[i] = ballot[i] & ~(SOLID | STARTS);
    lead[i] += cellCategory(winners[i]) === cellCategory(ballot[i]) ? 1 : -1;
  }
}
