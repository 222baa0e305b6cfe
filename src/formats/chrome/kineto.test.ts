import { expect, it } from 'vitest';
import { COLLECTIVE_OPERATIONS } from '../../model/mpi';
import { arrowsOf, codesOf } from '../../testing/chrome';
import { engineHere, inputsOf, readTrace } from '../../testing/openHere';

const NCCL = 'ncclDevKernel_AllReduce_Sum_f32_RING_LL(ncclDevComm*)';
const GROUP = { 'Process Group Name': '0', 'Process Group Description': 'default_pg', 'Process Group Ranks': '[0, 1]' };
const ALLREDUCE = { 'Collective name': 'allreduce', 'In msg nelems': 8, 'Out msg nelems': 8, dtype: 'Half', ...GROUP };

/** Every rank has the same ids, as real ones may. */
function rankFile(rank, { steps = 3, startUs = 5e12, baseNs = '1711964646000000000' } = {}) {
  const [cpu, gpu] = [
    { pid: 40, tid: 40 },
    { pid: rank, tid: 7 },
  ];
  const traceEvents = Array.from({ length: steps }, (_, id) => {
    const ts = startUs + 100 * id;
    return [
      { ph: 'X', cat: 'user_annotation', name: `ProfilerStep#${id}`, ...cpu, ts, dur: 99 },
      { ph: 'X', cat: 'cpu_op', name: 'aten::mm', ...cpu, ts: ts + 1, dur: 9 },
      { ph: 'X', cat: 'cuda_runtime', name: 'cudaLaunchKernel', ...cpu, ts: ts + 2, dur: 3 },
      { ph: 's', cat: 'ac2g', name: 'ac2g', id, ...cpu, ts: ts + 2 },
      { ph: 'f', cat: 'ac2g', name: 'ac2g', id, ...gpu, ts: ts + 20, bp: 'e' },
      { ph: 'X', cat: 'gpu_user_annotation', name: `ProfilerStep#${id}`, ...gpu, ts: ts + 20, dur: 60 },
      { ph: 'X', cat: 'kernel', name: 'gemm', ...gpu, ts: ts + 20, dur: 20 },
      { ph: 'X', cat: 'kernel', name: NCCL, ...gpu, tid: 20, ts: ts + 50, dur: 30, args: ALLREDUCE },
    ];
  }).flat();
  traceEvents.push({
    ph: 'X',
    cat: 'Trace',
    name: 'PyTorch Profiler (0)',
    pid: 'Spans',
    tid: 'PyTorch Profiler',
    ts: startUs,
    dur: 100 * steps - 1,
  });
  const text = JSON.stringify({ schemaVersion: 1, distributedInfo: { rank, world_size: 2 }, traceEvents }, null, 1);
  return `${text.slice(0, -1)},"baseTimeNanoseconds": ${baseNs}}`;
}

it('reads rank files as one trace, with streams, launches and collectives', async () => {
  const trace = await readTrace({
    'job/b.json': rankFile(0),
    'job/a.json': rankFile(1, { baseNs: '1711964646000000007' }),
  });
  const { lanes, names, batches } = trace;
  expect([trace.title, trace.rankCount, trace.originNs]).toEqual(['job', 2, 1716964646000000000n]);
  expect(lanes.map(({ name, kind, rank, firstNs }) => `${name}, ${kind} ${rank} ${firstNs}`)).toEqual([
    'Rank 0, rank 0 0',
    'GPU 0 stream 7, gpu 0 20000',
    'GPU 0 stream 20, gpu 0 50000',
    'Rank 1, rank 1 7',
    'GPU 1 stream 7, gpu 1 20007',
    'GPU 1 stream 20, gpu 1 50007',
  ]);
  expect(names.slice(0, 6).map(({ role, category }) => `${role} ${category}`)).toEqual([
    'step compute',
    'operator compute',
    'runtime overhead',
    'annotation compute',
    'kernel compute',
    'kernel collective',
  ]);
  expect(arrowsOf(trace)).toEqual(Array(6).fill('launch cudaLaunchKernel gemm'));
  expect([...batches[3].sent.peer]).toEqual([4, 4, 4]);
  expect(trace.communicators).toEqual([{ name: 'default_pg 0', ranks: [0, 1] }]);
  const { instance, operation, sentBytes } = batches[5].collectives;
  expect([[...instance], COLLECTIVE_OPERATIONS[operation[0]], sentBytes[0]]).toEqual([[0, 1, 2], 'allreduce', 16]);
  expect(codesOf(trace)).toEqual([]);
});

it('does not match collectives that the ranks recorded differently', async () => {
  const trace = await readTrace({ 'a.json': rankFile(0), 'b.json': rankFile(1, { steps: 2 }) });
  expect([trace.communicators, codesOf(trace)]).toEqual([[], ['collectives-unmatched 1']]);
});

it('keeps other recordings and other JSON apart, and takes the steps as iterations', async () => {
  const engine = engineHere();
  const { handle, info, runs } = await engine.open(
    inputsOf({
      'a0.json': rankFile(0),
      'a1.json': rankFile(1),
      'b0.json': rankFile(0, { startUs: 5e12 + 1e6 }),
      'b1.json': rankFile(1, { startUs: 5e12 + 1e6 }),
      'c1.json': rankFile(1, { startUs: 1e12 }),
      'd.json': '[{"ph":"i","ts":1}]',
      'e.json': '[{"ph":"i","ts":1}]',
      'config.json': '{"lr":0.1}',
    }),
  );
  expect([runs, info.rankCount]).toEqual([['a0.json', 'b0.json', 'c1.json', 'd.json', 'e.json'], 2]);
  const { loops } = await engine.analyse(handle, 'structure', { scope: {} });
  expect(loops.map(({ method, boundariesNs }) => [method, ...boundariesNs])).toEqual([['steps', 0, 1e5, 2e5, 299_000]]);
});

it.each([-8, 1e300])('takes a collective of %d elements to have no known size', async (count) => {
  const text = rankFile(0).replaceAll('"In msg nelems": 8', `"In msg nelems": ${count}`);
  const { batches } = await readTrace({ 'a.json': text });
  expect(batches.flatMap(({ collectives }) => [...collectives.sentBytes])).toEqual([0, 0, 0]);
});

it('reads a collective that has objects for arguments', async () => {
  const text = rankFile(0).replaceAll(/"Half"|"allreduce"|"default_pg"/g, '{"toString":1}');
  expect(
    (await readTrace({ 'a.json': text })).batches.flatMap(({ collectives }) => [...collectives.span]),
  ).toHaveLength(3);
});
