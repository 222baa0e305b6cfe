/** Chooses what a link leaves out, so that it fits and loses least. */
import { MOST_LINK_CHARACTERS, USUAL_LINK_CHARACTERS } from '../../model/link/envelope';
import { counted, formatCount } from '../../model/quantities';
import type { TimeRange } from '../../model/scope';
import type { Task } from '../../model/task';
import { formatDuration } from '../../model/time';
import type { Trace } from '../../model/trace';
import type { Link, LinkChoice, LinkOffer, LinkPart } from './choices';
import { type Digests, type Draft, Drafts, type Plan } from './drafts';

/** Fewer no longer show how ranks work together, so time is given up before they are. */
const ENOUGH_RANKS = 8;
/** Steps of time across the window: too fine to see even when zoomed in tenfold, and about a pixel. */
const [FINE_STEPS, COARSE_STEPS] = [20_000, 2000];
const WINDOW_SHRINKS_BY = 0.8;

const lengthOf = ({ startNs, endNs }: TimeRange): number => endNs - startNs;

/** 1, 2, 5, 10 and so on. */
function resolutionsUpTo(mostNs: number): number[] {
  const all = [1];
  for (let power = 1; power <= mostNs; power *= 10) all.push(2 * power, 5 * power, 10 * power);
  return all.filter((ns) => ns === 1 || ns <= mostNs);
}

const coarser = (plan: Plan, steps: number): Plan => ({
  ...plan,
  resolutionNs: Math.max(plan.resolutionNs ?? 0, ...resolutionsUpTo(lengthOf(plan.range) / steps)),
});

const lacking = (plan: Plan, ...parts: LinkPart[]): Plan => ({
  ...plan,
  without: [...new Set([...(plan.without ?? []), ...parts])],
});

/** Descending, from below `count` to `least`: every number up to 16, and above that about eight to a doubling. */
function countsBelow(count: number, least: number): number[] {
  const counts: number[] = [];
  for (let n = least; n < count; n += 2 ** Math.max(0, 28 - Math.clz32(n))) counts.unshift(n);
  return counts;
}

class Fitter {
  private readonly tried = new Map<string, Draft | undefined>();
  private readonly unitCount: number;

  constructor(
    private readonly drafts: Drafts,
    private readonly asked: Plan,
    private readonly mostCharacters: number,
  ) {
    this.unitCount = Math.min(drafts.units.length, asked.ranks ?? drafts.units.length);
  }

  *attempt(plan: Plan): Task<Draft | undefined> {
    const { range, ranks, depth, resolutionNs, without = [] } = plan;
    const key = JSON.stringify([range, ranks, depth, resolutionNs, without.toSorted()]);
    if (!this.tried.has(key)) this.tried.set(key, yield* this.drafts.make(plan, this.mostCharacters));
    return this.tried.get(key);
  }

  /** Each step is kept while the next is tried. Then those that turn out not to be needed are taken back. */
  *automatic(): Task<Draft | undefined> {
    const steps = this.mildSteps();
    const apply = (some: typeof steps, plan = this.asked) => some.reduce((reduced, step) => step(reduced), plan);
    for (let count = 1; count <= steps.length; count++) {
      let taken = steps.slice(0, count);
      let best = yield* this.attempt(apply(taken));
      if (!best) continue;
      for (const step of taken.slice(0, -1).reverse()) {
        const fewer = taken.filter((each) => each !== step);
        const draft = yield* this.attempt(apply(fewer));
        if (draft) [best, taken] = [draft, fewer];
      }
      return best;
    }
    const lean = apply(steps);
    const few = { ...lean, ...(this.unitCount > ENOUGH_RANKS && { ranks: ENOUGH_RANKS }) };
    const shorter = (ranks?: number) =>
      this.shorterRanges().map((range) => apply(steps, { ...this.asked, range, ranks }));
    return (
      (yield* this.mildest(this.fewerRanks(lean, ENOUGH_RANKS))) ??
      (yield* this.mildest(this.lessDepth(few))) ??
      (yield* this.mildest(shorter(few.ranks))) ??
      (yield* this.mildest(this.fewerRanks(few, 1))) ??
      (yield* this.mildest(shorter(1)))
    );
  }

