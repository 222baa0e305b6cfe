import type { Task } from '../../model/task';
import { differences } from '../iterations/differences';
import type { Difference } from '../iterations/iterationResults';
import { affordableIterations, evenSpread, spansPerIteration } from '../iterations/sampling';
import { isSystemTrace } from '../phases/programLanes';
import type { Inquiry } from './finder';
import type { LoopStudy } from './loopStudy';

/** For each side of a comparison: some tens of milliseconds. */
const SPAN_BUDGET = 3e5;
/** Enough for jitter to average out. */
const MOST_COMPARED = 32;

/**
 * Whether a difference is the program's to answer for. On a system only computation is: a thread that sleeps longer may
 * just have less to do, and slow calls and waits for a CPU have findings of their own. So has a Cell's
 * wait for an SPE.
 */
export function isOwnDoing({ trace }: Inquiry, differences: Difference[]): boolean {
  const categories = differences.map(({ name }) => trace.names[name].category);
  if (trace.cell) return !categories.includes('runnable');
  return !isSystemTrace(trace) || categories[0] === 'compute';
}

/** What the `subject` iterations do that the `reference` ones do not, judged by as many as the budget allows. */
export function explain(
  { trace, lanes }: Inquiry,
  { loop: { boundariesNs } }: LoopStudy,
  subject: Int32Array,
  reference: Int32Array,
): Task<Difference[]> {
  const affordable = affordableIterations(SPAN_BUDGET, spansPerIteration(trace, lanes, boundariesNs), lanes.length);
  const most = Math.max(1, Math.min(MOST_COMPARED, affordable));
  const [some, others] = [subject, reference].map((iterations) => evenSpread(iterations, most));
  return differences(trace, { boundariesNs, lanes, subject: some, reference: others });
}
