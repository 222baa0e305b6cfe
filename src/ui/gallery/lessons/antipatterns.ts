import type { Lesson } from '../lesson';

export default {
  thumbnail: {
    view: 'window=5000000,11000000&arrows=0&subLanes=0&folded=panels,findings',
    of: '.lanes canvas',
    left: 0,
    top: 135,
    width: 720,
  },
  steps: [
    {
      caption:
        'This run has 8 SPEs and gets little from them. Strobe measures it against the known antipatterns of Cell programs.',
      view: 'subLanes=0',
      panelsOpen: false,
      evidence: ['8 SPEs'],
    },
    {
      caption: 'The symptom: the SPEs spend 52% of their time at their mailboxes, waiting to be told what to do next.',
      view: 'window=13061597,15409154&selection=range,13866263,14604488,ctx6&subLanes=0',
      panelsOpen: false,
      evidence: ['SPEs wait for the PPE at their mailboxes', '52% of the SPEs’ time'],
    },
    {
      caption:
        'The cause is on the PPE. It fetches one block over DaCS, waits, and only then serves a mailbox. That waiting is 78% of the run; several transfers in flight would hide it.',
      view: 'window=2061029,3139809&selection=range,2527725,2673113,ppe4100&tab=cell&subLanes=0&cell=waits',
      panelsOpen: true,
      evidence: ['DaCS transfers go one at a time 78% of run'],
    },
    {
      caption:
        'Not every antipattern matters. All 8,968 DMA commands move less than a cache line, but cost under 0.1% for now. Fix the PPE first.',
      view: 'window=11285332,12166194&tab=cell&cell=dma',
      panelsOpen: true,
      evidence: ['smaller than a cache line <0.1% of run 8,968 of 8,968 DMA commands'],
    },
  ],
} satisfies Lesson;
