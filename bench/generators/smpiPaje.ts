/** A halo exchange on a ring as SMPI records it: two sends and two receives, a wait and a reduction in each step. */
import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { PajeWriter } from '../../src/testing/paje';
import { jittered, seededRandom } from '../../src/testing/random';

const SEED = 5;
const WORK_NS = 2_000_000;
const LATENCY_NS = 12_000;
const HALO_BYTES = 5120;
const CALLS = ['PMPI_Irecv', 'PMPI_Isend', 'PMPI_Waitall', 'PMPI_Allreduce'];
const [IRECV, ISEND, WAITALL, ALLREDUCE] = CALLS.map((_, call) => `v${call}`);

const paje = new PajeWriter();

function stepLines(step: number, readyNs: number[], endNs: number): string[] {
  const { length: ranks } = readyNs;
  const timed = readyNs.flatMap((ns, rank) => {
    const me = `p${rank}`;
    const peers = [(rank + 1) % ranks, (rank + ranks - 1) % ranks];
    const doneNs = Math.max(ns, ...peers.map((peer) => readyNs[peer])) + LATENCY_NS;
    const key = (from: number, to: number) => `${from}_${to}_0_${step}`;
    const push = (at: number, call: string) => ({ at, line: paje.line('PushState', at, 'S', me, call) });
    const pop = (at: number) => ({ at, line: paje.line('PopState', at, 'S', me) });
    return [
      ...peers.flatMap((peer) => [
        push(ns, IRECV),
        pop(ns),
        push(ns, ISEND),
        { at: ns, line: paje.line('StartLink', ns, 'L', '0', 'PTP', me, key(rank, peer), HALO_BYTES) },
        pop(ns),
      ]),
      push(ns, WAITALL),
      pop(doneNs),
      ...peers.map((peer) => ({
        at: doneNs,
        line: paje.line('EndLink', doneNs, 'L', '0', 'PTP', me, key(peer, rank)),
      })),
      push(doneNs, ALLREDUCE),
      pop(endNs),
    ];
  });
  return timed.sort((a, b) => a.at - b.at).map(({ line }) => line);
}

/** `trace.paje`, of at least `bytes`. */
export function writeSmpiPaje(folder: string, ranks: number, bytes: number): void {
  const file = openSync(join(folder, 'trace.paje'), 'w');
  const write = (lines: string[]) => writeSync(file, `${lines.join('\n')}\n`);
  const random = seededRandom(SEED);
  const values = CALLS.map((name, call) => paje.line('DefineEntityValue', `v${call}`, 'S', name, '1 0 0'));
  let written = write([...paje.smpiPreamble(ranks), ...values]);
  for (let step = 0, ns = 0; written < bytes; step++) {
    const readyNs = Array.from({ length: ranks }, () => ns + jittered(random, WORK_NS));
    ns = Math.max(...readyNs) + 3 * LATENCY_NS;
    written += write(stepLines(step, readyNs, ns));
  }
  closeSync(file);
}
