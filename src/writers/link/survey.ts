/** What a window of a trace holds, found by searches alone, so that a link that cannot fit is never built. */
import { spansTouching } from '../../model/cut/spans';
import type { CutWindow } from '../../model/cut/window';
import { isContainer } from '../../model/lanes';
import { pushTo } from '../../model/lists';
import { firstAtLeast } from '../../model/search';
import { NONE, type Trace } from '../../model/trace';
import { isKeptAtAnyDepth } from './lessDepth';

export interface Amounts {
  spans: number;
  messages: number;
  counters: number;
  events: number;
  /** Of the deepest stack. */
  levels: number;
  hasSites: boolean;
}

const MESSAGES_LOOKED_AT = 64;
const SPANS_SAMPLED = 1009;

const between = (times: Float64Array, { startNs, limitNs }: CutWindow): number =>
  firstAtLeast(times, limitNs) - firstAtLeast(times, startNs);

/** With a `depth`, spans must be looked at one by one, so the count stops at `enough`. */
export function amountsIn(trace: Trace, window: CutWindow, lanes: number[], depth?: number, enough = 0): Amounts {
  const sum: Amounts = { spans: 0, messages: 0, counters: 0, events: 0, levels: 0, hasSites: false };
  for (const lane of lanes) {
    const { rows, spans, sent, counters, events } = trace.batches[lane];
    for (const row of rows) {
      const [first, end] = spansTouching(spans, row, window);
      const isStack = trace.tracks[row.track].kind === 'stack';
      if (first < end && isStack) sum.levels = Math.max(sum.levels, row.depth + 1);
      if (depth === undefined || row.depth < depth || !isStack) sum.spans += end - first;
      else {
        for (let span = first; span < end && sum.spans < enough; span++) {
          if (isKeptAtAnyDepth(trace.names[spans.name[span]])) sum.spans++;
        }
      }
    }
    sum.messages += between(sent.sendNs, window);
    for (const { timeNs } of counters) sum.counters += Math.max(1, between(timeNs, window));
    for (const { timeNs, fields } of events) sum.events += between(timeNs, window) * (1 + (fields.length >> 2));
    sum.hasSites ||= spans.site.length > 0;
  }
  return sum;
}

/** The median length of a sample of the window's spans; infinite if it has none. */
export function typicalSpanNs({ batches }: Trace, window: CutWindow, lanes: number[]): number {
  const rows = lanes.flatMap((lane) => {
    const { rows, spans } = batches[lane];
    return rows.map((row) => ({ spans, touching: spansTouching(spans, row, window) }));
  });
  const stride = Math.ceil(rows.reduce((sum, { touching: [first, end] }) => sum + end - first, 1) / SPANS_SAMPLED);
  const lengths: number[] = [];
  let skip = 0;
  for (const { spans, touching } of rows) {
    let span = touching[0] + skip;
    for (; span < touching[1]; span += stride) lengths.push(spans.endNs[span] - spans.startNs[span]);
    skip = span - touching[1];
  }
  const sorted = lengths.filter((ns) => ns > 0).sort((a, b) => a - b);
  return sorted[sorted.length >> 1] ?? Number.POSITIVE_INFINITY;
}

/** Lanes that are not a rank's main thread, but belong to it. */
export const isRankThread = ({ lanes }: Trace, lane: number): boolean =>
  lanes[lane].rank !== NONE && lanes[lane].kind !== 'rank';

/**
 * `lanes` as ranks with their threads, or singly if they have no rank, in the order in which to keep them: `first`,
 * then the CPUs, then those that any of these send to, so that a few lanes still have their messages.
 */
export function keepingOrder(trace: Trace, window: CutWindow, lanes: number[], first: number[]): number[][] {
  const unitOf = (lane: number) => (trace.lanes[lane].rank === NONE ? -1 - lane : trace.lanes[lane].rank);
  const units = new Map<number, number[]>();
  for (const lane of lanes) if (!isContainer(trace.lanes[lane])) pushTo(units, unitOf(lane), lane);
  const activity = (unit: number) => {
    const { spans, events } = amountsIn(trace, window, units.get(unit) ?? []);
    return trace.lanes[-1 - unit].repeats ? -1 : spans + events;
  };
  const all = [...units.keys()];
  const singles = all.filter((unit) => unit < 0).map((unit) => [unit, activity(unit)]);
  const rest = [...all.filter((unit) => unit >= 0), ...singles.sort((a, b) => b[1] - a[1]).map(([unit]) => unit)];
  const cpus = lanes.filter((lane) => trace.lanes[lane].kind === 'cpu');
  const order = [...new Set([...first, ...cpus].map(unitOf))].filter((unit) => units.has(unit));
  const taken = new Set(order);
  const take = (unit: number) => {
    if (units.has(unit) && !taken.has(unit)) order.push(unit);
    taken.add(unit);
  };
  for (let at = 0, next = 0; at < units.size; at++) {
    while (at === order.length) take(rest[next++]);
    for (const lane of units.get(order[at]) ?? []) {
      const { sendNs, peer } = trace.batches[lane].sent;
      const from = firstAtLeast(sendNs, window.startNs);
      for (let row = from; row < from + MESSAGES_LOOKED_AT && sendNs[row] < window.limitNs; row++) {
        if (!trace.lanes[peer[row]].repeats) take(unitOf(peer[row]));
      }
    }
  }
  return order.map((unit) => units.get(unit) ?? []);
}
