/** Exporting tables, by one process and by as many as there are cores. */
import { rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import type { Measurement } from '../measurement';
import { DATA_FOLDER, tracePath } from '../traces';
import { type Command, formatSeconds, medianSeconds, strobeCommand } from '../wallTime';

export const tables: Measurement[] = [
  {
    name: 'tables/parquet',
    run() {
      const [output, processes] = [join(DATA_FOLDER, 'tables.parquet'), Math.max(2, availableParallelism())];
      const alone = strobeCommand('export', tracePath('otf2-1m-spans'), '-o', output);
      const launched: Command = ['mpirun', '--allow-run-as-root', '--oversubscribe', '-n', String(processes), ...alone];
      const [one, several] = medianSeconds(which.sync('mpirun', { nothrow: true }) ? [alone, launched] : [alone]);
      rmSync(output, { recursive: true });
      return [
        {
          what: `1 M spans of OTF2 as Parquet, by ${processes} processes`,
          strobe: several === undefined ? "mpirun is missing: install Debian's openmpi-bin" : formatSeconds(several),
          peer: `One process: ${formatSeconds(one)}`,
          goal: 'faster than one process',
          met: several === undefined ? undefined : several < one,
        },
      ];
    },
  },
];
