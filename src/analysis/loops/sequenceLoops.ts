/** The loops of one sequence: the best chain first, then those in what it leaves. */
import { fullLaneName } from '../../model/lanes';
import { formatShare } from '../../model/quantities';
import type { TimeRange } from '../../model/scope';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { type Shape, shapeOf } from './body';
import { boundaryTimes } from './boundaries';
import { type Chain, type ChainContext, chainsOf } from './chains';
import type { Found } from './found';
import { type Frame, frameChain, plainIteration } from './framing';
import { chooseChain, joinHalves } from './levels';
import { Likeness } from './likeness';
import { markerBatches, marksOf } from './markers';
import { callRhythms } from './rhythms';
import type { Sequence, Stretch } from './sequence';
import { splitStages } from './stages';
import { ratioOf } from './statistics';
import { isTaskQueue } from './taskQueue';

/** Two of anything are no loop. */
const FEWEST_ITERATIONS = 3;
/**
 * Iterations times the share of the time or the calls that they take. A few repeats turn up by chance in some corner
 * of any long run, but not across most of it.
 */
const LEAST_WEIGHT = 1;
/** Where the mean iteration is longer than the median by more than this, the median says nothing about the time. */
const MOST_MEAN_OVER_MEDIAN = 3;
/**
 * A chain of many marks that is regular for this share of the time settles its level: markers of about its count are
 * not tried. If its body is also too short to hold steps of its own, no costlier marker is.
 */
const SETTLED_SHARE = 0.85;
const MANY_MARKS = 1000;
const SAME_COUNT = 1.1;
const SHORT_BODY = 32;
/** With this many bits, confidence is half of what the share of good pairs allows. */
const HALF_SURE_BITS = 8;

export interface Search {
  trace: Trace;
  flushes: TimeRange[];
  /** Shorter loops are not reported. */
  leastNs: number;
}

function describe(trace: Trace, sequence: Sequence, { chain, body, tops }: Frame): string {
  const nameAt = (call: number) => trace.names[sequence.names[sequence.tokens[call]]].text;
  const typical = plainIteration(tops, body);
  const [top, end] = [tops[typical], tops[typical + 1]];
  const unit = sequence.onlyMpi ? 'MPI calls' : 'spans';
  const what =
    end - top === 1 ? nameAt(top) : `a run of ${end - top} ${unit}, from ${nameAt(top)} to ${nameAt(end - 1)}`;
  const lane = fullLaneName(trace.lanes, sequence.lane);
  return `${lane} repeats ${what}; ${formatShare(chain.goodShare)} of the iterations are like the one before.`;
}

function* describeFrame(trace: Trace, sequence: Sequence, frame: Frame): Task<Found> {
  const { goodShare, jitter, bits } = frame.chain;
  return {
    boundariesNs: yield* boundaryTimes(sequence, frame),
    method: 'sequence',
    confidence: Math.sqrt(goodShare) * (1 - jitter / 2) * Math.max(0, 1 - HALF_SURE_BITS / (2 * Math.max(1, bits))),
    evidence: describe(trace, sequence, frame),
    rhythms: yield* callRhythms(sequence, frame),
  };
}

const hasPeriod = ({ regularNs, periodNs, marks }: Chain): boolean =>
  regularNs <= MOST_MEAN_OVER_MEDIAN * periodNs * (marks.length - 1);

function isWeighty({ tokens, range }: Sequence, { marks, startNs, endNs }: Chain): boolean {
  const timeShare = (endNs - startNs) / (range.endNs - range.startNs);
  const callShare = (marks[marks.length - 1] - marks[0]) / tokens.length;
  return marks.length * Math.max(timeShare, callShare) >= LEAST_WEIGHT;
}

function* chainsIn({ trace, leastNs }: Search, context: ChainContext, stretch: Stretch): Task<Chain[]> {
  const { sequence } = context;
  const enoughNs = SETTLED_SHARE * (sequence.startNs[stretch.to - 1] - sequence.startNs[stretch.from]);
  const chains: Chain[] = [];
  const settled = () => chains.filter(({ regularNs, marks }) => regularNs >= enoughNs && marks.length > MANY_MARKS);
  for (const batch of markerBatches(sequence, stretch)) {
    if (settled().some(({ marks }) => marks[marks.length - 1] - marks[0] <= SHORT_BODY * marks.length)) break;
    for (const marker of yield* batch) {
      if (settled().some(({ marks }) => ratioOf(marks.length, marker.count) < SAME_COUNT)) continue;
      const found = yield* chainsOf(context, marker, yield* marksOf(sequence, stretch, marker), leastNs);
      chains.push(...found.filter((chain) => isWeighty(sequence, chain) && !isTaskQueue(trace, sequence, chain)));
    }
  }
  return chains;
}

function* framesIn(search: Search, context: ChainContext, stretch: Stretch): Task<Frame[]> {
  const { trace, leastNs } = search;
  const { sequence } = context;
  const { startNs } = sequence;
  if (stretch.to <= stretch.from || startNs[stretch.to - 1] - startNs[stretch.from] < leastNs) return [];
  const chains = yield* chainsIn(search, context, stretch);
  if (chains.length === 0) return [];
  const chosen = yield* joinHalves(trace, context, yield* chooseChain(trace, sequence, stretch, chains));
  const stages = yield* splitStages(trace, context, chosen);
  const shapes: Shape[] = [];
  for (const stage of stages)
    if (stage.regularNs >= leastNs && hasPeriod(stage)) shapes.push(yield* shapeOf(sequence, stage));
  const frames: Frame[] = [];
  let { from } = stretch;
  for (const [i, shape] of shapes.entries()) {
    const frame = yield* frameChain(trace, sequence, shape, { from, to: shapes[i + 1]?.marks[0] ?? stretch.to });
    if (frame.tops.length <= FEWEST_ITERATIONS) continue;
    frames.push(...(yield* framesIn(search, context, { from, to: frame.tops[0] })), frame);
    from = frame.tops[frame.tops.length - 1];
  }
  return frames.length === 0 ? [] : [...frames, ...(yield* framesIn(search, context, { from, to: stretch.to }))];
}

export function* sequenceLoops(search: Search, sequence: Sequence): Task<Found[]> {
  if (sequence.tokens.length < FEWEST_ITERATIONS) return [];
  const context = { sequence, likeness: new Likeness(sequence), flushes: search.flushes };
  const loops: Found[] = [];
  for (const frame of yield* framesIn(search, context, { from: 0, to: sequence.tokens.length })) {
    loops.push(yield* describeFrame(search.trace, sequence, frame));
  }
  return loops;
}
