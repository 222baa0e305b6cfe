import type { Lesson } from '../lesson';

export default {
  thumbnail: {
    view: 'window=186619557,191133143&arrows=0&folded=panels,findings',
    of: '.lanes canvas',
    left: 50,
    top: 0,
    width: 715,
  },
  steps: [
    {
      caption:
        'A parallel run is mostly one iteration, repeated. Strobe reads the order of the MPI calls, and finds 100 iterations of 1.81 ms here.',
      view: '',
      panelsOpen: false,
      evidence: ['100 iterations of 1.81 ms'],
    },
    {
      caption:
        'Iterations 83–84 stand for the loop within 2.0%. Study or share these, and you have seen the usual case.',
      view: 'window=186619557,191133143',
      panelsOpen: false,
      evidence: ['Iterations 83–84 stand for it within 2.0%'],
    },
    {
      caption:
        'Fold lays all 100 iterations over one another. An edge is upright where they agree, and leans where they differ.',
      view: 'window=186619557,191133143&tab=fold',
      panelsOpen: true,
      evidence: ['100 iterations laid over one'],
    },
    {
      caption:
        'Against a usual iteration, the others stand out. Every 20th rebuilds the neighbour lists, as this one does. That costs 13% of the run.',
      view: 'window=132080364,143656836&selection=range,134092900,141499300&tab=iterations',
      panelsOpen: true,
      evidence: ['Every 20th iteration is slow 13% of run', 'Neighbor::build adds'],
    },
    {
      caption:
        'What is in every iteration is paid for every time. Rank 0 computes 29% of what the median rank does, and then waits. The uneven work costs 10% of the run.',
      view: 'window=53292291,59037809&selection=range,55068300,56949700,r0',
      panelsOpen: false,
      evidence: ['rank 0 has too little 10% of run It computes 29% of the median'],
    },
  ],
} satisfies Lesson;
