import { buffersOf } from '../../model/columns';
import { type Naming, named } from '../../model/naming';
import type { TimeRange } from '../../model/scope';
import { firstAtLeast } from '../../model/search';
import type { Trace } from '../../model/trace';
import { type Arrows, MessageIndex } from './arrows';
import { type CellRange, cellCategory, SOLID, STARTS } from './cells';
import { type CounterCells, type CounterCurve, counterCurve } from './counterCurve';
import { type ArrowFilter, withFilteredMessages } from './filteredMessages';
import { LayerCells } from './layerCells';
import { markEvents, paintMatches } from './matchCells';
import { type Strip, spreadLanes } from './strips';
import type { Tiles } from './tiles';

export interface ViewportRequest extends CellRange {
  strips: Strip[];
  counters: { lane: number; counter: number }[];
  /** Lanes whose events are wanted. */
  events: number[];
  messages?: { window: TimeRange; lanes: number[]; without?: number[]; most: number; filter?: ArrowFilter };
  naming?: Naming;
  /** Those of a search, which are then painted over the rest. */
  matches?: Uint32Array;
}

export interface Viewport {
  /** Strip after strip. */
  cells: Uint32Array;
  /** With matches, by cell: 0, `MATCHING_SPAN` or `MATCHING_EVENT`. */
  marks?: Uint8Array;
  counters: (CounterCells | undefined)[];
  /** By lane asked for, then by cell: 1 where there is an event, or `MATCHING_EVENT`. */
  events: Uint8Array[];
  arrows?: Arrows;
  /** Some lanes do not follow the naming yet. Asking again brings more of them. */
  isBehind?: boolean;
}

/** The lanes that one viewport reads in all, so that its cost follows the screen and not the number of ranks. */
const LANE_BUDGET = 1024;
const MOST_VOTERS = 15;
/** A new naming needs new tiles. One answer builds only so many, so that pan and zoom go on meanwhile. */
const TILES_PER_ANSWER = 256;

/** The indexes of one trace, which answer the timeline. Those not given are built on first use. */
export class TimelineIndex {
  readonly messages: MessageIndex;
  /** For the last naming and the last filter that were asked for. */
  private renamed?: { key: string; layers: LayerCells };
  private filtered?: { key: string; messages: MessageIndex };
  private readonly layers: LayerCells;
  private readonly curves = new Map<string, CounterCurve | undefined>();

  /** `activityTiles` is by lane. */
  constructor(
    readonly trace: Trace,
    activityTiles: (Tiles | undefined)[] = [],
  ) {
    this.layers = new LayerCells(trace, activityTiles);
    this.messages = new MessageIndex(trace);
  }

  viewport(request: ViewportRequest): Viewport {
    const { strips, cellCount, messages, matches } = request;
    const layers = this.layersOf(request.naming);
    const cells = new Uint32Array(strips.length * cellCount);
    const voters = Math.max(1, Math.min(MOST_VOTERS, Math.floor(LANE_BUDGET / strips.length)));
    const ballot = new Uint32Array(cellCount);
    const lead = new Int8Array(cellCount);
    const allowance = layers === this.layers ? undefined : { tiles: TILES_PER_ANSWER };
    let isBehind = false;
    const read = (lane: number, strip: Strip, out: Uint32Array, at: number) => {
      if (layers.read(lane, strip, request, out, at, allowance)) return;
      isBehind = true;
      this.layers.read(lane, strip, request, out, at);
    };
    strips.forEach((strip, i) => {
      const lanes = spreadLanes(strip.lanes, voters);
      if (lanes.length === 1) {
        read(lanes[0], strip, cells, i * cellCount);
        return;
      }
      lead.fill(0);
      for (const lane of lanes) {
        read(lane, strip, ballot, 0);
        vote(ballot, lead, cells.subarray(i * cellCount, (i + 1) * cellCount));
      }
    });
    return {
      cells,
      isBehind,
      marks: matches && paintAllMatches(layers.trace, matches, request, cells),
      counters: request.counters.map(({ lane, counter }) => this.curve(lane, counter)?.read(request)),
      events: request.events.map((lane) => this.eventCells(lane, request)),
      arrows:
        messages &&
        this.messagesOf(messages.filter).arrows(messages.window, messages.lanes, messages.most, messages.without),
    };
  }

  /** The memory that the indexes hold. */
  bytes(): { tiles: number; counters: number; messages: number } {
    const tiles = [...this.layers.allTiles(), ...(this.renamed?.layers.allTiles() ?? [])];
    const own = buffersOf(this.trace.batches);
    const size = (value: unknown) =>
      [...buffersOf(value)].reduce((sum, buffer) => sum + (own.has(buffer) ? 0 : buffer.byteLength), 0);
    return {
      tiles: tiles.reduce((sum, layer) => sum + (layer?.cells.byteLength ?? 0), 0),
      counters: size([...this.curves.values()]),
      messages: size(this.messages.flights),
    };
  }

  private layersOf(naming: Naming | undefined): LayerCells {
    if (!naming?.hidesAny && !naming?.groupsAny) return this.layers;
    const last = this.renamed?.layers.trace.naming?.shownAs;
    if (this.renamed?.key !== naming.key) {
      const isAlike = last?.every((name, i) => name === naming.shownAs[i]);
      const layers = (isAlike && this.renamed?.layers) || new LayerCells(named(this.trace, naming));
      this.renamed = { key: naming.key, layers };
    }
    return this.renamed.layers;
  }

  private messagesOf(filter: ArrowFilter | undefined): MessageIndex {
    if (!filter) return this.messages;
    const key = JSON.stringify(filter);
    if (this.filtered?.key !== key)
      this.filtered = { key, messages: new MessageIndex(withFilteredMessages(this.trace, filter)) };
    return this.filtered.messages;
  }

  private curve(lane: number, counter: number): CounterCurve | undefined {
    const key = `${lane}/${counter}`;
    if (!this.curves.has(key)) this.curves.set(key, counterCurve(this.trace, lane, counter));
    return this.curves.get(key);
  }

  private eventCells(lane: number, request: ViewportRequest): Uint8Array {
    const { level, firstCell, cellCount, matches } = request;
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
    if (matches) markEvents(this.trace, matches, lane, request, cells);
    return cells;
  }
}

/** Every lane of a strip is asked, not a few as for its cells: a match must not go missing among thousands of ranks. */
function paintAllMatches(trace: Trace, matches: Uint32Array, request: ViewportRequest, cells: Uint32Array): Uint8Array {
  const marks = new Uint8Array(cells.length);
  request.strips.forEach((strip, i) => {
    const own = [i * request.cellCount, (i + 1) * request.cellCount];
    for (const lane of strip.lanes)
      paintMatches(trace, matches, lane, strip, request, cells.subarray(...own), marks.subarray(...own));
  });
  return marks;
}

/** One round of Boyer and Moore's majority vote, by category, in every cell. Empty cells abstain. */
function vote(ballot: Uint32Array, lead: Int8Array, winners: Uint32Array): void {
  for (let i = 0; i < ballot.length; i++) {
    if (ballot[i] === 0) continue;
    if (lead[i] === 0) winners[i] = ballot[i] & ~(SOLID | STARTS);
    lead[i] += cellCategory(winners[i]) === cellCategory(ballot[i]) ? 1 : -1;
  }
}
