import { expect, test } from 'vitest';
import { findFiles } from '../../engine/host/node/findFiles';
import { fixturePath } from '../../testing/fixtures';
import { engineHere } from '../../testing/openHere';
import { trafficRequest } from '../trafficOptions';
import { internalMatrixSection, trafficSection } from './traffic';

const engine = engineHere();
const trace = await engine.open(findFiles([fixturePath('otf2/waits')]), {});

async function compute(section, options) {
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
