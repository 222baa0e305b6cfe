import type { Lesson } from '../lesson';

export default {
  thumbnail: {
    view: 'window=690000000,845000000&arrows=0&showWaits=1&folded=panels,findings',
    of: '.lanes canvas',
    left: 60,
    top: 0,
    width: 720,
  },
  steps: [
    {
      caption:
        'Time in MPI is often not time spent moving data. Strobe matches each call with its partners, and finds that these ranks wait for 44% of their time.',
      view: 'showWaits=1&tab=waits',
      panelsOpen: true,
      evidence: ['All waiting 4.90 s 44%'],
    },
    {
      caption:
        'A late sender: the odd ranks sit in MPI_Recv until their partners get to MPI_Send. Over the run that takes 14% of the ranks’ time.',
      view: 'window=697000000,760000000&showWaits=1&tab=waits&waitPattern=lateSender',
      panelsOpen: false,
      evidence: ['Late sender 14%'],
    },
    {
      caption:
        'A late receiver is the reverse: MPI_Ssend cannot return before the receive has begun. That takes another 11%.',
      view: 'window=745000000,805000000&arrows=0&showWaits=1&tab=waits&waitPattern=lateReceiver',
      panelsOpen: false,
      evidence: ['Late receiver 11%'],
    },
    {
      caption:
        'Collectives wait for their last rank. Strobe follows each wait back to its cause: at the barrier, the largest is the computation of rank 7.',
      view: 'window=745000000,845000000&arrows=0&showWaits=1&tab=waits&waitsPart=causes&waitPattern=waitAtBarrier',
      panelsOpen: true,
      evidence: ['Passed on Rank 7: Outside MPI MPI_Barrier'],
    },
    {
      caption:
        'The critical path runs through whichever rank the others wait for. Only work on it makes the run longer, and 64% of it is on rank 6.',
      view: 'window=690000000,990000000&arrows=0&showCriticalPath=1&tab=waits&waitsPart=path',
      panelsOpen: true,
      evidence: ['Rank 6 900 ms 64%'],
    },
  ],
} satisfies Lesson;
