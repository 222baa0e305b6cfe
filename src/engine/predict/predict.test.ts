import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readLink } from '../../formats/link/readLink';
import { concat } from '../../io/bytes';
import { runToEnd } from '../../model/task';
import { engineHere, inputsOf, readTrace } from '../../testing/openHere';
import { settingsOf } from '../../testing/slicing';
import { storedHeader } from '../../writers/strobe/writeStrobe';
import { isSourceNotTrace } from '../api';
import { Engine } from '../engine';
import { readExtent } from '../host/node/readFile';
import { serveHere } from '../serve';

const RING = `#include <mpi.h>
#include <stdio.h>
/* confidential */
int main(int argc, char **argv) {
  int rank, size, steps = 3;
  double cells[1000];
  MPI_Request requests[2];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  FILE *file = fopen("steps.txt", "r");
  if (file) fscanf(file, "%d", &steps);
  for (int step = 0; step < steps; step++) {
    MPI_Irecv(cells, 100, MPI_DOUBLE, (rank + size - 1) % size, 0, MPI_COMM_WORLD, requests);
    MPI_Isend(cells + 100, 100, MPI_DOUBLE, (rank + 1) % size, 0, MPI_COMM_WORLD, requests + 1);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    if (rank == 0 && MPI_Wtime() < 0) MPI_Barrier(MPI_COMM_WORLD);
  }
  if (size == 3) MPI_Recv(cells, 1, MPI_INT, 0, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
`;

const FOLDER = { 'ring.c.gz': gzipSync(RING), 'steps.txt': '20 1 1\n', 'ring.o': Uint8Array.of(127, 0, 1) };

async function predictRing(canShareMemory = false) {
  const engine = engineHere(canShareMemory);
  const stages = new Set();
  const onProgress = ({ stage }) => stages.add(stage);
  const result = await engine.predict(inputsOf(FOLDER), settingsOf({ ranks: 4 }), { onProgress, forTimeline: true });
  onTestFinished(() => engine.close(result.trace.handle));
  return { engine, stages, ...result };
}

describe('a prediction', () => {
  test.each([false, true])('is a trace like any other (shared memory: %s)', async (canShareMemory) => {
    const { engine, stages, trace, traffic, prediction } = await predictRing(canShareMemory);
    expect(trace.info).toMatchObject({ title: 'ring.c on 4 ranks', timeAxis: 'logical', rankCount: 4, prediction });
    expect(stages).toContain('building');
    expect(await engine.analyse(trace.handle, 'matrix', { scope: {} })).toEqual({ ranks: 4, ...traffic.pairs });
    expect([...traffic.pairs.bytes]).toEqual([16000, 16000, 16000, 16000]);
    const structure = await engine.analyse(trace.handle, 'structure', { scope: {} });
    expect(structure.loops).toMatchObject([{ iterations: 20 }]);
    const findings = await engine.analyse(trace.handle, 'findings', { scope: {}, structure });
    expect(findings.map(({ title }) => title)).toEqual(['20 iterations']);
  });

  test('keeps its caveats in a file and in a link, but not its source', async () => {
    const { engine, trace, prediction } = await predictRing();
    const chunks = [];
    await engine.write(trace.handle, { format: 'strobe', name: 'ring' }, (_, bytes) => void chunks.push(bytes));
    const range = { startNs: 0, endNs: trace.info.durationNs };
    const link = await engine.link(trace.handle, { range, view: '', mostCharacters: 100_000 });
    const { diagnostics } = trace.info;
    expect(diagnostics).toMatchObject([{ first: { file: 'ring.c', line: 17 } }]);
    const stored = await readTrace({ 'a.strobe': concat(chunks) });
    expect(JSON.stringify(storedHeader({ ...stored, prediction }))).not.toContain('confidential');
    for (const read of [stored, runToEnd(readLink(link.payload))]) {
      expect(read).toMatchObject({ timeAxis: 'logical', diagnostics });
      expect(read.prediction).toBeUndefined();
    }
  });

  test('that is refused comes with its slice', async () => {
    const { refusal, slice } = await engineHere().predict([{ path: 'ring.c', text: RING }], settingsOf({ ranks: 3 }));
    expect(refusal).toMatchObject({ kind: 'deadlock', places: [{ file: 'ring.c', line: 19 }] });
    expect(slice.keptCount).toBeGreaterThan(0);
  });

  test('says if the program names a file that it cannot be given', async () => {
    const inputs = inputsOf({ ...FOLDER, 'steps.txt': Uint8Array.of(20, 0, 0, 0) });
    const { prediction } = await engineHere().count(inputs, settingsOf({ ranks: 2 }));
    expect(prediction.caveats.at(-1).message).toBe('steps.txt is binary or too large, so the program cannot open it.');
  });

  test.each(['aborted', 'crashed'])('ends its worker if it is %s', async (how) => {
    const controller = new AbortController();
    let isRunning = false;
    const startSlicer = (onCrash) => {
      const { port1, port2 } = new MessageChannel();
      isRunning = true;
      port2.onmessage = () =>
        how === 'aborted' ? controller.abort(new Error('Cancelled.')) : onCrash('out of memory');
      const end = () => {
        isRunning = false;
        port2.close();
      };
      return { port: port1, end };
    };
    const engine = new Engine({
      cores: 1,
      canShareMemory: false,
      start: (role) => serveHere(role, readExtent),
      startSlicer,
    });
    const predicting = engine.predict([], settingsOf(), { signal: controller.signal });
    await expect(predicting).rejects.toThrow(how === 'aborted' ? 'Cancelled.' : 'There is not enough memory');
    expect(isRunning).toBe(false);
  });
});

test('a sweep has a point or a refusal for each number of ranks', async () => {
  const heard = [];
  const points = await engineHere().sweep(inputsOf(FOLDER), settingsOf(), [2, 3, 8, 0], {
    onPoint: (point) => heard.push(point),
  });
  expect(points).toMatchObject([
    { ranks: 2, messages: 40, bytes: 32000, mostPartners: 1, collectiveCalls: 0 },
    { ranks: 3, refusal: { kind: 'deadlock' } },
    { ranks: 8, messages: 160 },
    { ranks: 0, refusal: { kind: 'limit' } },
  ]);
  expect(heard).toEqual(points);
});

test('opening tells source from a trace, even beside numbers that look like a matrix', async () => {
  const failure = (files) =>
    engineHere()
      .open(inputsOf(files))
      .catch((error) => error);
  expect(isSourceNotTrace(await failure(FOLDER))).toBe(true);
  expect(isSourceNotTrace(await failure({ 'notes.txt': 'nothing' }))).toBe(false);
  expect((await engineHere().readSources(inputsOf(FOLDER))).map(({ path }) => path)).toEqual(['ring.c', 'steps.txt']);
});
