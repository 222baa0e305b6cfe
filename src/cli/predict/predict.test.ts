import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { runStrobe } from '../../testing/cli';

const FILES = {
  'src/ring.c': `#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include "tag.h"
#include "width.h"
int main(int argc, char **argv) {
  int rank, size, steps = 2;
  double cells[500], sum = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (argc > 1) steps = atoi(argv[1]);
  if (rank == 0) scanf("%d", &steps);
  MPI_Bcast(&steps, 1, MPI_INT, 0, MPI_COMM_WORLD);
  for (int step = 0; step < steps; step++) {
    MPI_Sendrecv_replace(cells, WIDTH, MPI_DOUBLE, (rank + 1) % size, TAG, (rank + size - 1) % size, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    sum += cells[step];
  }
  MPI_Alltoall(MPI_IN_PLACE, 0, MPI_INT, cells, 1, MPI_CHAR, MPI_COMM_WORLD);
  if (size == 5) MPI_Ssend(cells, 1, MPI_INT, 0, 1, MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
`,
  'src/tag.h': '#define TAG 7\n',
  'src/other.c': 'int main() { return 1; }\n',
  'include/width.h': '#ifndef WIDTH\n#define WIDTH 10\n#endif\n',
  'solver/solver.c': `#include <mpi.h>
int main(int argc, char **argv) {
  double u[10000], error = 1;
  MPI_Init(&argc, &argv);
  while (error > 1e-9) {
    for (int i = 0; i < 100; i++) u[i] = u[i] / 2 + 1;
    error = 2 - u[50];
    MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  }
  MPI_Finalize();
  return 0;
}
`,
  'nosy/nosy.c': '#include "../src/tag.h"\nint main() { return TAG; }\n',
  'steps.txt': '16\n',
};

const cwd = mkdtempSync(join(tmpdir(), 'strobe-predict-'));
afterAll(() => rmSync(cwd, { recursive: true }));
for (const [path, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(cwd, path)), { recursive: true });
  writeFileSync(join(cwd, path), text);
}

const strobe = (words) => runStrobe(words.split(' '), { cwd });
const ring = (words) => strobe(`predict src/ring.c -I include ${words}`);
const jsonOf = async (running) => JSON.parse((await running).stdout);

describe('strobe predict', () => {
  test('prints the traffic as JSON, for the given defines and arguments', async () => {
    const hashOf = (target) =>
      [1, 2, 3]
        .flatMap(() => [target, 7, 160])
        .reduce((hash, word) => Math.imul(hash ^ word, 16777619) >>> 0, 2166136261);
    expect(await jsonOf(ring('--ranks 2 -DWIDTH=20 --json -- 3 --json'))).toMatchObject({
      matrix: {
        messages: [
          [0, 3],
          [3, 0],
        ],
        bytes: [
          [0, 480],
          [480, 0],
        ],
      },
      collectives: { MPI_Bcast: 2, MPI_Alltoall: 2 },
      collectivesByRank: { MPI_Bcast: [1, 1] },
      alltoallBytes: [
        [1, 1],
        [1, 1],
      ],
      sendHash: [hashOf(1), hashOf(0)],
      savings: { droppedArrays: [{ name: 'cells', file: 'src/ring.c', bytes: 8000 }] },
      warnings: [],
    });
  });

  test('lists entries above 1,024 ranks', async () => {
    const { matrix, alltoallBytes } = await jsonOf(ring('--ranks 2000 --json'));
    expect([matrix.entries.length, matrix.entries.at(-1)]).toEqual([2000, [1999, 0, 2, 160]]);
    expect(alltoallBytes).toEqual({ bySender: Array(2000).fill(2000) });
  });

  test.each(['run.strobe', 'run.prv'])('writes %s, which other commands read', async (output) => {
    const predicted = await jsonOf(ring(`--ranks 4 --input steps.txt -o ${output} --json`));
    const { matrix, loops } = await jsonOf(strobe(`report ${output} --only matrix,loops --json`));
    expect(matrix).toEqual(predicted.matrix);
    expect(loops).toMatchObject([{ iterations: 16 }]);
  });

  test('writes a trace that is not measured for waits', async () => {
    await ring('--ranks 4 -o logical.strobe');
    expect(await jsonOf(strobe('report logical.strobe --only waits --json'))).toEqual({
      warnings: [expect.objectContaining({ message: "This trace's time is logical, so it cannot give waits." })],
    });
  });

  test('shows the slice and what it saves', async () => {
    const { stdout } = await ring('--ranks 4 --show-slice');
    for (const line of [/^\* 14 {4}MPI_Bcast/m, /^\+ 15 /m, /^> 16 /m, /^ {2}17 /m, /cells +src\/ring.c:8 +16 kB/])
      expect(stdout).toMatch(line);
  });

  test('suggests a pin, and says what a pinned result assumes', async () => {
    expect((await strobe('predict solver --ranks 2')).stdout).toMatch(
      /--pin solver.c:5=ITERATIONS +while \(error > 1e-9\)/,
    );
    const pinned = await jsonOf(strobe('predict solver --ranks 2 --pin solver/solver.c:5=12 --json'));
    expect(pinned).toMatchObject({ collectives: { MPI_Allreduce: 24 }, caveats: [{ kind: 'pin', line: 5 }] });
    expect(pinned.warnings[0].message).toMatch(/^solver.c:5: /);
  });

  test('sweeps over rank counts, past one that is refused', async () => {
    const { status, stdout } = await ring('--ranks 2,5,64');
    expect(status).toBe(0);
    for (const line of [/^ +5 +refused$/m, /^ +64 +128 +10.2 kB +1 +128 /m, /Ranks 0-4 are in MPI_Ssend/])
      expect(stdout).toMatch(line);
  });

  test.each([
    ['predict src/ring.c -I include --ranks 5', 1, /deadlocks.*\n {2}src\/ring.c:20: Ranks 0-4 are in MPI_Ssend/],
    ['predict src/ring.c -I include --ranks 2 --max-steps 1e6 -- 9000000', 1, /1,000,000 steps/],
    ['predict nosy/nosy.c --ranks 1', 1, /nosy.c:1: .*tag.h/],
    ['report solver', 1, /solver.c is a program's source/],
    ['predict solver --ranks 0', 2, /from 1 to 65536/],
    ['predict solver --ranks 2 --pin solver.c:5', 2, /FILE:LINE=true/],
    ['predict solver --ranks 2,4 -o run.strobe', 2, /one number of ranks/],
    ['predict --ranks 2 -- solver', 2, /missing required argument/],
  ])('%s fails', async (words, status, cause) => {
    expect(await strobe(words)).toEqual({ status, stdout: '', stderr: expect.stringMatching(cause) });
  });
});
