import { expect, test } from 'vitest';
import { runToEnd } from '../../../model/task';
import { makeTrace } from '../../../testing/makeTrace';
import { readTrace } from '../../../testing/openHere';
import { findings } from '../findings';

const OWN = ['small-messages', 'hot-spot', 'late-sender'];
const found = (trace) =>
  runToEnd(findings(trace, { scope: {}, structure: { loops: [], phases: [], flushes: [] } })).filter(({ id }) =>
    OWN.includes(id),
  );

/** In each of 10 steps both ranks compute, send 20 messages of 100 ns each, and receive as many in no time. */
function exchange({ bytes = 8, computeNs = 8000, blocksBetween = false }) {
  return makeTrace(2, ({ call, lane }) => {
    for (const rank of [0, 1]) {
      for (let step = 0, ns = 0; step < 10; step++) {
        call(rank, 'work', ns, ns + computeNs);
        ns += computeNs;
        for (let i = 0; i < 20; i++, ns += 100) {
          call(rank, 'MPI_Send', ns, ns + 100, () => lane(rank).send(ns, 1 - rank, 0, 0, bytes, Number.NaN));
          if (blocksBetween) call(rank, 'MPI_Barrier', ns + 100, ns + 100);
        }
        for (let i = 0; i < 20; i++)
          call(rank, 'MPI_Recv', ns, ns, () => lane(rank).receive(ns, 1 - rank, 0, 0, bytes, Number.NaN));
      }
    }
  });
}

test('runs of small messages cost all their sends but one', () => {
  expect(found(exchange({}))).toMatchObject([
    { id: 'small-messages', share: expect.closeTo(0.19), view: { settings: { pair: ['0', '1'] } } },
  ]);
});

test.each([{ bytes: 1e5 }, { computeNs: 1e6 }, { blocksBetween: true }])('but nothing is found with %o', (change) => {
  expect(found(exchange(change))).toEqual([]);
});

/** Eight workers ask rank 0 for work in turn. It takes 100 ns to receive a request, and none to answer. */
function farm(workNs: number) {
  return makeTrace(9, ({ call, lane }) => {
    const askNs = Array(9).fill(0);
    for (let task = 0, freeNs = 0; task < 400; task++) {
      const [worker, sentNs] = [1 + (task % 8), askNs[1 + (task % 8)]];
      const doneNs = Math.max(freeNs, sentNs) + 100;
      call(worker, 'MPI_Send', sentNs, sentNs, () => lane(worker).send(sentNs, 0, 0, 0, 8, Number.NaN));
      call(0, 'MPI_Recv', freeNs, doneNs, () => lane(0).receive(doneNs, worker, 0, 0, 8, Number.NaN));
      call(0, 'MPI_Send', doneNs, doneNs, () => lane(0).send(doneNs, worker, 0, 0, 8, Number.NaN));
      call(worker, 'MPI_Recv', sentNs, doneNs, () => lane(worker).receive(doneNs, 0, 0, 0, 8, Number.NaN));
      call(worker, 'work', doneNs, doneNs + workNs);
      [freeNs, askNs[worker]] = [doneNs, doneNs + workNs];
    }
  });
}

test('a master is a hot spot only if its workers queue, and their waits are not told again', () => {
  expect(found(farm(300))).toMatchObject([{ title: 'Messages queue at rank 0', share: expect.closeTo(0.62, 1) }]);
  expect(found(farm(30_000)).map(({ id }) => id)).not.toContain('hot-spot');
});

test.each([
  ['a star', (rank) => `${rank + 1} 0 100000000`, ['Most traffic goes through rank 0']],
  ['a star of few bytes', (rank) => `${rank + 1} 0 1000`, []],
  ['a chain', (rank) => `${rank} ${rank + 1} 100000000`, []],
  ['one heavy pair', (rank) => `${rank + 1} 0 ${rank === 0 ? 1000000000 : 8}`, []],
])('totals of %s', async (_, line, titles) => {
  const trace = await readTrace({
    'matrix.txt': `${Array.from({ length: 15 }, (_, rank) => line(rank)).join('\n')}\n`,
  });
  expect(found(trace).map(({ title }) => title)).toEqual(titles);
});
