export interface Sample {
  title: string;
  facts: string;
  about: string;
  /** Relative to the app. */
  url: string;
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
        },
        {
          title: 'A web shop on Linux (simulated)',
          facts: 'CTF · 4 CPUs · 120 requests',
          about:
            'A kernel trace in LTTng’s form, made by a simulator. Every 25 ms a worker waits for a thread that waits ' +
            'for the disk. From 1.1 s a batch job fills CPU 3, so wake-ups queue behind it. A few reads and fsyncs are ' +
            'slow, and near the end CPU 1 loses events.',
          url: 'samples/simulated-shop.tar.gz',
        },
      ];
