/** Asks the store for a little more than the screen shows, and again only when the view leaves what it has. */

import {
  type CellRange,
  type CounterCells,
  levelFor,
  type OpenTrace,
  type Viewport,
  type ViewportRequest,
} from '../../engine/api';
import type { TimeRange } from '../../model/scope';
import { NONE } from '../../model/trace';
import type { View } from '../../share/view';
import { pixelRatio } from '../charts/magnification';
import { arrowFilterOf, type Lens, type MessageChoices } from '../state/lens';
import { engine } from '../state/store';
import type { Band } from './layout';
import { lanesOfOtherSide, type Side } from './sides';

export interface Fetched extends CellRange {
  viewport: Viewport;
  /** By band id. */
  strips: Map<string, number>;
  counters: Map<string, CounterCells | undefined>;
  events: Map<string, Uint8Array>;
  /** Bands with nothing to draw are in none of the three maps. */
  bandIds: Set<string>;
  /** The side of the SPEs that the arrows lead to; absent if none were asked for. */
  arrowsTo?: Side;
  /** The filter of the arrows, as JSON. */
  arrowFilter?: string;
  lens: Lens;
}

export interface Need {
  window: TimeRange;
  width: number;
  /** On screen, and with some to spare for scrolling. */
  bands: Band[];
  spareBands(): Band[];
  arrows: boolean;
  view: Pick<View, 'spes' | 'communicator'> & MessageChoices;
  lens: Lens;
}

/** Of the window's width, on each side. */
const SPARE_TIME = 0.25;
const MOST_ARROWS = 420;

const levelOf = ({ window, width }: Need): number =>
  levelFor((window.endNs - window.startNs) / (width * pixelRatio()), window.endNs);

export function covers(fetched: Fetched | undefined, need: Need): boolean {
  if (!fetched || fetched.level !== levelOf(need) || (need.arrows && fetched.arrowsTo !== need.view.spes)) return false;
  if (fetched.viewport.isBehind) return false;
  if (fetched.lens.naming !== need.lens.naming || fetched.lens.found !== need.lens.found) return false;
  if (need.arrows && fetched.arrowFilter !== JSON.stringify(arrowFilterOf(need.view))) return false;
  const cellNs = 2 ** fetched.level;
  const coversTime =
    fetched.firstCell * cellNs <= need.window.startNs &&
    (fetched.firstCell + fetched.cellCount) * cellNs >= need.window.endNs;
  return coversTime && need.bands.every(({ id }) => fetched.bandIds.has(id));
}

/** The bands' lanes, and those that are folded into them. */
function arrowEnds({ lanes }: OpenTrace['info'], bands: Band[]): number[] {
  const isShown = new Uint8Array(lanes.length);
  for (const band of bands) for (const lane of band.lanes) isShown[lane] = 1;
  const ends: number[] = [];
  for (let lane = 0; lane < lanes.length; lane++) {
    const { parent } = lanes[lane];
    if (isShown[lane] || (parent !== NONE && isShown[parent])) ends.push(lane);
  }
  return ends;
}

export async function fetchViewport({ handle, info }: OpenTrace, need: Need): Promise<Fetched> {
  const level = levelOf(need);
  const cellNs = 2 ** level;
  const spareNs = SPARE_TIME * (need.window.endNs - need.window.startNs);
  const window = {
    startNs: Math.max(0, need.window.startNs - spareNs),
    endNs: Math.max(need.window.endNs, Math.min(info.durationNs, need.window.endNs + spareNs)),
  };
  const firstCell = Math.floor(window.startNs / cellNs);
  const range = { level, firstCell, cellCount: Math.floor(window.endNs / cellNs) + 1 - firstCell };

  const bands = need.spareBands();
  const counters = bands.filter(({ row }) => row.counter !== NONE);
  const strips = bands.filter(({ row }) => row.counter === NONE && !row.showsEvents && row.kind !== 'heading');
  const events = bands.filter(({ row }) => row.showsEvents);
  const filter = arrowFilterOf(need.view);
  const request: ViewportRequest = {
    ...range,
    naming: need.lens.naming,
    matches: need.lens.found?.matches,
    strips: strips.map(({ row, lanes }) => ({ ...row.layer, lanes })),
    counters: counters.map(({ row: { lane, counter } }) => ({ lane, counter })),
    events: events.map(({ row }) => row.lane),
    messages: need.arrows
      ? {
          window,
          lanes: arrowEnds(info, bands),
          without: lanesOfOtherSide(info, need.view.spes),
          most: MOST_ARROWS,
          filter,
        }
      : undefined,
  };
  const viewport = await engine.query(handle, 'viewport', request);
  return {
    ...range,
    viewport,
    strips: new Map(strips.map(({ id }, i) => [id, i])),
    counters: new Map(counters.map(({ id }, i) => [id, viewport.counters[i]])),
    events: new Map(events.map(({ id }, i) => [id, viewport.events[i]])),
    bandIds: new Set(bands.map(({ id }) => id)),
    arrowFilter: JSON.stringify(filter),
    lens: need.lens,
    arrowsTo: need.arrows ? need.view.spes : undefined,
  };
}
