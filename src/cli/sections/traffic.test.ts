import { expect, test } from 'vitest';
import { findFiles } from '../../engine/host/node/findFiles';
import { fixturePath } from '../../testing/fixtures';
import { engineHere, inputsOf } from '../../testing/openHere';
import { PajeWriter } from '../../testing/paje';
import { trafficRequest } from '../trafficOptions';
import { internalMatrixSection, trafficSection } from './traffic';

const engine = engineHere();
const waits = await engine.open(findFiles([fixturePath('otf2/waits')]), {});

async function compute(section, options, trace = waits) {
  const traffic = await trafficRequest(engine, trace, {}, options);
  return section.compute({ engine, trace, scope: {}, traffic });
}

test('the messages inside a trace’s collectives are marked as modelled, and follow the algorithms', async () => {
  const { json, lines } = await compute(internalMatrixSection, {
    algorithm: { allreduce: 'linear', barrier: 'linear' },
  });
  expect(lines()[0]).toContain('(modelled)');
  expect([json.modelled, json.messages[1]]).toEqual([true, [21, 0, 0, 0]]);
});

test('a communicator is found by its name or number, and kinds are kept apart', async () => {
  for (const communicator of ['mpi_comm_world', '0']) {
    const { json } = await compute(trafficSection, { communicator, kinds: ['p2p'] });
    expect(json).toMatchObject({ modelled: false, kinds: [{ kind: 'p2p', messages: 40, bytes: 3840 }] });
  }
  await expect(compute(trafficSection, { communicator: 'rows' })).rejects.toThrow('0 (MPI_COMM_WORLD, 4 ranks)');
});

test('a collective whose size was not recorded is unknown, and a barrier is empty', async () => {
  const paje = new PajeWriter();
  const calls = ['PMPI_Allreduce', 'PMPI_Barrier'].flatMap((call, i) =>
    ['p0', 'p1'].flatMap((rank) => [
      paje.line('PushState', 100 * i, 'S', rank, call),
      paje.line('PopState', 100 * i + 50, 'S', rank),
    ]),
  );
  const unsized = await engine.open(inputsOf({ 'a.trace': `${[...paje.smpiPreamble(2), ...calls].join('\n')}\n` }));
  const { json, lines } = await compute(trafficSection, {}, unsized);
  expect(json).toMatchObject({ unsizedCalls: 1, heaviest: { length: 2 } });
  expect(lines().join('\n')).toMatch(/allreduce.* unknown\n.*barrier.* 0 B/);
  expect((await compute(internalMatrixSection, {}, unsized)).lines()[0]).toMatch(/^Messages sent/);
});
