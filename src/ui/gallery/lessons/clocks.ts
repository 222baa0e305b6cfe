import type { Lesson } from '../lesson';

export default {
  thumbnail: { view: 'window=0,260000000&folded=panels,findings', of: '.lanes canvas', left: 130, top: 0, width: 360 },
  steps: [
    {
      caption:
        'Each rank stamps its events with its own clock. Here rank 0 seems to be well into its loop while the others still wait for its broadcast.',
      view: 'window=0,260000000',
      panelsOpen: false,
      evidence: ['Rank 0', 'Times on different lanes cannot be compared'],
    },
    {
      caption:
        'No rank can leave a broadcast before its root has entered it. Strobe checks 575 such pairs of cause and effect, and 284 are the wrong way round.',
      view: 'tab=clocks',
      panelsOpen: true,
      evidence: ['4 clocks, 575 pairs', '284 reversed'],
    },
    {
      caption:
        'Each pair bounds the offset between two clocks. Together they pin every clock down, to within 8.40 µs at worst, and all pairs come out in order.',
      view: 'aligned=1&tab=clocks',
      panelsOpen: true,
      evidence: ['± 8.40 µs', 'Aligned delays all in order'],
    },
    {
      caption:
        'The same stretch, aligned. Rank 0 in fact started last, and all enter the loop together. No duration was changed.',
      view: 'aligned=1&window=0,260000000',
      panelsOpen: false,
      evidence: ['The clocks are aligned', 'Rank 0'],
    },
  ],
} satisfies Lesson;
