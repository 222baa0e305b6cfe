import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TABLE_NAMES } from '../../model/tables/schema';
import { arbitraryOtf2Job, arbitraryParaverJob } from '../../testing/arbitraryJob';
import { asSet, dataSetOf, rowsOfTrace } from '../../testing/exportedTables';
import { inputsOf, readTrace } from '../../testing/openHere';
import { otf2Archive } from '../../testing/otf2/archive';
import { readExtent as read } from '../host/node/readFile';
import { buildInTurns } from './buildInTurns';
import { planShares } from './planShares';

async function sharesOf(files, memoryBytes) {
  const [lists, shares] = [new Map(), []];
  const spill = {
    add: (list, item) => lists.set(list, [...(lists.get(list) ?? []), structuredClone(item)]),
    items: async (list) => structuredClone(lists.get(list) ?? []),
  };
  const { plan } = await planShares(inputsOf(files), read);
  await buildInTurns({ plan, read, spill, memoryBytes }, async (share) => void shares.push(share));
  return shares;
}

/** Under the least budget that will do, so that there are many turns. */
const tightShares = (files, memoryBytes = 256) =>
  sharesOf(files, memoryBytes).catch((error) =>
    /needs a budget/.test(error.message) ? tightShares(files, 2 * memoryBytes) : Promise.reject(error),
  );

test.each([
  ['Paraver', arbitraryParaverJob],
  ['OTF2', arbitraryOtf2Job],
])('the turns of a run in %s add up to its tables', async (_, job) => {
  let mostTurns = 0;
  const addsUp = fc.asyncProperty(job, async (files) => {
    const shares = await tightShares(files);
    mostTurns = Math.max(mostTurns, shares.length);
    const rows = (table) =>
      (table === 'lanes' ? shares.slice(0, 1) : shares).flatMap((share) => rowsOfTrace(share, table));
    const tables = Object.fromEntries(TABLE_NAMES.map((table) => [table, asSet(rows(table))]));
    expect(tables).toEqual(dataSetOf(await readTrace(files)));
  });
  await fc.assert(addsUp, { seed: 1, numRuns: 15 });
  expect(mostTurns).toBeGreaterThan(2);
});

test('a rank that does not fit is named, with the budget that it needs', async () => {
  const files = otf2Archive({ regions: ['MPI_Init'], locations: [{}, {}] }, (events, rank) => {
    for (let ns = 0; ns < 2 + 2000 * rank; ns += 2) events.call(0, ns, ns + 1);
  });
  await expect(sharesOf(files, 10_000)).rejects.toThrow('Rank 1 needs a budget of 72.1 kB');
});
