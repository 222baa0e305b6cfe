import type { NumberedChunk } from './census';
import { KIND_BITS, KIND_MASK, type Records, SAMPLE } from './chunk';

const MOST_GAPS = 100_000;
/** For a trace with one sample a CPU. It is perf's default of 4,000 a second. */
const USUAL_PERIOD_NS = 250_000;

/** The median time between two samples of a CPU, or of a thread where the CPU is not recorded, as the trace begins. */
export function samplePeriodNs(chunks: NumberedChunk[], excerpts: Records[][]): number {
  const gaps: number[] = [];
  const lastNs = new Map<number, number>();
  const pieces = excerpts.flatMap((own, chunk) => own.map((records) => ({ ...records, ...chunks[chunk] })));
  for (const { timeNs, head, actor, subjects } of pieces) {
    for (let row = 0; row < head.length && gaps.length < MOST_GAPS; row++) {
      if ((head[row] & KIND_MASK) !== SAMPLE) continue;
      const subject = head[row] === SAMPLE ? actor[row] : (head[row] >> KIND_BITS) - 1;
      if (subject < 0) continue;
      const gapNs = timeNs[row] - (lastNs.get(subjects[subject]) ?? Number.NaN);
      if (gapNs > 0) gaps.push(gapNs);
      lastNs.set(subjects[subject], timeNs[row]);
    }
  }
  return gaps.sort((a, b) => a - b)[gaps.length >> 1] ?? USUAL_PERIOD_NS;
}
