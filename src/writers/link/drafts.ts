/** Builds the link for one set of reductions. */
import { describeLeftOut, lacking } from '../../model/cut/excerpt/leftOut';
import { excerptOf, excerptWindow } from '../../model/cut/excerptOf';
import type { CutWindow } from '../../model/cut/window';
import type { Digest, Lack } from '../../model/excerpt';
import { LANES_LEFT_OUT } from '../../model/excerptLimits';
import { counted } from '../../model/quantities';
import type { TimeRange } from '../../model/scope';
import type { Task } from '../../model/task';
import { timeWording } from '../../model/time';
import type { Trace } from '../../model/trace';
import type { LinkChoice, LinkPart, Reductions } from './choices';
import { coarserTimes, formatResolution, hasFinerTimes, timesNamedIn } from './coarserTimes';
import { fewerTotals, pairsAmong, roughTotals, withWarning } from './fewerTotals';
import { lessDepth } from './lessDepth';
import { prune } from './prune';
import { type Amounts, amountsIn, isRankThread, keepingOrder } from './survey';
import { writeLink } from './writeLink';

/** A writer cannot make a digest, since that takes analyses. */
export interface Digests {
  of(range: TimeRange, isBrief: boolean): Task<Digest>;
  /** Those that findings are about, the most costly first. */
  lanes: number[];
}

export interface Plan extends Reductions {
  range: TimeRange;
}

export interface Draft {
  plan: Plan;
  payload: string;
  leftOut: string[];
}

/** Measured times take 10 to 30 bits a span. Only a simulated run, which may take none, is misjudged by this. */
const MOST_RECORDS_PER_CHARACTER = 3;
const MOST_RECORDS = 150_000;

const NO_SITES = new Int32Array(0);

export class Drafts {
  readonly window: CutWindow;
  /** As `keepingOrder` gives them. */
  readonly units: number[][];

  constructor(
    readonly trace: Trace,
    private readonly choice: LinkChoice,
    private readonly digests: Digests,
  ) {
    this.window = excerptWindow(trace, choice.range);
    const lanes = choice.lanes ?? [...trace.lanes.keys()];
    this.units = keepingOrder(trace, this.window, lanes, [...(choice.focus ?? []), ...digests.lanes]);
  }

  lanesOf({ ranks, without }: Reductions): number[] {
    const lanes = this.units.slice(0, ranks).flat();
    return without?.includes('threads') ? lanes.filter((lane) => !isRankThread(this.trace, lane)) : lanes;
  }

  amounts(plan: Plan, enough?: number): Amounts {
    return amountsIn(this.trace, excerptWindow(this.trace, plan.range), this.lanesOf(plan), plan.depth, enough);
  }

  /** Nothing if it would be longer than `mostCharacters`. */
  *make(plan: Plan, mostCharacters: number): Task<Draft | undefined> {
    const most = Math.min(MOST_RECORDS, MOST_RECORDS_PER_CHARACTER * mostCharacters);
    const part = this.trace.timeAxis === 'none' ? this.totals(plan, most) : yield* this.excerpt(plan, most);
    yield 0;
    const payload = part && (yield* writeLink({ ...part.trace, view: this.choice.view }, mostCharacters, part.oddNs));
    return part && payload ? { plan, payload, leftOut: part.leftOut } : undefined;
  }

  private totals(plan: Plan, most: number) {
    const lanes = new Set(this.lanesOf(plan));
    const pairs = pairsAmong(this.trace, [...lanes], most + 1);
    if (pairs.flat().length > most) return undefined;
    let { trace } = this;
    const leftOut: string[] = [];
    const lose = (smaller: Trace, code: string, lost: string) => {
      trace = withWarning(smaller, code, lost);
      leftOut.push(lost);
    };
    if (pairs.some(({ length }, at) => length < (trace.totals?.[at].source.length ?? 0))) {
      // A lane of totals has no times, and would be taken to have had nothing to leave out.
      const timed = { ...trace, lanes: trace.lanes.map((lane) => ({ ...lane, firstNs: 0 })) };
      const ranks = describeLeftOut(timed, (lane) => lanes.has(lane)).join(' and ');
      lose(fewerTotals(trace, pairs), LANES_LEFT_OUT, `the traffic of ${ranks}`);
    }
    if (plan.without?.includes('detail'))
      lose(roughTotals(trace), 'rounded', 'exact counts and bytes, which are rounded by up to 3%');
    return { trace, leftOut, oddNs: [] };
  }

  private *excerpt(plan: Plan, most: number) {
    const lacks = (part: LinkPart) => plan.without?.includes(part) ?? false;
    const { spans, messages, counters, events, levels, hasSites } = this.amounts(plan, most + 1);
    const records = spans + (lacks('counters') ? 0 : counters) + (lacks('events') ? 0 : events);
    // A message whose other end is left out takes little room.
    if (Math.max(records, messages) > most) return undefined;

    const batches = this.trace.batches.map((batch) => ({
      ...batch,
      ...(lacks('sites') && { spans: { ...batch.spans, site: NO_SITES } }),
      ...(lacks('counters') && { counters: [] }),
      ...(lacks('events') && { events: [] }),
    }));
    const digest = yield* this.digests.of(plan.range, lacks('detail'));
    const lanes = this.lanesOf(plan);
    const isAll = lanes.length === this.units.flat().length && !this.choice.lanes;
    let trace = yield* excerptOf({ ...this.trace, batches }, { ...plan, lanes: isAll ? undefined : lanes }, digest);
    const { startNs, endNs } = excerptWindow(this.trace, plan.range);
    const lost = [
      lacks('counters') && counters > 0 && 'counters',
      lacks('events') && events > 0 && 'events',
      lacks('sites') && hasSites && 'call sites',
      lacks('detail') && "some detail of the run's overview, loops and findings",
    ].filter((phrase) => phrase !== false);
    const lacked: Lack[] = lacks('events') && events > 0 ? ['events'] : [];
    const [ownNs, askedNs] = [endNs - startNs, this.window.endNs - this.window.startNs];
    const { formatDuration } = timeWording(this.trace);
    if (ownNs < askedNs)
      lost.push(`all but the middle ${formatDuration(ownNs)} of the ${formatDuration(askedNs)} chosen`);

    if (plan.depth !== undefined && plan.depth < levels) {
      trace = lessDepth(trace, plan.depth);
      lost.push(`functions below ${counted(plan.depth, 'level')} of calls`);
      lacked.push('depth');
    }
    const oddNs = [0, startNs, endNs, trace.durationNs, ...timesNamedIn(this.choice.view, trace)];
    const { resolutionNs } = plan;
    if (resolutionNs && hasFinerTimes(trace, resolutionNs, oddNs)) {
      trace = coarserTimes(trace, resolutionNs, oddNs);
      lost.push(
        resolutionNs === 1
          ? 'fractions of a nanosecond'
          : `times finer than ${formatResolution(this.trace, resolutionNs)}`,
      );
      if (resolutionNs > 1) lacked.push('times');
    }
    const excerpt = lacking({ leftOut: [], ...trace.excerpt, startNs, endNs, digest }, lost, lacked);
    return { trace: prune({ ...trace, excerpt }), leftOut: excerpt.leftOut, oddNs };
  }
}
