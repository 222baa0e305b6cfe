/** Writes the gallery's PyTorch trace: `npx tsx bench/generators/trainingSample.ts`. */
import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { packTar } from 'modern-tar';
import { simulateTraining } from '../../src/testing/training';

const { files } = simulateTraining({
  steps: 12,
  loadNs: () => 13e6,
  slowness: (rank) => (rank === 2 ? 1.25 : 1),
  allReduceNs: 3.4e6,
  reducesLate: true,
});
const archive = await packTar(
  Object.entries(files).map(([path, body]) => ({
    header: { name: `simulated-training/${path}`, size: body.length, mtime: new Date(0) },
    body,
  })),
);
writeFileSync(
  new URL('../../public/samples/simulated-training.tar.gz', import.meta.url),
  gzipSync(archive, { level: 9 }),
);
