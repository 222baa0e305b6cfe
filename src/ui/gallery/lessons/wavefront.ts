import type { Lesson } from '../lesson';

const RUN = 'ranks=36&args=240%204';

export default {
  thumbnail: { view: `${RUN}&window=0,4200000`, of: '.lanes canvas', left: 0, top: 0, width: 520 },
  steps: [
    {
      caption:
        'A transport sweep in Fortran, predicted for 36 ranks. Each waits for its neighbours upwind, so work crosses the grid as a wave, from one corner after another.',
      view: `${RUN}&window=0,4200000`,
      panelsOpen: false,
      evidence: ['wavefront.f90 on 36 ranks'],
    },
    {
      caption:
        'Only the first rank reads the grid’s size, and sizes of messages depend on it. So this broadcast is marked: unlike the others, it carries its data.',
      view: `${RUN}&source=wavefront.f90,43`,
      panelsOpen: true,
      evidence: ['Line 43 is a marked call'],
    },
    {
      caption:
        'The matrix is that of a real run: 885 MB in 38,400 messages, between neighbours in the grid. It is ready for placement before the job is ever submitted.',
      view: `${RUN}&tab=traffic`,
      panelsOpen: true,
      evidence: ['885 MB in 38,400 messages'],
    },
  ],
} satisfies Lesson;
