import type { Digest } from '../../model/excerpt';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { findStructure } from '../loops/findStructure';
import { gapsBetween } from '../loops/laneSearch';
import type { Phase, Structure, StructureRequest } from '../loops/structure';
import { flushRanges } from '../phases/flushes';
import { unpackLoop } from './loops';
import { unpackRange } from './ranges';

function digestStructure(trace: Trace, digest: Digest): Structure {
  const { durationNs } = trace;
  const loops = digest.loops.map((loop) => unpackLoop(loop, durationNs));
  const flushes = flushRanges(trace, {});
  if (loops.length === 0) return { loops, phases: [], flushes, reason: digest.reason };
  // Rounding must not open a gap where a loop touches another, or an end: that would be a phase that the run lacks.
  const whole = unpackRange(digest.within ?? [0, durationNs], durationNs);
  for (const [i, loop] of loops.entries()) {
    const nextNs = loops[i + 1]?.startNs ?? whole.endNs;
    if (Math.abs(nextNs - loop.endNs) > digest.loops[i].unit / 2 + 1) continue;
    if (nextNs < loop.boundariesNs[loop.iterations - 1]) continue;
    loop.endNs = nextNs;
    loop.boundariesNs[loop.iterations] = nextNs;
  }
  const phases = gapsBetween(loops, whole).map((gap): Phase => {
    return {
      ...gap,
      kind: gap.startNs === whole.startNs ? 'start-up' : gap.endNs === whole.endNs ? 'wind-down' : 'between',
    };
  });
  return { loops, phases, flushes };
}

/** An excerpt answers from its digest, since its records could only tell of a part of the run. */
export function* runStructure(trace: Trace, request: StructureRequest): Task<Structure> {
  return trace.excerpt ? digestStructure(trace, trace.excerpt.digest) : yield* findStructure(trace, request);
}
