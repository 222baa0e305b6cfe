/** The gallery's samples, one for each method. `docs/stories.md` says how to add one. */

import type { RunChoice } from '../../share/settings/prediction';
import type { Step } from '../../share/settings/story';
import type { Lesson } from './lesson';

export interface Sample {
  /** Names its thumbnails. */
  id: string;
  method: string;
  title: string;
  facts: string;
  about: string;
  /** Relative to the app. */
  url: string;
  /** For a program: what it is first run with. */
  run?: Partial<RunChoice>;
  lesson(): Promise<{ default: Lesson }>;
}

export const thumbnailUrl = ({ id }: Sample, theme: 'light' | 'dark'): string => `thumbnails/${id}-${theme}.webp`;

export const storyOf = async ({ lesson }: Sample): Promise<Step[]> =>
  (await lesson()).default.steps.map(({ evidence, ...step }) => step);

export const CATALOGUE: Sample[] = [
  {
    id: 'loops',
    method: 'Loops and iterations',
    title: 'LAMMPS molecular dynamics',
    facts: 'OTF2 · 8 ranks · replayed times',
    about: 'Two steps stand for a hundred. One rank has little to do, and every 20th step is slow.',
    url: 'samples/lammps-demo.tar.gz',
    lesson: () => import('./lessons/loops'),
  },
  {
    id: 'phases',
    method: 'Spectral phases',
    title: 'A loop within a loop',
    facts: 'Paraver · 4 ranks · simulated',
    about: 'Wavelets and autocorrelation find both periods from timing alone.',
    url: 'samples/simulated-nested.tar.gz',
    lesson: () => import('./lessons/phases'),
  },
  {
    id: 'waits',
    method: 'Wait states',
    title: 'Four ways to wait',
    facts: 'OTF2 · 8 ranks · simulated',
    about: 'Late senders, late receivers and two collectives, each followed back to its cause.',
    url: 'samples/simulated-waits.tar.gz',
    lesson: () => import('./lessons/waits'),
  },
  {
    id: 'gpu',
    method: 'GPU time',
    title: 'Training on four GPUs',
    facts: 'PyTorch · 4 ranks · simulated',
    about: 'A slow data loader, all-reduces that nothing hides, and a straggler.',
    url: 'samples/simulated-training.tar.gz',
    lesson: () => import('./lessons/gpu'),
  },
  {
    id: 'placement',
    method: 'Monitoring and placement',
    title: 'Who talks to whom',
    facts: 'Open MPI · 64 ranks · recorded',
    about: 'No trace, only totals: enough to say which ranks should share a node.',
    url: 'samples/monitored-64.tar.gz',
    lesson: () => import('./lessons/placement'),
  },
  {
    id: 'slicing',
    method: 'Prediction by slicing',
    title: 'A terabyte that never ran',
    facts: 'C source · 64 ranks · predicted',
    about: 'The communication of a stencil code, worked out from its source for any number of ranks.',
    url: 'samples/halo3d.c',
    run: { ranks: 64, args: '4000 40' },
    lesson: () => import('./lessons/slicing'),
  },
  {
    id: 'wavefront',
    method: 'Prediction from Fortran',
    title: 'A wavefront sweep',
    facts: 'Fortran source · 36 ranks · predicted',
    about: 'A pipeline crosses the grid from each corner, and no flux is ever computed.',
    url: 'samples/wavefront.f90',
    run: { ranks: 36, args: '240 4' },
    lesson: () => import('./lessons/wavefront'),
  },
  {
    id: 'particles',
    method: 'Marked messages and pins',
    title: 'Particles on a ring',
    facts: 'C source · 16 ranks · predicted',
    about: 'Sizes depend on data received earlier, so the slice carries just that data.',
    url: 'samples/particles.c',
    lesson: () => import('./lessons/particles'),
  },
  {
    id: 'clocks',
    method: 'Clock alignment',
    title: 'Clocks that disagree',
    facts: 'OTF2 · 4 ranks · recorded',
    about: 'Ranks leave a collective before others enter it, until their clocks are repaired.',
    url: 'samples/lammps-eztrace.tar.gz',
    lesson: () => import('./lessons/clocks'),
  },
  {
    id: 'kernel',
    method: 'Kernel states and wake paths',
    title: 'A web shop on Linux',
    facts: 'CTF · 4 CPUs · simulated',
    about: 'A worker waits for a thread that waits for the disk, and a batch job fills a CPU.',
    url: 'samples/simulated-shop.tar.gz',
    lesson: () => import('./lessons/kernel'),
  },
  {
    id: 'cell',
    method: 'Cell timelines',
    title: 'A healthy Cell run',
    facts: 'Cell listing · 6 SPEs · simulated',
    about: 'Each SPE computes on one buffer while DMA fills the other.',
    url: 'samples/simulated-cell-healthy.cell.gz',
    lesson: () => import('./lessons/cell'),
  },
  {
    id: 'antipatterns',
    method: 'Cell antipatterns',
    title: 'A starved Cell run',
    facts: 'Cell listing · 8 SPEs · simulated',
    about: 'The PPE fetches one block at a time, so the SPEs wait at their mailboxes.',
    url: 'samples/simulated-cell-starved.cell.gz',
    lesson: () => import('./lessons/antipatterns'),
  },
];
