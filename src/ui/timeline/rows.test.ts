import { expect, test, vi } from 'vitest';
import { DEFAULT_VIEW } from '../../share/view';
import { simulateCell } from '../../testing/cell/simulate';
import { engineHere, inputsOf } from '../../testing/openHere';
import { headerLines, stateLine } from '../../testing/paraver';
import { buildRows } from './rows';

// The page's store starts the browser's engine as it is imported.
vi.mock('../../engine/host/browser/index', () => ({ browserEngine: () => undefined }));

/** Two nodes of two ranks. Rank 0 has a second thread. */
const tasks = [2, 1, 1, 1].map((threads, rank) => ({ threads, node: 1 + (rank >> 1) }));
const lines = [
  ...headerLines({ endNs: 10, cpusOfNodes: [3, 2], tasks }),
  ...tasks.map((_, rank) => stateLine({ task: rank + 1 }, 0, 10, 1)),
  stateLine({ task: 1, thread: 2 }, 0, 10, 1),
];
const { info } = await engineHere().open(inputsOf({ 'a.prv': `${lines.join('\n')}\n` }));

const THREAD = info.lanes.find(({ kind }) => kind === 'thread').name;

test.each([
  [{}, ['Rank 0', THREAD, 'Rank 1', 'Rank 2', 'Rank 3']],
  [{ threads: false }, ['Rank 0', 'Rank 1', 'Rank 2', 'Rank 3']],
  [{ threads: false, expanded: ['r0'] }, ['Rank 0', 'State', THREAD, 'Rank 1', 'Rank 2', 'Rank 3']],
  [{ collapsed: ['n1'] }, ['2 ranks', 'Rank 2', 'Rank 3']],
  [{ collapsed: ['n1'], pinned: ['r1'] }, ['Rank 1', '1 rank', 'Rank 2', 'Rank 3']],
  [{ hidden: ['r0', 'n2'] }, ['Rank 1']],
  [{ hidden: ['r3'], pinned: ['r3', 'r2', 'r2', 'absent'] }, ['Rank 2', 'Rank 0', THREAD, 'Rank 1']],
  [{ order: ['n2', 'n1', 'r1', 'r0'] }, ['Rank 2', 'Rank 3', 'Rank 1', 'Rank 0', THREAD]],
])('the rows of %j', (choices, labels) => {
  const rows = buildRows(info, { ...DEFAULT_VIEW, ...choices });
  expect(rows.map(({ label }) => label)).toEqual(labels);
  expect(new Set(rows.map(({ id }) => id)).size).toBe(rows.length);
});

const cell = (await engineHere().open(inputsOf({ 'a.cell': simulateCell().listing }))).info;
const PPE = ['PPE', 'PPE thread 100', '2 sleeping threads', 'Kernel'];
const TAGS = ['DMA tag 0', 'DMA tag 1'];

test.each([
  [{}, [...PPE, 'SPE contexts', 'Context 1', ...TAGS, 'Context 2', ...TAGS]],
  [{ spes: 'physical', hidden: ['spe1'], pinned: ['ctx1'] }, [...PPE, 'Physical SPEs', 'SPE 0', 'Context', ...TAGS]],
  [
    { subLanes: false, threads: true, hidden: ['kernel'] },
    ['PPE', 'PPE thread 100', 'PPE thread 101', 'PPE thread 102', 'SPE contexts', 'Context 1', 'Context 2'],
  ],
])('the rows of a Cell with %j', (choices, labels) => {
  expect(buildRows(cell, { ...DEFAULT_VIEW, ...choices }).map(({ label }) => label)).toEqual(labels);
});
