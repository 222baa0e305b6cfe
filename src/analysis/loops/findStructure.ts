/** Finds the loops of a run. `docs/loops.md` describes how. */
import { scopeLanes, scopeRanges, type TimeRange, totalNs } from '../../model/scope';
import { isSleeper } from '../../model/sleepers';
import { stage, type Task } from '../../model/task';
import { formatDuration } from '../../model/time';
import type { Trace } from '../../model/trace';
import { flushRanges } from '../phases/flushes';
import { isSystemTrace, pollerTest, programScope } from '../phases/programLanes';
import { closeGaps, hull } from '../phases/ranges';
import { isBelievable } from './believable';
import { endOf, type Found, inOrder, iterationsOf, startOf } from './found';
import { gapsBetween, searchLanes } from './laneSearch';
import { markedLoops, markName } from './marked';
import { chooseRepresentative } from './representative';
import { withoutSilences } from './silences';
import { evenLoop, publishedLoops, signalLoops } from './spectralLoops';
import { medianOf } from './statistics';
import { stepLoops } from './steps';
import type { Loop, Phase, Structure, StructureRequest } from './structure';
import { spansWithin } from './tally';

/** A loop must fill this share of the scope, and an inner loop this share of its iteration. */
const LEAST_SHARE = 0.04;
const LEAST_INNER_SHARE = 0.1;
/** An inner loop is seen in one iteration alone, so a doubtful one is more likely chance than not. */
const LEAST_INNER_CONFIDENCE = 0.3;
/** Each level is another search, and a fourth is too fine to see beside the first. */
const DEEPEST_NEST = 3;
/** Fewer spans than this cannot make a signal repeat convincingly. */
const FEWEST_SPANS = 24;
const FEWEST_BETWEEN_SILENCES = 20;
/** The share of the work that finding the loops is taken to be; the rest is measuring them. */
const FINDING = 0.6;

interface Job {
  trace: Trace;
  request: StructureRequest;
  lanes: number[];
  flushes: TimeRange[];
}

function* eachRange(ranges: TimeRange[], find: (range: TimeRange) => Task<Found[]>): Task<Found[]> {
  const loops: Found[] = [];
  for (const [i, range] of ranges.entries()) {
    loops.push(...(yield* stage(find(range), i / ranges.length, (i + 1) / ranges.length)));
  }
  return loops;
}

function* outermostLoops({ trace, request, lanes, flushes }: Job, ranges: TimeRange[]): Task<Found[]> {
  const { scope, method = 'auto', signal = 'duration', override } = request;
  if (override?.kind === 'period') {
    const followed = yield* signalLoops(trace, scope, override.periodNs);
    if (followed.length > 0) return followed;
    return ranges.flatMap(({ startNs, endNs }) => evenLoop(startNs, endNs, override.periodNs));
  }
  if (override) return yield* eachRange(ranges, (range) => markedLoops(trace, override, range));
  if (method === 'published') return yield* publishedLoops(trace, scope, signal);
  if (method === 'signal') return yield* signalLoops(trace, scope);
  const marked = method === 'auto' ? yield* eachRange(ranges, (range) => stepLoops(trace, lanes, range)) : [];
  if (marked.length > 0) return marked;
  const bySequence = (some: TimeRange[]) => {
    const search = { trace, flushes, leastNs: LEAST_SHARE * totalNs(some) };
    return eachRange(some, (range) => searchLanes(search, lanes, range));
  };
  let loops = yield* stage(bySequence(ranges), 0, 0.7);
  if (loops.length === 0 && isSystemTrace(trace)) {
    const lively = ranges.flatMap((range) => withoutSilences(trace, lanes, range));
    // The short bursts between the sleeps of an idle system are not its loops.
    const isLong = (loop: Found) => iterationsOf(loop) >= FEWEST_BETWEEN_SILENCES;
    if (totalNs(lively) < totalNs(ranges)) loops = (yield* stage(bySequence(lively), 0.7, 0.7)).filter(isLong);
  }
  // Logical time is so even that any calls at all would make a periodic signal.
  if (loops.length > 0 || method === 'sequence' || trace.timeAxis === 'logical') return loops;
  if (spansWithin(trace, lanes, hull(ranges)) < FEWEST_SPANS) return [];
  if (isSystemTrace(trace) && lanes.every(pollerTest(trace, lanes, hull(ranges)))) return [];
  return (yield* stage(signalLoops(trace, scope), 0.7, 1)).filter((loop) => isBelievable(trace, loop, hull(ranges)));
}