  *offers(): Task<LinkOffer[]> {
    const { asked, drafts } = this;
    const extras = this.extras();
    const lean = lacking(asked, ...extras);
    const coarse = resolutionsUpTo((10 * lengthOf(asked.range)) / COARSE_STEPS)
      .filter((resolutionNs) => resolutionNs > (asked.resolutionNs ?? 0))
      .map((resolutionNs) => ({ ...asked, resolutionNs }));
    const noun = drafts.trace.rankCount > 0 ? 'rank' : 'lane';
    const words = (parts: LinkPart[]) => new Intl.ListFormat('en-GB').format(parts).replace('sites', 'call sites');
    const kinds: [LinkOffer['kind'], Plan[], (plan: Plan) => string][] = [
      [
        'extras',
        extras.map((_, last) => lacking(asked, ...extras.slice(0, last + 1))),
        ({ without = [] }) => `Without ${words(extras.filter((part) => without.includes(part)))}`,
      ],
      [
        'ranks',
        this.fewerRanks(asked, 1),
        ({ ranks = 0 }) => `${formatCount(ranks)} of ${counted(drafts.units.length, noun)}`,
      ],
      ['depth', this.lessDepth(asked), ({ depth = 0 }) => `${counted(depth, 'level')} of calls`],
      ['times', coarse, ({ resolutionNs = 0 }) => `Times rounded to ${formatDuration(resolutionNs)}`],
    ];
    const offers: LinkOffer[] = [];
    for (const [kind, plans, describe] of kinds) {
      let draft = yield* this.mildest(plans);
      let label = draft && describe(draft.plan);
      if (!draft && kind !== 'extras' && extras.length > 0) {
        draft = yield* this.mildest(plans.map((plan) => ({ ...plan, without: lean.without })));
        label = draft && `${describe(draft.plan)}, without ${words(extras)}`;
      }
      // With the extras gone it would fit anyway.
      if (!draft || !label || (offers[0]?.kind === 'extras' && draft.plan.without === lean.without)) continue;
      const { range: _, ...reductions } = draft.plan;
      offers.push({ kind, label, reductions, characters: draft.payload.length });
    }
    return offers;
  }

  /** The first that fits of plans that get ever smaller. */
  private *mildest(plans: Plan[]): Task<Draft | undefined> {
    let best = plans.length > 0 ? yield* this.attempt(plans[plans.length - 1]) : undefined;
    for (let [low, high] = [0, plans.length - 1]; best && low < high; ) {
      const middle = (low + high) >> 1;
      const draft = yield* this.attempt(plans[middle]);
      if (draft) [best, high] = [draft, middle];
      else low = middle + 1;
    }
    return best;
  }

  /** What the window has besides spans and messages. In a trace that has neither, it is no extra. */
  private extras(): LinkPart[] {
    const { spans, counters, events, hasSites } = this.drafts.amounts({ ...this.asked, depth: undefined });
    const has = { counters: counters > 0 && spans + events > 0, events: events > 0 && spans > 0, sites: hasSites };
    return (['counters', 'events', 'sites'] as const).filter(
      (part) => has[part] && !this.asked.without?.includes(part),
    );
  }

  /** Those that keep every rank and call, the least loss first. */
  private mildSteps(): ((plan: Plan) => Plan)[] {
    const { asked, drafts } = this;
    if (drafts.trace.timeAxis === 'none') return [];
    const hasThreads = drafts.lanesOf(lacking(asked, 'threads')).length < drafts.lanesOf(asked).length;
    const dropping = (part: LinkPart) => (plan: Plan) => lacking(plan, part);
    return [
      (plan) => ({ ...plan, resolutionNs: plan.resolutionNs ?? 1 }),
      ...this.extras().map(dropping),
      (plan) => coarser(plan, FINE_STEPS),
      dropping('detail'),
      (plan) => coarser(plan, COARSE_STEPS),
      ...(hasThreads ? [dropping('threads')] : []),
    ];
  }

  private fewerRanks(plan: Plan, least: number): Plan[] {
    return countsBelow(plan.ranks ?? this.unitCount, least).map((ranks) => ({ ...plan, ranks }));
  }

  private lessDepth(plan: Plan): Plan[] {
    const { levels } = this.drafts.amounts({ ...plan, depth: undefined });
    return countsBelow(Math.min(levels, plan.depth ?? levels), 1).map((depth) => ({ ...plan, depth }));
  }

  /** About the middle, where a view has what it is meant to show. */
  private shorterRanges(): TimeRange[] {
    const { range } = this.asked;
    const middleNs = Math.round(range.startNs + lengthOf(range) / 2);
    const ranges: TimeRange[] = [];
    for (let halfNs = (WINDOW_SHRINKS_BY * lengthOf(range)) / 2; halfNs >= 50; halfNs *= WINDOW_SHRINKS_BY) {
      ranges.push({ startNs: middleNs - Math.floor(halfNs), endNs: middleNs + Math.floor(halfNs) });
    }
    return ranges;
  }
}

export function* fitLink(trace: Trace, choice: LinkChoice, digests: Digests): Task<Link> {
  const { lanes, ranks, depth, resolutionNs, without, mostCharacters = USUAL_LINK_CHARACTERS } = choice;
  const drafts = new Drafts(trace, choice, digests);
  const range = { startNs: drafts.window.startNs, endNs: drafts.window.endNs };
  const asked: Plan = { range, lanes, ranks, depth, resolutionNs: resolutionNs && Math.ceil(resolutionNs), without };
  const fitter = new Fitter(drafts, asked, mostCharacters);
  const whole = yield* fitter.attempt(asked);
  const fitting = whole ?? (choice.asAsked ? undefined : yield* fitter.automatic());
  const draft = fitting ?? (yield* drafts.make(asked, MOST_LINK_CHARACTERS));
  const { range: covered, ...reductions } = draft?.plan ?? asked;
  return {
    payload: draft?.payload,
    fits: fitting !== undefined,
    range: covered,
    reductions,
    leftOut: draft?.leftOut ?? [],
    offers: !whole && choice.withOffers ? yield* fitter.offers() : [],
  };
}
