import type { Lesson } from '../lesson';

const RUN = 'ranks=64&args=4000%2040';

export default {
  thumbnail: { view: `${RUN}&source=halo3d.c,0`, of: '.source-lines', left: 0, top: 54, width: 315 },
  steps: [
    {
      caption:
        'This trace of 64 ranks was never run. Strobe worked it out from the C source, whose arrays would take 1.03 TB: it dropped the dim lines, and ran the bright ones.',
      view: RUN,
      panelsOpen: true,
      evidence: ['halo3d.c on 64 ranks', '1.03 TB of arrays'],
    },
    {
      caption:
        'A line is kept only if it can change a peer, a size or a tag. Line 15 sets the length of a block, and the chain at the right follows that to an MPI call.',
      view: `${RUN}&source=halo3d.c,15`,
      panelsOpen: true,
      evidence: ['Line 15 is kept', 'calls MPI_Irecv'],
    },
    {
      caption: 'The stencil is nearly all of the real run’s time. No message depends on its result, so it is dropped.',
      view: `${RUN}&source=halo3d.c,39`,
      panelsOpen: true,
      evidence: ['Line 39 is dropped'],
    },
    {
      caption:
        'A line leads to its messages: this one sends 12,800, with 102 GB. Their partners and sizes are exact. Time is only an order, counted in ticks.',
      view: `${RUN}&source=halo3d.c,90&window=0,200000`,
      panelsOpen: true,
      evidence: ['12,800 messages, 102 GB'],
    },
    {
      caption:
        'A sweep shows what scaling would cost the network: 112,640 messages on 512 ranks. Type any number of ranks in the bar above the timeline for its trace.',
      view: `${RUN}&tab=growth&sweep=8,27,64,216,512`,
      panelsOpen: true,
      evidence: ['512 112,640'],
    },
  ],
} satisfies Lesson;
