/** The process in which a long run tries its inputs, so that one which hangs or swells can be ended. */
import { Worker } from 'node:worker_threads';
import type { Input } from './mutate/files';
import { TARGETS } from './targets';

export interface Trial {
  target: string;
  input: Input;
  isThorough: boolean;
}

export type Verdict = ({ outcome: string } | { fault: string }) & { cpuMs: number; residentBytes?: number };

const cpuMs = (): number => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

/** The CPU time at which the running trial began, or 0. */
const began = new Float64Array(new SharedArrayBuffer(8));
new Worker(new URL('watchdog.js', import.meta.url), { workerData: began, execArgv: [] }).unref();

process.on('message', async ({ target, input, isThorough }: Trial) => {
  began[0] = cpuMs();
  const ending = await Promise.resolve()
    .then(() => TARGETS[target].use(input, isThorough))
    .then(
      (outcome) => ({ outcome }),
      (error) => ({ fault: String(error?.stack ?? error) }),
    );
  const verdict: Verdict = { ...ending, cpuMs: cpuMs() - began[0], residentBytes: process.memoryUsage.rss() };
  began[0] = 0;
  process.send?.(verdict);
});
process.on('disconnect', () => process.exit());
process.send?.('ready');
