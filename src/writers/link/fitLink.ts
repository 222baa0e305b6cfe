/** Chooses what a link leaves out, so that it fits and loses least. */
import { MOST_LINK_CHARACTERS, USUAL_LINK_CHARACTERS } from '../../model/link/envelope';
import { counted, formatCount } from '../../model/quantities';
import type { TimeRange } from '../../model/scope';
import type { Task } from '../../model/task';
import { timeWording } from '../../model/time';
import type { Trace } from '../../model/trace';
import type { Link, LinkChoice, LinkOffer, LinkPart } from './choices';
import { formatResolution } from './coarserTimes';
import { type Digests, type Draft, Drafts, type Plan } from './drafts';
import { typicalSpanNs } from './survey';

/** Fewer no longer show how ranks work together, so time is given up before they are. */
const ENOUGH_RANKS = 8;
/** Times are rounded to no more than about a pixel of the window, and a typical span keeps a few steps. */
const [STEPS_IN_WINDOW, STEPS_IN_SPAN] = [2000, 4];
const WINDOW_SHRINKS_BY = 0.8;

const lengthOf = ({ startNs, endNs }: TimeRange): number => endNs - startNs;

/** 1, 2, 5, 10 and so on. */
function resolutionsUpTo(mostNs: number): number[] {
  const all = [1];
  for (let power = 1; power <= mostNs; power *= 10) all.push(2 * power, 5 * power, 10 * power);
  return all.filter((ns) => ns === 1 || ns <= mostNs);
}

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
      return yield* this.withFinestTimes(best);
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
    const mostNs = (10 * lengthOf(asked.range)) / STEPS_IN_WINDOW;
    const resolutions = resolutionsUpTo(mostNs).filter((ns) => ns > (asked.resolutionNs ?? 0));
    const noun = drafts.trace.rankCount > 0 ? 'rank' : 'lane';
    const words = (parts: LinkPart[]) => new Intl.ListFormat('en-GB').format(parts).replace('sites', 'call sites');
    const offers: LinkOffer[] = [];
    const offer = (kind: LinkOffer['kind'], label: string, { plan: { range, ...reductions }, payload }: Draft) =>
      offers.push({ kind, label, reductions, range, characters: payload.length });
    for (const parts of [...extras.map((part) => [part]), ...(extras.length > 1 ? [extras] : [])]) {
      const draft = offers.length === 0 && (yield* this.attempt(lacking(asked, ...parts)));
      if (draft) offer('extras', `Without ${words(parts)}`, draft);
    }
    // If leaving out the extras is not enough, they go first, or little would be left of what matters more.
    const gone = offers.length === 0 ? extras : [];
    const also = gone.length > 0 ? `, without ${words(gone)}` : '';
    const lean = lacking(asked, ...gone);
    const leanest = this.mildSteps().reduce((plan, step) => step(plan), lean);
    const kinds: [LinkOffer['kind'], (plan: Plan) => Plan[], (plan: Plan) => string][] = [
      [
        'ranks',
        (plan) => this.fewerRanks(plan, 1),
        ({ ranks = 0 }) => `${formatCount(ranks)} of ${counted(drafts.units.length, noun)}`,
      ],
      ['depth', (plan) => this.lessDepth(plan), ({ depth = 0 }) => `${counted(depth, 'level')} of calls`],
      [
        'times',
        (plan) => resolutions.map((resolutionNs) => ({ ...plan, resolutionNs })),
        ({ resolutionNs = 0 }) => `Times rounded to ${formatResolution(this.drafts.trace, resolutionNs)}`,
      ],
      [
        'window',
        (plan) => this.shorterRanges().map((range) => ({ ...plan, range })),
        ({ range }) => `Only the middle ${timeWording(this.drafts.trace).formatDuration(lengthOf(range))}`,
      ],
    ];
    for (const [kind, plansFrom, describe] of kinds) {
      const alone = yield* this.mildest(plansFrom(lean));
      const draft = alone ?? (yield* this.mildest(plansFrom(leanest)));
      if (draft) offer(kind, describe(draft.plan) + (alone ? also : ', with less detail'), draft);
    }
    return offers;
  }

  /** A step rounds times as far as the eye allows, which is often further than the room asks. */
  private *withFinestTimes(draft: Draft): Task<Draft> {
    const resolutions = resolutionsUpTo(draft.plan.resolutionNs ?? 0).filter(
      (ns) => ns > (this.asked.resolutionNs ?? 0),
    );
    return (yield* this.mildest(resolutions.map((resolutionNs) => ({ ...draft.plan, resolutionNs })))) ?? draft;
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
    const hasThreads = drafts.lanesOf(lacking(asked, 'threads')).length < drafts.lanesOf(asked).length;
    const dropping = (part: LinkPart) => (plan: Plan) => lacking(plan, part);
    if (drafts.trace.timeAxis === 'none') return [dropping('detail')];
    const spanNs = typicalSpanNs(drafts.trace, drafts.window, drafts.lanesOf(asked));
    const coarser = (fineness: number) => (plan: Plan) => {
      const mostNs = Math.min(lengthOf(plan.range) / STEPS_IN_WINDOW, spanNs / STEPS_IN_SPAN) / fineness;
      return { ...plan, resolutionNs: Math.max(plan.resolutionNs ?? 0, ...resolutionsUpTo(mostNs)) };
    };
    return [
      ...this.extras().map(dropping),
      coarser(10),
      dropping('detail'),
      coarser(1),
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
  // A fraction of a nanosecond, as converting a clock's ticks leaves one, takes more room than all the rest of a time.
  const rounded = { ...asked, resolutionNs: asked.resolutionNs || 1 };
  const fitter = new Fitter(drafts, rounded, mostCharacters);
  const whole = (yield* fitter.attempt(asked)) ?? (yield* fitter.attempt(rounded));
  const fitting = whole ?? (choice.asAsked ? undefined : yield* fitter.automatic());
  const draft = fitting ?? (yield* drafts.make(rounded, MOST_LINK_CHARACTERS));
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
