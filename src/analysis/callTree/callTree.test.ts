import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runToEnd } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { makeTrace } from '../../testing/makeTrace';
import { findSpan } from '../inspect/spanRef';
import { shareOut } from '../sharing';
import { callTree, sharedCallTree } from './callTree';
import { PathTable } from './pathTable';
import { type CallTree, longestCall, nodeOfPath, pathOfNode, ROOT } from './results';

const treeOf = (trace: Trace, more = {}) => runToEnd(callTree(trace, { scope: {}, track: 0, ...more }));

const rowsOf = (tree: CallTree) =>
  Array.from(tree.parent.keys(), (node) => [
    pathOfNode(tree, node).join(' '),
    tree.totalNs[node],
    tree.selfNs[node],
    tree.count[node],
  ]).slice(1);

const recursive = makeTrace(1, ({ call }) =>
  call(0, 'main', 0, 100, () => {
    call(0, 'f', 10, 70, () => call(0, 'f', 20, 50, () => call(0, 'g', 30, 40)));
    call(0, 'g', 70, 75);
  }),
);

test('top-down, each level of a recursion is a node', () => {
  expect(rowsOf(treeOf(recursive))).toEqual([
    ['main', 100, 35, 1],
    ['main f', 60, 30, 1],
    ['main f f', 30, 20, 1],
    ['main f f g', 10, 10, 1],
    ['main g', 5, 5, 1],
  ]);
});

test('bottom-up, a recursive function has its time once', () => {
  const rows = rowsOf(treeOf(recursive, { bottomUp: true }));
  expect(rows).toContainEqual(['f', 60, 50, 2]);
  expect(rows).toContainEqual(['f f main', 30, 20, 1]);
  expect(rows).toContainEqual(['g', 15, 15, 2]);
});

test('numbered steps are one node, and other numbered names are not', () => {
  const trace = makeTrace(1, ({ call }) => {
    for (const i of [0, 1]) call(0, `Step#${i}`, 10 * i, 10 * i + 10, () => call(0, `conv${i}`, 10 * i, 10 * i + 4));
  });
  const names = trace.names.map((name) => (name.text.startsWith('Step') ? { ...name, role: 'step' as const } : name));
  expect(rowsOf(treeOf({ ...trace, names }))).toEqual([
    ['Step', 20, 12, 2],
    ['Step conv0', 4, 4, 1],
    ['Step conv1', 4, 4, 1],
  ]);
});

test('a path that the tree has in part leads as far as it goes', () => {
  const tree = treeOf(recursive);
  expect(pathOfNode(tree, nodeOfPath(tree, ['main', 'f', 'h', 'f']))).toEqual(['main', 'f']);
});

test('a limit keeps the widest nodes, and their times', () => {
  const tree = treeOf(recursive, { mostNodes: 3 });
  expect([tree.isPruned, rowsOf(tree)]).toEqual([true, rowsOf(treeOf(recursive)).slice(0, 2)]);
});

test('a full table keeps room for long calls, and accounts for the rest', () => {
  const table = new PathTable(10, 4);
  expect([1, 2, 10, 20, 30].map((ns, name) => table.add(ROOT, name, ns, 1))).toEqual([1, NONE, 2, 3, NONE]);
  expect(table.lostNs[ROOT]).toBe(32);
});

/** Any open call may end next, so spans also outlive their parents. */
const runs = fc
  .array(fc.array(fc.tuple(fc.nat(3), fc.boolean(), fc.constantFrom('a', 'b', 'c')), { maxLength: 40, size: 'max' }), {
    minLength: 1,
    maxLength: 3,
  })
  .map((lanes) =>
    makeTrace(lanes.length, ({ lane, region, call }) => {
      call(0, 'a', 0, 1);
      lanes.forEach((steps, rank) => {
        let ns = 1;
        for (const [gap, enters, text] of steps) {
          ns += gap;
          lane(rank)[enters ? 'enter' : 'leave'](ns, region(text));
        }
      });
    }),
  );

test('the tree is what a look at each nanosecond gives, however the lanes are shared out', () => {
  const check = (trace: Trace, bottomUp: boolean, startNs: number, length: number) => {
    const request = { scope: { ranges: [{ startNs, endNs: startNs + length }] }, track: 0, bottomUp };
    const expected: Record<string, number[]> = {};
    for (const { spans } of trace.batches) {
      for (let ns = startNs; ns < startNs + length; ns++) {
        const open = [...spans.name.keys()].filter((span) => spans.startNs[span] <= ns && ns < spans.endNs[span]);
        const stack = open.map((span) => trace.names[spans.name[span]].text);
        const keysOf = (calls: string[]) =>
          bottomUp ? calls.map((_, i) => calls.slice(i).reverse().join(' ')) : [calls.join(' ')];
        for (const key of new Set(stack.flatMap((_, i) => keysOf(stack.slice(0, i + 1))))) {
          expected[key] ??= [0, 0];
          expected[key][0]++;
          if (keysOf(stack).includes(key)) expected[key][1]++;
        }
      }
    }
    const tree = runToEnd(callTree(trace, request));
    const timed = rowsOf(tree).filter(([, total]) => total !== 0);
    expect(Object.fromEntries(timed.map(([path, total, self]) => [path, [total, self]]))).toEqual(expected);
    for (let node = 1; node < tree.parent.length; node++)
      expect(findSpan(trace, longestCall(tree, node))).not.toBe(NONE);
    const shares = shareOut(trace, [...trace.lanes.keys()], 3, { costSpans: 0.01 }).map((share) =>
      runToEnd(sharedCallTree.map(share, request)),
    );
    expect(sharedCallTree.merge(trace, request, shares)).toEqual(tree);
  };
  fc.assert(fc.property(runs, fc.boolean(), fc.nat(20), fc.integer({ min: 1, max: 90 }), check), { seed: 9 });
});

test('every span is counted once', () => {
  const check = (trace: Trace) => {
    const spans = trace.batches.reduce((sum, batch) => sum + batch.spans.name.length, 0);
    expect(treeOf(trace).count.reduce((sum, count) => sum + count)).toBe(spans);
  };
  fc.assert(fc.property(runs, check), { seed: 9, numRuns: 300 });
});
