import { expect, test } from 'vitest';
import { runToEnd } from '../../model/task';
import { makeTrace } from '../../testing/makeTrace';
import { summary } from './summary';
import { traceInfo } from './traceInfo';

const trace = makeTrace(2, ({ call, lane }) => {
  call(0, 'main', 0, 10, () => call(0, 'MPI_Send', 2, 4, () => lane(0).send(2, 1, 1, 0, 64, Number.NaN)));
  call(1, 'MPI_Send', 6, 8, () => lane(1).send(6, 0, 0, 0, 8, Number.NaN));
});

test.each([
  [{}, { durationNs: 10, spans: 3, messages: 2, messageBytes: 72 }],
  [{ ranges: [{ startNs: 4, endNs: 99 }] }, { durationNs: 6, spans: 2, messages: 1, messageBytes: 8 }],
  [{ lanes: [0] }, { durationNs: 10, spans: 2, messages: 1, messageBytes: 64 }],
  [{ communicator: 1 }, { durationNs: 10, spans: 3, messages: 1, messageBytes: 64 }],
])('the summary of %j', (scope, expected) => expect(runToEnd(summary(trace, { scope }))).toEqual(expected));

test('what the page holds of a trace has counts and rows, but no columns', () => {
  const info = traceInfo(trace);
  expect(info).toMatchObject({
    counts: { spans: 3, messages: 2 },
    contents: [{ rows: [{ depth: 0 }, { depth: 1 }] }, {}],
  });
  expect(info).not.toHaveProperty('batches');
});
