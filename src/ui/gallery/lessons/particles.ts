import type { Lesson } from '../lesson';

export default {
  thumbnail: { view: 'source=particles.c,0', of: '.source-lines', left: 0, top: 72, width: 315 },
  steps: [
    {
      caption:
        'Particles drift between ranks, so the size of a message depends on those received before. Such calls are marked, and carry their data.',
      view: 'source=particles.c,40',
      panelsOpen: true,
      evidence: ['Line 40 is a marked call'],
    },
    {
      caption:
        'Moving the particles is therefore kept, with its floating-point arithmetic. The chain shows how a position becomes the size of a message.',
      view: 'source=particles.c,69',
      panelsOpen: true,
      evidence: ['Line 69 is kept', 'calls MPI_Isend'],
    },
    {
      caption:
        'The particles feed a grid of light, which never acts on them. Its 192 MB and all work on it are dropped.',
      view: 'source=particles.c,27',
      panelsOpen: true,
      evidence: ['Line 27 is dropped', '192 MB of arrays'],
    },
    {
      caption:
        'A pin replaces a condition by your word for it. Here the loop over steps ends after 5 iterations, and the result says that it assumes so.',
      view: 'pins=particles.c,64,5&source=particles.c,64',
      panelsOpen: true,
      evidence: ['Assumes that this condition ends its loop after 5 iterations'],
    },
  ],
} satisfies Lesson;
