import { expect, it } from 'vitest';
import { readListing } from '../../testing/cell/listing';
import { simulateCell } from '../../testing/cell/simulate';
import { Machine } from './machine';

it('leaves out the lanes that repeat others', async () => {
  const row = new Machine(await readListing(simulateCell().listing)).row();
  expect(row).toContain('Context 1\nContext 2\n');
  expect(row).not.toContain('SPE');
});
