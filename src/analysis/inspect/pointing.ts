/** What is under the pointer. */
import { Sweep } from '../../model/activity';
import type { TimeRange } from '../../model/scope';
import { firstAbove, firstAtLeast } from '../../model/search';
import { describeFrame, NONE, type Trace } from '../../model/trace';
import { describeEvent } from '../events/describe';
import { firstRows } from '../events/order';
import type { EventDetails } from '../events/results';
import { sourcesOfLane } from '../events/sources';
import { type Layer, layerSurface } from '../lod/strips';
import { type NamedSpan, namedSpan } from './spanRef';

export interface Pixel extends TimeRange {
  lane: number;
}

export interface Hit extends TimeRange {
  name: number;
  /** Absent where the lane is outside any span. */
  span?: NamedSpan;
  /** Its innermost caller, if one was recorded. */
  caller?: string;
  /** Where several spans share the pixel: the share of it that this name fills. */
  share?: number;
}

const MOST_SEGMENTS = 100_000;

/** The stretch without any span that holds `ns`. */
function restAround(trace: Trace, lane: number, ns: number): TimeRange {
  const { rows, spans } = trace.batches[lane];
  const rest = { startNs: trace.lanes[lane].firstNs, endNs: trace.lanes[lane].lastNs };
  for (const { first, end } of rows) {
    const next = firstAbove(spans.startNs, ns, first, end);
    if (next < end) rest.endNs = Math.min(rest.endNs, spans.startNs[next]);
    if (next > first && spans.endNs[next - 1] <= ns) rest.startNs = Math.max(rest.startNs, spans.endNs[next - 1]);
  }
  return rest;
}

/** The longest span of the name that fills most of the pixel, which is the one that the pixel shows. */
export function spanAt(trace: Trace, pixel: Pixel & Layer): Hit | undefined {
  const sweep = new Sweep(layerSurface(trace, pixel.lane, pixel), pixel.startNs, pixel.endNs);
  const byName = new Map<number, { ns: number; longestNs: number; span: number; atNs: number }>();
  let segments = 0;
  for (; segments < MOST_SEGMENTS && sweep.next(); segments++) {
    if (sweep.name === NONE) continue;
    const ns = sweep.endNs - sweep.startNs;
    const known = byName.get(sweep.name) ?? { ns: 0, longestNs: 0, span: NONE, atNs: 0 };
    known.ns += ns;
    if (ns > known.longestNs) Object.assign(known, { longestNs: ns, span: sweep.span, atNs: sweep.startNs });
    byName.set(sweep.name, known);
  }
  const [name, best] = [...byName].sort((a, b) => b[1].ns - a[1].ns)[0] ?? [];
  if (!best) return undefined;
  const share = segments > 3 ? best.ns / (sweep.endNs - pixel.startNs) : undefined;
  if (best.span === NONE) return { name, ...restAround(trace, pixel.lane, best.atNs), share };
  const span = namedSpan(trace, pixel.lane, best.span);
  const frame = trace.sites[trace.batches[pixel.lane].spans.site[best.span]]?.[0];
  return { name, startNs: span.startNs, endNs: span.endNs, span, share, caller: frame && describeFrame(frame) };
}

/** The edge of a span of the lane that is nearest to `ns`, if one is within reach. */
export function nearestEdge(
  trace: Trace,
  { lane, ns, reachNs }: { lane: number; ns: number; reachNs: number },
): number | undefined {
  const { rows, spans } = trace.batches[lane];
  let nearest: number | undefined;
  for (const { first, end } of rows) {
    for (const edges of [spans.startNs, spans.endNs]) {
      const next = firstAtLeast(edges, ns, first, end);
      for (const edgeNs of edges.subarray(Math.max(first, next - 1), Math.min(end, next + 1))) {
        if (Math.abs(edgeNs - ns) <= (nearest === undefined ? reachNs : Math.abs(nearest - ns))) nearest = edgeNs;
      }
    }
  }
  return nearest;
}

export type { EventDetails };

const MOST_EVENTS = 100;

/** The first events of a lane in a stretch of time, ends included. */
export function eventsAt(trace: Trace, { lane, startNs, endNs }: Pixel): { total: number; events: EventDetails[] } {
  const stretches = sourcesOfLane(trace, lane).map((source, number) => {
    return { source, number, first: firstAtLeast(source.timeNs, startNs), end: firstAbove(source.timeNs, endNs) };
  });
  return {
    total: stretches.reduce((sum, { first, end }) => sum + end - first, 0),
    events: firstRows(stretches, MOST_EVENTS).map(([source, row]) => describeEvent(trace, source, row)),
  };
}
