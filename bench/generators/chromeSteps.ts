/** Chrome JSON with one record of about 100 bytes to a line: 16 processes, and ten nested slices in each of their steps. */
import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../../src/testing/random';

const PROCESSES = 16;
const SLICES_PER_STEP = 10;
const STEP_US = 1000;
const PHASE_US = 330;
const KERNELS = 200;
const CALLS = ['MPI_Sendrecv', 'MPI_Waitall', 'MPI_Allreduce'];

export function writeChromeSteps(folder: string, slices: number): void {
  const file = openSync(join(folder, 'trace.json'), 'w');
  const random = seededRandom(9);
  const upTo = (most: number) => Math.floor(random() * most);
  for (let step = 0; step * PROCESSES * SLICES_PER_STEP < slices; step++) {
    const lines: string[] = [];
    for (let pid = 0; pid < PROCESSES; pid++) {
      const add = (name: string, ts: number, dur: number) =>
        lines.push(
          `{"ph":"X","cat":"app","name":"${name}","pid":${pid},"tid":${pid},"ts":${ts},"dur":${dur},"args":{"i":${step}}}`,
        );
      const startUs = 1_000_000 + step * STEP_US;
      add('step', startUs, STEP_US - 2);
      CALLS.forEach((call, phase) => {
        const [us, kernelUs] = [startUs + 2 + phase * PHASE_US, 60 + upTo(180)];
        add(`phase_${phase}`, us, PHASE_US - 4);
        add(`kernel_${upTo(KERNELS)}`, us + 5, kernelUs);
        add(call, us + 7 + kernelUs, PHASE_US - 15 - kernelUs);
      });
    }
    writeSync(file, `${step === 0 ? '{"traceEvents":[' : ','}\n${lines.join(',\n')}`);
  }
  writeSync(file, '\n]}\n');
  closeSync(file);
}
