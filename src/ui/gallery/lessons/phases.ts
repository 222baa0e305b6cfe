import type { Lesson } from '../lesson';

export default {
  thumbnail: {
    view: 'window=300000000,1300000000&tab=phases&folded=findings',
    of: '.panel',
    left: 160,
    top: 2,
    width: 312,
  },
  steps: [
    {
      caption:
        'The spectral method needs no names of calls, only timing. It turns these 4 ranks into one signal: how long the computations under way are.',
      view: 'tab=phases',
      panelsOpen: true,
      evidence: ['4 ranks', 'sum of burst durations'],
    },
    {
      caption:
        'Wavelets find where that signal is busy, which leaves out the start and the end. There its autocorrelation peaks at 95.2 ms: the period.',
      view: 'window=241000000,1770000000&tab=phases',
      panelsOpen: true,
      evidence: ['241 ms – 1.77 s', 'The autocorrelation peaks at 95.2 ms'],
    },
    {
      caption: 'Take one iteration as the scope, and the same method finds the loop within it: a period of 5.01 ms.',
      view: 'window=438000000,534000000&scope=iteration,0,1&tab=phases',
      panelsOpen: true,
      evidence: ['The autocorrelation peaks at 5.01 ms'],
    },
    {
      caption: 'The order of the calls agrees: 15 iterations of 95.0 ms, each with 12 of 5.03 ms.',
      view: 'window=439000000,630000000&tab=iterations',
      panelsOpen: true,
      evidence: ['15 × 95.0 ms', '12 × 5.03 ms inner', 'From the order of calls'],
    },
  ],
} satisfies Lesson;
