import type { Step } from '../../share/settings/story';
import { DOUBLE_BUFFERED_MOTIF, type Motif, ranksMotif, STARVED_MOTIF, SYSTEM_MOTIF } from './motifs';

export interface Sample {
  title: string;
  facts: string;
  about: string;
  /** Relative to the app. */
  url: string;
  motif: Motif;
  story?: Step[];
}

/** The one-file viewer has nothing beside it to fetch. */
export const SAMPLES: Sample[] =
  import.meta.env.MODE === 'viewer'
    ? []
    : [
        {
          title: 'LAMMPS molecular dynamics',
          facts: 'OTF2 · 8 ranks · 100 steps',
          about:
            'Rank 0 holds a void and mostly waits; neighbour lists are rebuilt every 20 steps. Calls, peers and sizes are ' +
            'those of a real run. Times are replayed: measured CPU time for computation, 2 µs plus 1 ns a byte for a ' +
            'message, and 3 µs a tree level for a collective.',
          url: 'samples/lammps-demo.tar.gz',
          motif: ranksMotif(8, 2),
        },
        {
          title: 'A web shop on Linux (simulated)',
          facts: 'CTF · 4 CPUs · 120 requests',
          about:
            'A kernel trace in LTTng’s form, made by a simulator. Every 25 ms a worker waits for a thread that waits ' +
            'for the disk. From 1.1 s a batch job fills CPU 3, so wake-ups queue behind it. A few reads and fsyncs are ' +
            'slow, and near the end CPU 1 loses events.',
          url: 'samples/simulated-shop.tar.gz',
          motif: SYSTEM_MOTIF,
        },
        {
          title: 'A healthy Cell run (simulated)',
          facts: 'Cell listing · 6 SPEs · 29 ms',
          about:
            'Each SPE computes on one buffer while DMA fills the other, and the PPE keeps its mailbox full. Zoom in to ' +
            'see the two tags take turns. A model wrote this listing; no hardware did.',
          url: 'samples/simulated-cell-healthy.cell.gz',
          motif: DOUBLE_BUFFERED_MOTIF,
        },
        {
          title: 'A starved Cell run (simulated)',
          facts: 'Cell listing · 8 SPEs · 21 ms',
          about:
            'The PPE fetches one block at a time over DaCS, so the SPEs spend half their time at their mailboxes, and ' +
            'they move their data 64 bytes at a time. This listing too comes from a model.',
          url: 'samples/simulated-cell-starved.cell.gz',
          motif: STARVED_MOTIF,
        },
      ];
