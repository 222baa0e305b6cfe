import { expect, test } from 'vitest';
import { runToEnd } from '../../model/task';
import type { Counter, Trace } from '../../model/trace';
import { IPC } from '../lod/counterCurve';
import { iterationMap } from './iterationMap';
import { generateRun, traceOfTicks, WORK_NS } from './testRuns';

test.each([
  { ranks: 1100, iterations: 3, rows: 512, columns: 3 },
  { ranks: 2, iterations: 5000, rows: 2, columns: 2048 },
])('$ranks ranks and $iterations iterations are averaged', ({ ranks, iterations, rows, columns }) => {
  const { trace, boundariesNs } = generateRun({ ranks, iterations, noise: 0 });
  const map = runToEnd(iterationMap(trace, { boundariesNs, measure: 'compute' }));
  expect([map.rows.length, map.rows.flat().length]).toEqual([rows, ranks]);
  expect([map.columnStarts.length - 1, map.columnStarts.at(-1)]).toEqual([columns, iterations]);
  expect(new Set(map.values)).toEqual(new Set([WORK_NS]));
});

test('a lane has no value once it has ended', () => {
  const trace = traceOfTicks([Array(20).fill('relax'), Array(5).fill('relax')]);
  const { values } = runToEnd(iterationMap(trace, { boundariesNs: Float64Array.of(0, 10, 20), measure: 'compute' }));
  expect([...values]).toEqual([10, 10, 5, Number.NaN]);
});

/** The first of two lanes reads the counters at 0, 10, 10 and 30 ns. */
function withCounters(counters: [Omit<Counter, 'name'>, number[]][]): Trace {
  const trace = traceOfTicks([Array(40).fill('relax'), Array(40).fill('relax')]);
  const timeNs = Float64Array.of(0, 10, 10, 30);
  trace.counters = counters.map(([counter]) => ({ name: 'counter', ...counter }));
  trace.batches[0].counters = counters.map(([, values], counter) => {
    return { counter, timeNs, value: Float64Array.from(values) };
  });
  return trace;
}

test.each([
  { what: 'a delta gives its increase', counter: 0, expected: [20, 140, Number.NaN] },
  { what: 'a total gives its increase', counter: 1, expected: [10, 70, Number.NaN] },
  { what: 'a level gives its mean', counter: 2, expected: [1, 5, 9] },
  { what: 'IPC is instructions over cycles', counter: IPC, expected: [2, 2, Number.NaN] },
])('$what', ({ counter, expected }) => {
  const trace = withCounters([
    [{ mode: 'delta', role: 'instructions' }, [999, 40, 20, 100]],
    [{ mode: 'total', role: 'cycles' }, [100, 120, 125, 180]],
    [{ mode: 'level' }, [1, 50, 6, 9]],
  ]);
  const { values } = runToEnd(
    iterationMap(trace, { boundariesNs: Float64Array.of(0, 5, 30, 40), measure: { counter } }),
  );
  expect([...values]).toEqual([...expected, Number.NaN, Number.NaN, Number.NaN]);
});
