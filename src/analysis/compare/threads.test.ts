import { expect, test } from 'vitest';
import { runToEnd } from '../../model/task';
import { readTrace } from '../../testing/openHere';
import { findStructure } from '../loops/findStructure';
import { compare } from './compare';
import { measure } from './measure';
import { stretchOf } from './stretch';
import { summaryTable } from './tables';

/** Twelve steps of a host thread and a GPU's stream. Times are microseconds. */
async function training({ firstStep = 1, stepUs = 1000, kernelUs = 400, helpers = 0 }) {
  const slice = (cat, name, pid, tid, ts, dur, args = {}) => ({ ph: 'X', cat, name, pid, tid, ts, dur, args });
  const traceEvents = Array.from({ length: 12 }, (_, step) => [
    slice('user_annotation', `ProfilerStep#${firstStep + step}`, 9, 9, step * stepUs, stepUs),
    slice('cpu_op', 'aten::mm', 9, 9, step * stepUs + 10, 600),
    slice('kernel', 'gemm', 0, 7, step * stepUs + 50, kernelUs, { device: 0, stream: 7 }),
    ...Array.from({ length: helpers }, (_, i) => slice('cpu_op', 'aten::mm', 9, 20 + i, step * stepUs, 1)),
  ]).flat();
  traceEvents.push(slice('Trace', 'PyTorch Profiler (0)', 'Spans', 'PyTorch Profiler', 0, 12 * stepUs));
  const trace = await readTrace({ 'run.json': JSON.stringify({ schemaVersion: 1, traceEvents }) });
  const structure = runToEnd(findStructure(trace, { scope: {} }));
  return runToEnd(measure(trace, { stretch: stretchOf(trace, structure, { kind: 'loop', loop: 0 }) }));
}

const diff = async (after) => compare(await training({}), await training(after));

test('steps are one name, whatever their numbers', async () => {
  const { names, findings } = await diff({ firstStep: 51 });
  expect(names.filter(({ text }) => text.startsWith('ProfilerStep'))).toMatchObject([
    { text: 'ProfilerStep', calls: { before: 1, after: 1 } },
  ]);
  expect(findings).toEqual([]);
});

test("a kernel's time is not shared out among the host's threads", async () => {
  const comparison = await diff({ kernelUs: 450 });
  expect(comparison.findings.map(({ title }) => title)).toEqual(['gemm takes 50.0 µs longer']);
  expect(summaryTable(comparison).map(({ label }) => label)).not.toContain('Load balance');
});

test('threads that do next to nothing change no time', async () => {
  expect((await diff({ helpers: 2 })).findings.filter(({ id }) => id === 'time')).toEqual([]);
});

test('what idles through both runs is not named as a cause', async () => {
  const { findings } = await diff({ stepUs: 1500 });
  expect(findings.filter(({ id }) => id === 'time').map(({ name }) => name)).toEqual(['ProfilerStep']);
});
