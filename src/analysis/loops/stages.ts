/** Splits a chain where one loop ends and another with the same calls begins. */
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { type Chain, type ChainContext, measureChain } from './chains';
import { SIMILAR } from './likeness';
import type { Sequence } from './sequence';
import { inSlices } from './slices';
import { jitterOf, medianOf, ratioOf } from './statistics';

/** A stage has at least this many segments, or this many if nothing but its period sets it apart. */
const SHORTEST_STAGE = 4;
const SHORTEST_SILENT_STAGE = 10;
/**
 * The change of period that starts a stage: after a set-up, after a long break with rare calls, and with neither.
 * A busy machine changes the period too, so the less the calls show, the more it takes.
 */
const STEP_AFTER_SET_UP = 1.2;
const STEP_AT_BREAK = 1.45;
const SILENT_STEP = 1.65;
/** A set-up makes calls that are made nowhere else, is no output, and takes this many periods. */
const SHORTEST_SET_UP = 2.5;
/** A set-up of this many periods starts a stage even if the period stays the same. */
const LONG_SET_UP = 10;
/** Periods are compared over this many segments on each side. */
const WINDOW = 24;
/** A step must be this many times the error of the medians that show it. */
const STEP_ERRORS = 4;
/** Drift goes on within both windows. If it explains more than this share of a change, that is no step. */
const MOST_DRIFT = 0.6;
/** Steps are first looked for among this many medians. */
const BLOCKS = 128;
const BLOCK_SAMPLE = 15;
/** More breaks with rare calls than this are part of the loop's routine. */
const MOST_BREAKS = 32;

type Durations = (segment: number) => number;

/** Whether the period changes by `step` between the segments before `end` and those from `start` on, near and far. */
function isStep(duration: Durations, from: number, end: number, start: number, to: number, step: number): boolean {
  const [nearFrom, nearTo] = [Math.max(from, end - WINDOW), Math.min(to, start + WINDOW)];
  const near = ratioOf(medianOf(nearFrom, end, duration), medianOf(start, nearTo, duration));
  const far = ratioOf(medianOf(from, end, duration), medianOf(start, to, duration));
  const jitter = Math.max(jitterOf(nearFrom, end, duration), jitterOf(start, nearTo, duration));
  const error = jitter * Math.sqrt(1 / (end - nearFrom) + 1 / (nearTo - start));
  const rise = (a: number, b: number, c: number, d: number) =>
    Math.log((1 + medianOf(c, d, duration)) / (1 + medianOf(a, b, duration)));
  const [middleBefore, middleAfter] = [(nearFrom + end) >> 1, (start + nearTo) >> 1];
  const drift = rise(nearFrom, middleBefore, middleBefore, end) + rise(start, middleAfter, middleAfter, nearTo);
  const isDrift = drift / rise(nearFrom, end, start, nearTo) > MOST_DRIFT;
  return Math.min(near, far) >= step && Math.log(near) >= STEP_ERRORS * error && !isDrift;
}

/** Where the values before differ most from those after. */
function likeliestStep(values: number[]): number {
  const total = values.reduce((sum, value) => sum + value, 0);
  let [best, bestGain, sum] = [0, 0, 0];
  for (let i = 1; i < values.length; i++) {
    sum += values[i - 1];
    const gain = (sum - (total * i) / values.length) ** 2 / (i * (values.length - i));
    if (gain > bestGain) [best, bestGain] = [i, gain];
  }
  return best;
}

/** The segments that start a stage by their durations alone. */
function silentSteps(duration: Durations, from: number, to: number): number[] {
  if (to - from < 2 * SHORTEST_SILENT_STAGE) return [];
  let [low, high] = [from, to];
  let at = from;
  for (let width = Number.POSITIVE_INFINITY; width > 1; ) {
    width = Math.ceil((high - low) / BLOCKS);
    const level = (_: unknown, block: number) => {
      const first = low + block * width;
      return Math.log(1 + medianOf(Math.max(from, first - 1), Math.min(to, first + width + 1), duration, BLOCK_SAMPLE));
    };
    at = low + width * likeliestStep(Array.from({ length: Math.ceil((high - low) / width) }, level));
    [low, high] = [Math.max(from, at - 4 * width), Math.min(to, at + 4 * width)];
  }
  if (Math.min(at - from, to - at) < SHORTEST_SILENT_STAGE || !isStep(duration, from, at, at, to, SILENT_STEP))
    return [];
  return [...silentSteps(duration, from, at), at, ...silentSteps(duration, at, to)];
}