function* innerLoops({ trace, lanes, flushes }: Job, outer: Found, iteration: TimeRange): Task<Found[]> {
  if (outer.inner) return outer.inner;
  if (outer.method === 'published') return [];
  if (outer.method === 'signal') return yield* signalLoops(trace, { lanes, ranges: [iteration] });
  const search = { trace, flushes, leastNs: LEAST_INNER_SHARE * (iteration.endNs - iteration.startNs) };
  return yield* searchLanes(search, lanes, iteration);
}

function* describeLoops(job: Job, found: Found[], depth: number): Task<Loop[]> {
  const loops: Loop[] = [];
  for (const [i, loop] of found.entries()) {
    const { boundariesNs, method, confidence, evidence, rhythms } = loop;
    const [from, to] = [i / found.length, (i + 1) / found.length];
    const measuring = chooseRepresentative(job.trace, job.lanes, boundariesNs, job.flushes, loop.part);
    const representative = yield* stage(measuring, from, to);
    const first = { startNs: representative.startNs, endNs: boundariesNs[representative.firstIteration + 1] };
    const candidates = depth < DEEPEST_NEST ? yield* stage(innerLoops(job, loop, first), to, to) : [];
    const inner = inOrder(candidates.filter(({ confidence }) => confidence >= LEAST_INNER_CONFIDENCE));
    const iterations = iterationsOf(loop);
    loops.push({
      startNs: startOf(loop),
      endNs: endOf(loop),
      iterations,
      periodNs: medianOf(0, iterations, (at) => boundariesNs[at + 1] - boundariesNs[at]),
      boundariesNs,
      method,
      confidence,
      evidence,
      rhythms: [...rhythms].sort((a, b) => a - b),
      representative,
      inner: yield* stage(describeLoops(job, inner, depth + 1), to, to),
    });
  }
  return loops;
}

function phasesAround(loops: Found[], whole: TimeRange): Phase[] {
  return gapsBetween(loops, whole).map((gap) => {
    const kind = gap.startNs === whole.startNs ? 'start-up' : gap.endNs === whole.endNs ? 'wind-down' : 'between';
    return { ...gap, kind };
  });
}

function whyNone(trace: Trace, { scope, method = 'auto', override }: StructureRequest): string {
  if (override?.kind === 'period')
    return `A period of ${formatDuration(override.periodNs)} does not suit the scope's length.`;
  if (override) return `${markName(trace, override)} does not occur twice on that lane in the scope.`;
  if (trace.batches.every(({ rows }) => rows.length === 0)) {
    return 'The trace has no calls or states, and loops are not looked for in events or counters.';
  }
  if (scope.lanes?.length === 0) return 'No thread of a program has calls or states to look in.';
  return {
    auto: 'Neither the order of calls nor the pattern of computation repeats with a steady period.',
    sequence: 'No run of calls repeats with a steady period on the lanes that were tried.',
    signal: 'The pattern of computation does not repeat.',
    published: 'No region has a convincing peak in its autocorrelation.',
  }[method];
}

/** `knownFlushes` are for a trace that lacks some of the lanes that flush. */
export function* findStructure(trace: Trace, asked: StructureRequest, knownFlushes?: TimeRange[]): Task<Structure> {
  const request = { ...asked, scope: programScope(trace, asked.scope) };
  const ranges = closeGaps(scopeRanges(trace, request.scope), 0);
  if (ranges.length === 0) return { loops: [], phases: [], flushes: [], reason: 'The scope holds no time.' };
  const flushes = knownFlushes ?? flushRanges(trace, request.scope);
  const lanes = scopeLanes(trace, request.scope).filter((lane) => !isSleeper(trace, lane));
  const job: Job = { trace, request, lanes, flushes };
  const found = inOrder(yield* stage(outermostLoops(job, ranges), 0, FINDING));
  if (found.length === 0) return { loops: [], phases: [], flushes, reason: whyNone(trace, request) };
  const loops = yield* stage(describeLoops(job, found, 1), FINDING, 1);
  return { loops, phases: phasesAround(found, hull(ranges)), flushes };
}
