import { scopeRanges } from '../../model/scope';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import type { Phases, PhasesRequest } from './phaseResult';
import { programScope } from './programLanes';
import { publishedMethod } from './publishedLoops';
import { hull } from './ranges';
import { scalogram } from './scalogram';
import { busiestRow } from './traceSignals';

const SIGNAL_POINTS = 4096;

/** The published method with the data of all its plots. Only a scope that holds no time has no region. */
export function* phases(trace: Trace, asked: PhasesRequest): Task<Phases> {
  const request = { ...asked, scope: programScope(trace, asked.scope) };
  const range = hull(scopeRanges(trace, request.scope));
  const found = yield* stage(publishedMethod(trace, request), 0, 0.9);
  if (!found) {
    return {
      signal: { ...range, values: new Float32Array() },
      perturbed: [],
      wavelet: { ...range, values: new Float32Array(), threshold: 0 },
      scalogram: { ...range, periodsNs: new Float64Array(), columns: 0, power: new Float32Array() },
      regions: [],
    };
  }
  const { signal } = found;
  return {
    ...found,
    signal: { ...range, values: Float32Array.from(signal.isZero ? [] : signal.sample(range, SIGNAL_POINTS)) },
    scalogram: yield* stage(scalogram(signal, busiestRow(trace, request.scope)), 0.9, 1),
  };
}
