/** The loops of one sequence: the best chain first, then those in what it leaves. */
import { fullLaneName } from '../../model/lanes';
import { formatShare } from '../../model/quantities';
import type { TimeRange } from '../../model/scope';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { type Chain, type ChainContext, chainsOf } from './chains';
import type { Found } from './found';
import { boundaryTimes, type Frame, frameChain } from './framing';
import { chooseChain } from './levels';
import { Likeness } from './likeness';
import { marksOf, proposeMarkers } from './markers';
import { callRhythms } from './rhythms';
import type { Sequence, Stretch } from './sequence';
import { splitStages } from './stages';
import { isTaskQueue } from './taskQueue';

/** Two of anything are no loop. */
const FEWEST_ITERATIONS = 3;
/**
 * Iterations times the share of the time or the calls that they take. A few repeats turn up by chance in some corner
 * of any long run, but not across most of it.
 */
const LEAST_WEIGHT = 1;
/** With this many bits, confidence is half of what the share of good pairs allows. */
const HALF_SURE_BITS = 8;

export interface Search {
  trace: Trace;
  flushes: TimeRange[];
  /** Shorter loops are not reported. */
  leastNs: number;
}

function describe(trace: Trace, sequence: Sequence, { chain, tops }: Frame): string {
  const nameAt = (call: number) => trace.names[sequence.names[sequence.tokens[call]]].text;
  const middle = (tops.length - 1) >> 1;
  const [top, end] = [tops[middle], tops[middle + 1]];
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
    lane: sequence.lane,
  };
}

function isWeighty({ tokens, range }: Sequence, { marks, startNs, endNs }: Chain): boolean {
  const timeShare = (endNs - startNs) / (range.endNs - range.startNs);
  const callShare = (marks[marks.length - 1] - marks[0]) / tokens.length;
  return marks.length * Math.max(timeShare, callShare) >= LEAST_WEIGHT;
}

function* framesIn(search: Search, context: ChainContext, stretch: Stretch): Task<Frame[]> {
  const { trace, leastNs } = search;
  const { sequence } = context;
  const { startNs } = sequence;
  if (stretch.to <= stretch.from || startNs[stretch.to - 1] - startNs[stretch.from] < leastNs) return [];
  const chains: Chain[] = [];
  for (const marker of yield* proposeMarkers(sequence, stretch)) {
    const found = yield* chainsOf(context, marker, yield* marksOf(sequence, stretch, marker), leastNs);
    chains.push(...found.filter((chain) => isWeighty(sequence, chain) && !isTaskQueue(trace, sequence, chain)));
  }
  if (chains.length === 0) return [];
  const stages = yield* splitStages(trace, context, yield* chooseChain(trace, sequence, stretch, chains));
  const frames: Frame[] = [];
  let { from } = stretch;
  for (const [i, stage] of stages.entries()) {
    const frame = yield* frameChain(trace, sequence, stage, { from, to: stages[i + 1]?.marks[0] ?? stretch.to });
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
