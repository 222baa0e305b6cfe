/** An analysis that several workers can do at once: each maps a share of the lanes, and one merges what they give. */
import { Arena } from '../model/columns';
import type { Task } from '../model/task';
import { COLLECTIVE_SCHEMA, type LaneBatch, MESSAGE_SCHEMA, SPAN_SCHEMA, type Trace } from '../model/trace';

export interface Sharing<Request = unknown, Share = unknown, Result = unknown> {
  /** The lanes whose spans it reads, or `undefined` if this request cannot be shared out. */
  lanes(trace: Trace, request: Request): number[] | undefined;
  /** Whether it reads their events too. */
  withEvents?: boolean;
  /** `trace` has the spans of some of those lanes, and no other record that was not asked for. */
  map(trace: Trace, request: Request): Task<Share>;
  merge(trace: Trace, request: Request, shares: Share[]): Result;
}

/**
 * A share costs the store a copy of the small tables, which takes as long as going through about this many spans. The
 * time in all is least with √(spans / that) shares.
 */
const SHARE_COST_SPANS = 1 << 18;

/** At most `most` traces that each hold a like share of the lanes' spans. */
export function shareOut(
  trace: Trace,
  lanes: number[],
  most: number,
  { costSpans = SHARE_COST_SPANS, withEvents = false } = {},
): Trace[] {
  const sizeOf = (lane: number) => trace.batches[lane].spans.name.length;
  const total = lanes.reduce((sum, lane) => sum + sizeOf(lane), 0);
  const arena = new Arena(false);
  const messages = arena.batch(MESSAGE_SCHEMA, 0);
  const empty: LaneBatch = {
    rows: [],
    spans: { ...arena.batch(SPAN_SCHEMA, 0), site: new Int32Array(0) },
    sent: messages,
    unmatched: messages,
    collectives: arena.batch(COLLECTIVE_SCHEMA, 0),
    counters: [],
    events: [],
  };
  const count = Math.max(1, Math.min(most, Math.floor(Math.sqrt(total / costSpans))));
  const shares = Array.from({ length: count }, () => ({ size: 0, batches: trace.batches.map(() => empty) }));
  for (const lane of lanes.toSorted((a, b) => sizeOf(b) - sizeOf(a))) {
    const share = shares.reduce((a, b) => (b.size < a.size ? b : a));
    const { rows, spans, events } = trace.batches[lane];
    share.batches[lane] = { ...empty, rows, spans, events: withEvents ? events : [] };
    share.size += sizeOf(lane);
  }
  const leftOut = withEvents ? { sites: [] } : { texts: [], eventClasses: [], sites: [] };
  return shares.map(({ batches }) => ({ ...trace, ...leftOut, batches }));
}
