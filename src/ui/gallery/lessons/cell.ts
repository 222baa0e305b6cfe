import type { Lesson } from '../lesson';

export default {
  thumbnail: {
    view: 'window=20400000,20900000&arrows=0&folded=panels,findings',
    of: '.lanes canvas',
    left: 0,
    top: 125,
    width: 700,
  },
  steps: [
    {
      caption:
        'The PPE and 6 SPEs are on one axis, though they share no clock: an SPE has only a decrementer, which starts anew with each run.',
      view: 'subLanes=0',
      panelsOpen: false,
      evidence: ['6 SPEs'],
    },
    {
      caption:
        'Strobe aligns them by what must come first. A mailbox word cannot be read before it is written, so every such pair bounds a run’s offset.',
      view: 'window=1750000,2250000&subLanes=0',
      panelsOpen: false,
      evidence: ['156 mailbox words'],
    },
    {
      caption: 'The bounds leave a little play, and Strobe states it: no run’s clock is off by more than 31.3 ns.',
      view: 'subLanes=0&tab=cell&cell=runs',
      panelsOpen: true,
      evidence: ['±31.3 ns'],
    },
    {
      caption:
        'This is double buffering. Under each context its DMA tags take turns: one buffer fills while the SPE computes on the other.',
      view: 'window=20400000,20800000&arrows=0',
      panelsOpen: false,
      evidence: ['DMA pending'],
    },
    {
      caption: 'So the transfers hide behind the computation. Each SPE waits for DMA for only 0.8% of the time.',
      view: 'subLanes=0&tab=cell',
      panelsOpen: true,
      evidence: ['Context 1 90% 1.0% 0.8%', 'Context 6 90% 1.0% 0.8%'],
    },
  ],
} satisfies Lesson;