interface Break {
  /** The segments that are like neither neighbour. */
  from: number;
  to: number;
  /** It makes a call that is made nowhere else in the chain. */
  isUnique: boolean;
}

/** The breaks of a chain that make calls which its regular segments do not. */
function* rareBreaks({ tokens, names }: Sequence, { marks, verdicts, goodShare }: Chain): Task<Break[]> {
  if (goodShare === 1) return [];
  const segmentsWith = new Int32Array(names.length);
  const lastSeen = new Int32Array(names.length).fill(-1);
  const breaks: Break[] = [];
  let segment = 0;
  yield* inSlices(marks[0], marks[marks.length - 1], (first, end) => {
    let at = segment;
    for (let call = first; call < end; call++) {
      if (call === marks[at + 1]) at++;
      if (lastSeen[tokens[call]] !== at) segmentsWith[tokens[call]]++;
      lastSeen[tokens[call]] = at;
    }
    segment = at;
  });
  if (!segmentsWith.some((count) => count === 1 || count === 2)) return [];
  for (let i = 1; i < verdicts.length && breaks.length < MOST_BREAKS; i++) {
    if (verdicts[i - 1] >= SIMILAR || verdicts[i] >= SIMILAR) continue;
    const from = i;
    while (i < verdicts.length && verdicts[i] < SIMILAR) i++;
    let rarest = Number.POSITIVE_INFINITY;
    for (let call = marks[from]; call < marks[i]; call++) rarest = Math.min(rarest, segmentsWith[tokens[call]]);
    if (rarest <= 2) breaks.push({ from, to: i, isUnique: rarest === 1 });
  }
  return breaks;
}

/** Whether some calls write or gather results, as a checkpoint does. */
export function isOutput(trace: Trace, { tokens, names }: Sequence, from: number, to: number): boolean {
  const seen = new Uint8Array(names.length);
  for (let call = from; call < to; call++) seen[tokens[call]] = 1;
  return names.some((name, token) => {
    const { text, category } = trace.names[name];
    return seen[token] === 1 && (category === 'io' || /^p?mpi_i?gatherv?_*$/i.test(text));
  });
}

export function* splitStages(trace: Trace, context: ChainContext, chain: Chain): Task<Chain[]> {
  const { sequence } = context;
  const { marks, verdicts } = chain;
  const segments = marks.length - 1;
  // The computation before a mark belongs to its iteration, which matters where the period changes.
  const markNs = (i: number) =>
    sequence.onlyMpi && marks[i] > 0 ? sequence.endNs[marks[i] - 1] : sequence.startNs[marks[i]];
  const duration = (i: number) => markNs(i + 1) - markNs(i);
  const breaks = yield* rareBreaks(sequence, chain);
  const edges = [0];
  breaks.forEach(({ from, to, isUnique }, i) => {
    const [start, end] = [
      edges[edges.length - 1],
      breaks.find((next, j) => j > i && next.from - to >= SHORTEST_STAGE)?.from ?? segments,
    ];
    if (Math.min(from - start, end - to) < SHORTEST_STAGE) return;
    const periods = (sequence.startNs[marks[to]] - sequence.startNs[marks[from]]) / chain.periodNs;
    const isSetUp = isUnique && periods >= SHORTEST_SET_UP && !isOutput(trace, sequence, marks[from], marks[to]);
    const step = isSetUp ? STEP_AFTER_SET_UP : periods >= SHORTEST_SET_UP ? STEP_AT_BREAK : SILENT_STEP;
    if ((isSetUp && periods >= LONG_SET_UP) || isStep(duration, start, from, to, end, step)) edges.push(from, to);
  });
  edges.push(segments);
  const stages: Chain[] = [];
  for (let i = 0; i < edges.length; i += 2) {
    const cuts = [edges[i], ...silentSteps(duration, edges[i], edges[i + 1]), edges[i + 1]];
    if (edges.length === 2 && cuts.length === 2) return [chain];
    for (let j = 1; j < cuts.length; j++) {
      const pairs = { from: cuts[j - 1], to: cuts[j] - 1 };
      while (pairs.from < pairs.to && verdicts[pairs.from] < SIMILAR) pairs.from++;
      while (pairs.from < pairs.to && verdicts[pairs.to - 1] < SIMILAR) pairs.to--;
      if (pairs.from < pairs.to) stages.push(yield* measureChain(context, chain, pairs));
    }
  }
  return stages;
}
