/** Ranks on as many nodes, which send to four neighbours each and reduce in every iteration: by default a million messages. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../../src/testing/random';
import { skewedRunFiles } from '../../src/testing/skewedRun';

/** Each clock is off by up to 5 ms, and by up to the drift and the wobble given. */
export function writeSkewedOtf2(
  folder: string,
  driftPpm: number,
  wobbleNs: number,
  ranks = 1024,
  iterations = 245,
): void {
  const random = seededRandom(1);
  const errors = Array.from({ length: ranks }, () => [0, 0, 0].map(() => 2 * random() - 1));
  const clock = (rank: number, ns: number) => {
    const [offset, drift, phase] = errors[rank];
    return ns + 5e6 * offset + (ns * drift * driftPpm) / 1e6 + wobbleNs * Math.sin(ns / 2e7 + Math.PI * phase);
  };
  mkdirSync(join(folder, 'traces'));
  const files = skewedRunFiles({
    seed: 1,
    ranks,
    iterations,
    strides: [1, -1, 32, -32],
    collectives: ['allreduce'],
    clock,
  });
  for (const [path, bytes] of files) writeFileSync(join(folder, path), bytes);
}
