import type { MatrixChange, Side } from '../../engine/api';
import type { Outcome } from './outcome';

function sideJson({ stretch, durationNs, messages, bytes, useful, factors, ...side }: Side): object {
  return {
    part: stretch.label,
    startNs: Math.round(stretch.startNs),
    endNs: Math.round(stretch.endNs),
    ranks: side.ranks,
    iterations: side.iterations,
    ...(side.hasTime && {
      periodNs: side.periodNs,
      meanNs: durationNs.mean,
      spreadNs: durationNs.spread,
      runNs: side.runNs,
    }),
    messages: messages.mean,
    bytes: bytes.mean,
    efficiency: factors,
    useful,
  };
}

/** [source, target, messages, bytes] for each pair that differs, as B less A. */
function matrixJson({ source, target, messages, bytes }: MatrixChange): number[][] {
  const entries: number[][] = [];
  for (let pair = 0; pair < source.length; pair++) {
    const differences = [messages, bytes].map(([before, after]) => after[pair] - before[pair]);
    if (differences.some(Boolean)) entries.push([source[pair], target[pair], ...differences]);
  }
  return entries;
}

export function toJson({ runs, comparisons, scaling, limit, warnings }: Outcome): object {
  return {
    runs,
    comparisons: comparisons.map(({ run, before, after, time, names, matrix, findings, notes, verdict }) => ({
      run,
      before: sideJson(before),
      after: sideJson(after),
      time: time && {
        of: time.of,
        beforeNs: time.before,
        afterNs: time.after,
        change: time.after / time.before - 1,
        noiseNs: time.noise,
        isBeyondNoise: time.isBeyondNoise,
      },
      findings,
      profile: Object.fromEntries(
        names.map(({ text, ns, calls }) => [
          text,
          {
            ...(time && { beforeNs: ns.before, afterNs: ns.after, noiseNs: ns.noise, isBeyondNoise: ns.isBeyondNoise }),
            beforeCalls: calls.before,
            afterCalls: calls.after,
          },
        ]),
      ),
      matrix: { ranks: matrix.ranks, entries: matrixJson(matrix) },
      notes,
      passed: verdict?.passed,
    })),
    scaling: scaling ?? null,
    guard: limit === undefined ? undefined : { limit, passed: comparisons.every(({ verdict }) => verdict?.passed) },
    warnings: warnings.map((message) => ({ message })),
  };
}
