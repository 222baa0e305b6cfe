import { expect, test } from 'vitest';
import { makeTrace } from '../../testing/makeTrace';
import { nearestEdge, spanAt } from './pointing';
import { neighbourSpan } from './spanRef';

const trace = makeTrace(1, ({ call }) => {
  call(0, 'solve', 0, 6);
  call(0, 'MPI_Wait', 6, 10);
  call(0, 'MPI_Test', 10, 10);
  call(0, 'MPI_Test', 10, 10);
  call(0, 'MPI_Wait', 10, 15);
  call(0, 'solve', 30, 40);
});
const at = (startNs, endNs) => {
  const hit = spanAt(trace, { lane: 0, startNs, endNs });
  return hit && { ...hit, name: trace.names[hit.name].text };
};

test('a pixel leads to the longest span of the name that fills most of it', () => {
  expect(at(0, 18)).toMatchObject({ name: 'MPI_Wait', startNs: 10, endNs: 15, share: 0.5 });
  expect(at(2, 3)).toMatchObject({ name: 'solve', startNs: 0, endNs: 6, share: undefined });
});

test('between spans it leads to the whole stretch, and past the end to nothing', () => {
  expect([at(20, 21), at(40, 41)]).toEqual([{ name: 'Outside MPI', startNs: 15, endNs: 30 }, undefined]);
});

test('the ruler snaps to the nearest edge within reach', () => {
  expect([7, 9, 17, 22, 42].map((ns) => nearestEdge(trace, { lane: 0, ns, reachNs: 2 }))).toEqual([
    6,
    10,
    15,
    undefined,
    40,
  ]);
});

test('stepping along a row passes spans of no length, and stops at its end', () => {
  const visited = [];
  for (let { span } = at(0, 1); span; span = neighbourSpan(trace, { span, step: 1 })) visited.push(span.endNs);
  expect(visited).toEqual([6, 10, 10, 15, 40]);
});
