/** Opening a `.strobe` file, against opening the trace that it was made from. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { formatBytes } from '../../src/model/quantities';
import type { Measurement } from '../measurement';
import { DATA_FOLDER, type TraceName, tracePath } from '../traces';
import { formatSeconds, medianSeconds, runCommand, strobeCommand } from '../wallTime';

const SOURCES: [TraceName, string][] = [
  ['paraver-200mb', '200 MB of Paraver'],
  ['otf2-10m-spans', '10 M OTF2 spans'],
];

export const strobeFile: Measurement[] = SOURCES.map(([name, what]) => ({
  name: `strobe-file/${name}`,
  run() {
    const paths = [join(DATA_FOLDER, `${name}.strobe`), tracePath(name)];
    runCommand(strobeCommand('cut', paths[1], '--from', '0s', '-o', paths[0]));
    const [own, source] = medianSeconds(
      paths.map((path) => strobeCommand('report', path, '--only', 'summary', '--json')),
    );
    return [
      {
        what: `Open ${what} as .strobe (${formatBytes(statSync(paths[0]).size)})`,
        strobe: `${formatSeconds(own)} (${(own / source).toFixed(2)} ×)`,
        peer: `its source: ${formatSeconds(source)}`,
        goal: '≤ 0.5 × peer',
        met: own <= source / 2,
      },
    ];
  },
}));
