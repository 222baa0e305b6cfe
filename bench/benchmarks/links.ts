/** The length of the link that `strobe link` prints for each sample of the gallery. It does not depend on the machine. */

import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { counted, formatCount } from '../../src/model/quantities';
import { isSourceName } from '../../src/model/sourceNames';
import { MOST_LINK_CHARACTERS, USUAL_LINK_CHARACTERS } from '../../src/share/link';
import type { Measurement, Result } from '../measurement';
import { inScratch } from '../scratch';
import { runCommand, strobeCommand } from '../wallTime';

const SAMPLES = fileURLToPath(new URL('../../public/samples/', import.meta.url));
const LAMMPS = 'lammps-demo.tar.gz';
const BASE = 'https://example.org/strobe/';
const GOAL = `≤ ${formatCount(USUAL_LINK_CHARACTERS)}`;

const json = (command: string, sample: string, ...options: string[]) =>
  JSON.parse(runCommand(strobeCommand(command, resolve(SAMPLES, sample), '--json', ...options)));

const linkOf = (sample: string, ...options: string[]): { characters: number; leftOut: string[] } =>
  json('link', sample, '--base', BASE, ...options);

/** With room to spare, so that a link that has grown too long is measured and not made to fit. */
function wholeIterations(): Result {
  const { iterations } = json('report', LAMMPS, '--only', 'loops').loops[0].representative;
  const { characters, leftOut } = linkOf(LAMMPS, '--limit', String(MOST_LINK_CHARACTERS), '--no-fit');
  return {
    what: `Link to ${counted(iterations, 'iteration')} of LAMMPS: all ranks, messages, exact times, the run's digest`,
    strobe: counted(characters, 'character'),
    goal: `${GOAL}, for 2 iterations`,
    met: characters <= USUAL_LINK_CHARACTERS && iterations >= 2 && leftOut.length === 0,
  };
}

function fitted(sample: string, what = sample): Result {
  const { characters, leftOut } = linkOf(sample);
  return {
    what: `Link to ${what}`,
    strobe: `${counted(characters, 'character')}${leftOut.length > 0 ? `, without ${leftOut.join('; ')}` : ''}`,
    goal: GOAL,
    met: characters <= USUAL_LINK_CHARACTERS,
  };
}

const otherSamples = (): string[] => readdirSync(SAMPLES).filter((name) => name.endsWith('.gz') && name !== LAMMPS);

function predicted(program: string): Result {
  return inScratch((folder) => {
    const path = join(folder, 'predicted.strobe');
    runCommand(strobeCommand('predict', SAMPLES + program, '--ranks', '16', '-o', path));
    return fitted(path, `${program}, predicted for 16 ranks`);
  });
}

export const links: Measurement[] = [
  {
    name: 'links',
    run: () => [
      wholeIterations(),
      ...otherSamples().map((sample) => fitted(sample)),
      ...readdirSync(SAMPLES).filter(isSourceName).map(predicted),
    ],
  },
];
