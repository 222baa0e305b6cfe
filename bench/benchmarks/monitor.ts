/** What the monitoring library adds to a small message. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { built, MONITOR, mpirun, PRELOAD, run } from '../../monitor/test/mpirun';
import { median } from '../../src/analysis/iterations/robust';
import type { Measurement, Result } from '../measurement';
import { inScratch } from '../scratch';

const RUNS = 5;
const PAIRS_OF_BURSTS = 1000;
const MOST_OVERHEAD = 0.05;

type Threads = 'single' | 'multiple';

/** For each pair of bursts, the nanoseconds a message took through the library and past it. */
function pingPong(threads: Threads): number[][] {
  return inScratch((folder) => {
    const program = [built('bench/pingpong'), threads, String(PAIRS_OF_BURSTS)];
    const { stdout } = mpirun(2, ['--bind-to', 'core', ...PRELOAD, ...program], folder);
    if (!/^E\t0\t1\t[1-9]/m.test(readFileSync(join(folder, 'strobe-monitor.prof'), 'utf8'))) {
      throw new Error('The library counted no message.');
    }
    const lines = stdout.trim().split('\n');
    return lines.map((line) => line.split(' ').map(Number));
  });
}

function overhead(threads: Threads, what: string): Result {
  const goal = `≤ ${100 * MOST_OVERHEAD} % more`;
  if (!which.sync('mpicc', { nothrow: true })) {
    return { what, strobe: "mpicc is missing: install Debian's package libopenmpi-dev", goal };
  }
  run(['make', '-C', MONITOR, 'all', 'build/bench/pingpong']);
  const pairs = Array.from({ length: RUNS }, () => pingPong(threads)).flat();
  const [monitored, bare] = [0, 1].map((column) => median(pairs.map((pair) => pair[column])));
  // Latency differs from run to run by far more than the library adds, so only neighbouring bursts are compared.
  const extra = median(pairs.map(([through, past]) => through / past)) - 1;
  return {
    what,
    strobe: `${monitored.toFixed(0)} ns (${extra < 0 ? '' : '+'}${(100 * extra).toFixed(1)} %)`,
    peer: `without the library: ${bare.toFixed(0)} ns`,
    goal,
    // So few means that the ranks had to wait for their cores.
    met: pairs.length < PAIRS_OF_BURSTS ? undefined : extra <= MOST_OVERHEAD,
  };
}

export const monitor: Measurement[] = [
  { name: 'monitor/single', run: () => [overhead('single', 'Monitored 8-byte ping-pong, shared memory, one way')] },
  { name: 'monitor/multiple', run: () => [overhead('multiple', 'The same under MPI_THREAD_MULTIPLE')] },
];
