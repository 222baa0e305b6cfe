/** The size of the HTML export. */
import { mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { formatBytes } from '../../src/model/quantities';
import type { Measurement } from '../measurement';
import { DATA_FOLDER } from '../traces';
import { runCommand, strobeCommand } from '../wallTime';

const LAMMPS = fileURLToPath(new URL('../../public/samples/lammps-demo.tar.gz', import.meta.url));
const MOST_BYTES = 5e6;

function exportedBytes(...options: string[]): number {
  mkdirSync(DATA_FOLDER, { recursive: true });
  const path = join(DATA_FOLDER, 'lammps.html');
  runCommand(strobeCommand('export', LAMMPS, ...options, '-o', path));
  return statSync(path).size;
}

export const htmlFile: Measurement[] = [
  {
    name: 'html-file/lammps',
    run() {
      const [whole, part] = [exportedBytes(), exportedBytes('--representative')];
      return [
        {
          what: 'The whole LAMMPS sample as one HTML file',
          strobe: `${formatBytes(whole)} (its representative iterations: ${formatBytes(part)})`,
          goal: `≤ ${formatBytes(MOST_BYTES)}`,
          met: whole <= MOST_BYTES,
        },
      ];
    },
  },
];
