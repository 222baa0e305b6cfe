import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findStructure } from '../../analysis/loops/findStructure';
import { TABLE_NAMES } from '../../model/tables/schema';
import { runToEnd } from '../../model/task';
import { arbitraryOtf2Job, arbitraryParaverJob } from '../../testing/arbitraryJob';
import { asSet, dataSetOf, rowsOfTrace } from '../../testing/exportedTables';
import { listFaults } from '../../testing/listings';
import { inputsOf, readTrace } from '../../testing/openHere';
import { otf2Archive } from '../../testing/otf2/archive';
import { eventLine, headerLines, stateLine } from '../../testing/paraver';
import { readExtent } from '../host/node/readFile';
import { buildShare } from './buildShare';
import { findLoops } from './findLoops';
import { planShares } from './planShares';

function teamInMemory(size) {
  const rounds = [];
  return Array.from({ length: size }, (_, index) => {
    let round = 0;
    async function swap(byReceiver) {
      if (rounds.length === round) {
        const posted = [];
        let open;
        const full = new Promise((resolve) => {
          open = resolve;
        });
        rounds.push({ posted, full, open });
      }
      const { posted, full, open } = rounds[round++];
      posted[index] = structuredClone(byReceiver);
      if (Object.keys(posted).length === size) open();
      await full;
      return posted.map((sections) => sections[index]);
    }
    return { index, size, swap, tellAll: async (item) => (await swap(Array(size).fill([item]))).flat() };
  });
}

const sharesOf = (files, size) =>
  Promise.all(
    teamInMemory(size).map(async (team) => {
      let bytesRead = 0;
      const read = (extent) => {
        bytesRead += extent.size;
        return readExtent(extent);
      };
      const trace = await buildShare(await planShares(inputsOf(files), read), team, read);
      return { trace, bytesRead, team };
    }),
  );

async function expectSameAsWhole(files, size) {
  const whole = await readTrace(files);
  const shares = (await sharesOf(files, size)).map(({ trace }) => trace);
  const rows = (table) =>
    (table === 'lanes' ? shares.slice(0, 1) : shares).flatMap((share) => rowsOfTrace(share, table));
  expect(Object.fromEntries(TABLE_NAMES.map((table) => [table, asSet(rows(table))]))).toEqual(dataSetOf(whole));
  const faults = {};
  for (const { code, count } of shares.flatMap(({ diagnostics }) => diagnostics))
    faults[code] = (faults[code] ?? 0) + count;
  expect(faults).toEqual(listFaults(whole));
}

test.each([
  ['Paraver', arbitraryParaverJob],
  ['OTF2', arbitraryOtf2Job],
])('the shares of a run in %s add up to its tables and its faults, for any number of processes', (_, job) =>
  fc.assert(fc.asyncProperty(job, fc.integer({ min: 1, max: 9 }), expectSameAsWhole), { seed: 1, numRuns: 25 }),
);

test('a process that has only a program without MPI knows that it has no ranks', () => {
  const lines = [1, 2, 3].map((ns) => `1:0:1:1:1:${ns}:${ns + 1}:1`);
  const text = ['#Paraver (01/01/2024 at 12:00):9_ns:0:2:1(1:0):1(1:0)', ...lines, '2:0:2:1:1:3:50000001:1'].join('\n');
  return expectSameAsWhole({ 'run.prv': text }, 2);
});

test('no process reads or holds much more than its share', async () => {
  const [ranks, steps, size] = [8, 12_000, 4];
  const lines = headerLines({ endNs: 1, cpusOfNodes: [ranks], tasks: Array(ranks).fill({ threads: 1, node: 1 }) });
  for (let ns = 1e9; ns < 1e9 + steps; ns++) {
    for (let task = 1; task <= ranks; task++) {
      lines.push(stateLine({ task }, ns, ns + 1, 1), eventLine({ task }, ns, [60000019, ns % 2]));
    }
  }
  const text = lines.join('\n');
  for (const { trace, bytesRead } of await sharesOf({ 'run.prv': text }, size)) {
    expect(bytesRead).toBeLessThan((1.3 * text.length) / size);
    expect(trace.batches.filter(({ spans }) => spans.name.length > 0)).toHaveLength(ranks / size);
  }
});

test.each([2, 5, 9])('%i processes all find the iterations that one does', async (size) => {
  const ranks = 7;
  const spec = { regions: ['MPI_Send', 'MPI_Recv', 'MPI_Allreduce'], locations: Array(ranks).fill({}) };
  const files = otf2Archive(spec, (events, rank) => {
    for (let ns = 0; ns < 30_000; ns += 1000) {
      for (const step of [1, 3]) {
        const at = ns + 100 * step + rank;
        events.call(0, at, at + 10, () => events.send(at, { peer: (rank + step) % ranks }));
        events.call(1, at + 20, at + 50, () => events.receive(at + 50, { peer: (rank + ranks - step) % ranks }));
      }
      events.call(2, ns + 900, ns + 950 + rank);
    }
  });
  const { loops } = runToEnd(findStructure(await readTrace(files), { scope: {} }));
  expect(loops.map(({ iterations }) => iterations)).toEqual([30]);
  const found = await Promise.all((await sharesOf(files, size)).map(({ trace, team }) => findLoops(trace, team)));
  expect(found).toEqual(Array(size).fill([loops[0].boundariesNs]));
});
