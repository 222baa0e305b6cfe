/** For tests: the findings of a generated run, given its true loop. */
import type { Scope } from '../../model/scope';
import { runToEnd } from '../../model/task';
import { median } from '../iterations/robust';
import { generateRun, type Run, type RunPlan } from '../iterations/testRuns';
import type { Structure } from '../loops/structure';
import type { Finding } from './finding';
import { findings } from './findings';

export function trueStructure(boundariesNs: Float64Array, rhythms: number[] = []): Structure {
  const iterations = boundariesNs.length - 1;
  const representative = {
    startNs: boundariesNs[1],
    endNs: boundariesNs[3],
    firstIteration: 1,
    iterations: 2,
    durationError: -0.011,
    shares: [{ category: 'compute', part: 0.9, loop: 0.905 } as const],
    spans: 0,
    shareOfSpans: 2 / iterations,
  };
  const periodNs = median(boundariesNs.subarray(1).map((ns, i) => ns - boundariesNs[i]));
  const extent = { startNs: boundariesNs[0], endNs: boundariesNs[iterations], iterations, periodNs, boundariesNs };
  const loop = { ...extent, method: 'user' as const, confidence: 1, evidence: '', rhythms, representative, inner: [] };
  return { loops: [loop], phases: [], flushes: [] };
}

export const findingsOfRun = ({ trace, boundariesNs }: Run, scope: Scope = {}): Finding[] =>
  runToEnd(findings(trace, { scope, structure: trueStructure(boundariesNs) }));

/** All but the loop itself. */
export const faultsOf = (plan: RunPlan): Finding[] =>
  findingsOfRun(generateRun(plan)).filter(({ id }) => id !== 'loop');

/** The share of the run that is saved by making some changes to its plan. */
export const trueSaving = (plan: RunPlan, cure: RunPlan): number =>
  1 - generateRun({ ...plan, ...cure }).trace.durationNs / generateRun(plan).trace.durationNs;
