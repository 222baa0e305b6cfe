import { expect, it } from 'vitest';
import { readListing } from '../../testing/cell/listing';
import { simulateCell } from '../../testing/cell/simulate';
import { readTrace } from '../../testing/openHere';
import { writeParaver } from './writeParaver';

const trace = await readListing(simulateCell({ lockWait: 1000 }).listing);
const chunks = [...writeParaver(trace, 'a')].filter((chunk) => typeof chunk === 'object');
const textOf = (file: string) =>
  chunks.flatMap(({ fileName, bytes }) => (fileName === file ? new TextDecoder().decode(bytes) : [])).join('');

it('leaves out the physical SPEs, which repeat the contexts and their messages', () => {
  expect(textOf('a.row')).toContain('Context 1\nContext 2\n');
  expect(textOf('a.row')).not.toContain('SPE');
  expect(textOf('a.prv').match(/^3:/gm)).toHaveLength(80);
});

it('gives a context that waits for a lock the state Synchronization', () => {
  const states = [...textOf('a.prv').matchAll(/^1:.*:(\d+):(\d+):5$/gm)];
  expect(states.filter(([, from, to]) => Number(to) - Number(from) > 5000)).toHaveLength(80);
});

it('reopens without ranks, so that it gets no figures of an MPI run', async () => {
  const again = await readTrace(Object.fromEntries(['a.prv', 'a.pcf', 'a.row'].map((file) => [file, textOf(file)])));
  expect([again.rankCount, again.diagnostics]).toEqual([0, []]);
  expect(again.lanes.find(({ name }) => name === 'Context 1')).toMatchObject({ kind: 'process' });
});
