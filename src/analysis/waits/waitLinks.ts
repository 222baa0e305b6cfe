/** Ties each wait to what its cause did since the two lanes were last in step, as Scalasca's delay analysis does. */
import { discard } from '../../model/columns';
import { firstAbove, stableOrder } from '../../model/search';
import { stage, type Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { oncePerTrace } from './oncePerTrace';
import { timeOfRows, type WaitTable, waitTable } from './waitTable';

export const WAITS_PER_SLICE = 1 << 15;
/** How many waits, or collectives, are searched for the last step. An earlier one only makes the comparison longer. */
const MOST_LOOKED_BACK = 64;

/** By the wait's row, but for `order`. */
export interface WaitLinks {
  /** The rows by their ends. A wait comes after all that it is passed on from, so following links always ends. */
  order: Int32Array;
  /** When the two lanes were last in step: one waited for the other, or both for a collective. */
  sinceNs: Float64Array;
  /** The cause's own waits since then are rows `from` to `to` (exclusive). */
  from: Int32Array;
  to: Int32Array;
  /** The part of the wait that is there because the cause waited more than the waiter did. */
  passed: Float64Array;
}

class Linker {
  readonly links: WaitLinks;
  private linked = 0;
  /** By lane: its first wait that is not linked, and its first step after the last that is. */
  private readonly nextRow: Int32Array;
  private readonly nextStep: Int32Array;
  private readonly isBegun: Uint8Array;
  private readonly begun: number[] = [];
  private readonly members: (Set<number> | undefined)[] = [];

  constructor(
    private readonly trace: Trace,
    private readonly table: WaitTable,
  ) {
    const [wholes, reals] = [() => new Int32Array(table.count), () => new Float64Array(table.count)];
    this.links = { order: wholes(), sinceNs: reals(), from: wholes(), to: wholes(), passed: reals() };
    this.nextRow = table.first.slice();
    this.nextStep = new Int32Array(trace.lanes.length);
    this.isBegun = new Uint8Array(table.count);
  }

  /** On a network that takes no time a chain of waits ends at one instant, and is linked from its root. */
  visit(start: number): void {
    const { first, causeLane, endNs } = this.table;
    const { begun, isBegun, nextRow } = this;
    for (let row = start; isBegun[row] === 0; ) {
      isBegun[row] = 1;
      begun.push(row);
      const next = nextRow[causeLane[row]];
      if (next < first[causeLane[row] + 1] && endNs[next] === endNs[row]) row = next;
    }
    while (begun.length > 0) this.link(begun.pop() as number);
  }

  private link(row: number): void {
    const { table, links } = this;
    const { first, startNs, endNs } = table;
    const lane = table.lane[row];
    const cause = table.causeLane[row];
    const to = this.nextRow[cause];
    // An excerpt does not know what the two did before its start.
    let sinceNs = Math.max(this.lastStepNs(lane, cause, startNs[row]), this.trace.excerpt?.startNs ?? 0);
    sinceNs = this.lastWaitNs(lane, row, cause, sinceNs);
    sinceNs = Math.min(startNs[row], this.lastWaitNs(cause, to, lane, sinceNs));
    const from = this.firstSince(first[cause], to, sinceNs);
    const moreNs = timeOfRows(table, from, to) - timeOfRows(table, this.firstSince(first[lane], row, sinceNs), row);
    links.order[this.linked++] = row;
    links.sinceNs[row] = sinceNs;
    links.from[row] = from;
    links.to[row] = to;
    links.passed[row] = Math.max(0, Math.min(1, moreNs / (endNs[row] - startNs[row])));
    this.nextRow[lane] = row + 1;
  }

  /** It is nearly always among the last few. */
  private firstSince(first: number, end: number, sinceNs: number): number {
    const { endNs } = this.table;
    const near = end - 16;
    return firstAbove(endNs, sinceNs, near > first && endNs[near] <= sinceNs ? near : first, end);
  }

  /** The end of the lane's last wait for `other` before row `end`, if that is after `sinceNs`. */
  private lastWaitNs(lane: number, end: number, other: number, sinceNs: number): number {
    const { first, endNs, causeLane } = this.table;
    const last = Math.max(first[lane], end - MOST_LOOKED_BACK);
    for (let row = end - 1; row >= last && endNs[row] > sinceNs; row--) if (causeLane[row] === other) return endNs[row];
    return sinceNs;
  }

  private lastStepNs(lane: number, other: number, byNs: number): number {
    const { ns, communicator } = this.table.steps[lane];
    let end = this.nextStep[lane];
    while (end < ns.length && ns[end] <= byNs) end++;
    this.nextStep[lane] = end;
    for (let step = end - 1; step >= 0 && step >= end - MOST_LOOKED_BACK; step--) {
      if (this.isMember(communicator[step], other)) return ns[step];
    }
    return 0;
  }

  private isMember(communicator: number, lane: number): boolean {
    const { communicators, rankCount, lanes } = this.trace;
    if (communicator === NONE || communicators[communicator].ranks.length === rankCount) return true;
    this.members[communicator] ??= new Set(communicators[communicator].ranks);
    return this.members[communicator].has(lanes[lane].rank);
  }
}

export const waitLinks = oncePerTrace(function* (trace): Task<WaitLinks> {
  const table = yield* stage(waitTable(trace), 0, 0.6);
  const byEnd = stableOrder(table.endNs.subarray(0, table.count));
  const linker = new Linker(trace, table);
  const visit = (from: number, to: number) => {
    for (let i = from; i < to; i++) linker.visit(byEnd[i]);
  };
  for (let i = 0; i < byEnd.length; i += WAITS_PER_SLICE) {
    yield 0.7 + (0.3 * i) / byEnd.length;
    visit(i, Math.min(byEnd.length, i + WAITS_PER_SLICE));
  }
  discard(byEnd);
  return linker.links;
});
