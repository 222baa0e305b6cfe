/** The totals of a 27-point stencil on a ring of ranks, as Open MPI's monitoring and as a plain matrix. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const STRIDES = [-100, 0, 100]
  .flatMap((z) => [-10, 0, 10].flatMap((y) => [-1, 0, 1].map((x) => x + y + z)))
  .filter((stride) => stride !== 0);
const MESSAGES = 50;

function pairs(ranks: number, line: (source: number, target: number, bytes: number) => string): string {
  const ofRank = (rank: number) =>
    STRIDES.map((stride) => line(rank, (rank + stride + ranks) % ranks, MESSAGES * 64 * (200 - Math.abs(stride))));
  return Array.from({ length: ranks }, (_, rank) => ofRank(rank).join('')).join('');
}

export function writeMonitoring(folder: string, ranks: number): void {
  const histogram = Array.from({ length: 66 }, (_, bin) => (bin === 13 ? MESSAGES : 0)).join(',');
  const lines = pairs(
    ranks,
    (from, to, bytes) => `E\t${from}\t${to}\t${bytes} bytes\t${MESSAGES} msgs sent\t${histogram}\n`,
  );
  writeFileSync(join(folder, 'run.prof'), `# POINT TO POINT\n${lines}`);
}

export function writeMatrix(folder: string, ranks: number): void {
  writeFileSync(
    join(folder, 'matrix.txt'),
    pairs(ranks, (from, to, bytes) => `${from} ${to} ${bytes} ${MESSAGES}\n`),
  );
}
