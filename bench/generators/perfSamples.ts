/** What `perf script` prints of a sampled program: 16 threads, with stacks up to eight deep. */
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../../src/testing/random';

const THREADS = 16;
const PERIOD_US = 250;
const SAMPLES_PER_WRITE = 10_000;

export function writePerfSamples(folder: string, samples: number): void {
  const random = seededRandom(1);
  const frame = (depth: number) => {
    const callee = Math.floor(3 * random() ** 3);
    const address = (0x401000 + 0x1000 * depth + 0x100 * callee).toString(16).padStart(16);
    return `\t${address} level${depth}_case${callee}+0x${Math.floor(64 * random()).toString(16)} (/opt/solver)\n`;
  };
  const sample = (index: number) => {
    const [thread, seconds] = [index % THREADS, 900 + (PERIOD_US * Math.floor(index / THREADS)) / 1e6];
    const stack = Array.from({ length: 3 + Math.floor(6 * random()) }, (_, depth) => frame(depth)).reverse();
    const head = `solver 70/${70 + thread} [${String(thread).padStart(3, '0')}] ${seconds.toFixed(6)}:`;
    return `${head}     250000 cycles:ppp: \n${stack.join('')}\n`;
  };
  for (let first = 0; first < samples; first += SAMPLES_PER_WRITE) {
    const texts = Array.from({ length: Math.min(SAMPLES_PER_WRITE, samples - first) }, (_, i) => sample(first + i));
    appendFileSync(join(folder, 'perf.txt'), texts.join(''));
  }
}
