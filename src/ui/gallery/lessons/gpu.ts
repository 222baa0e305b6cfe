import type { Lesson } from '../lesson';

export default {
  thumbnail: {
    view: 'window=180000000,372000000&threads=1&arrows=0&folded=panels,findings',
    of: '.lanes canvas',
    left: 60,
    top: 0,
    width: 720,
  },
  steps: [
    {
      caption:
        'A simulated PyTorch job, one file for each rank. Its step markers give 12 iterations, and the GPUs compute for only 53% of their time.',
      view: 'threads=1&arrows=0&tab=gpu',
      panelsOpen: true,
      evidence: ['12 iterations', 'Mean 53%'],
    },
    {
      caption:
        'Each kernel is followed back to its launch, and charged to the operator around that call. The matrix products of aten::mm take 857 ms.',
      view: 'window=196000000,212000000&threads=1&tab=gpu&gpuPart=operators',
      panelsOpen: true,
      evidence: ['aten::mm 857 ms'],
    },
    {
      caption:
        'At the start of each step every stream is empty, because the host has launched nothing: it waits for the DataLoader. That costs 20% of the run.',
      view: 'window=180000000,310000000&threads=1&arrows=0&tab=gpu&gpuPart=idle',
      panelsOpen: true,
      evidence: ['runs nothing for 144 ms, 20% of its time', 'enumerate(DataLoader)'],
    },
    {
      caption:
        'The gradients are reduced only after the backward pass, so no compute hides the all-reduces. Overlapping them would save up to 17%.',
      view: 'window=215000000,250000000&threads=1&arrows=0&tab=gpu',
      panelsOpen: false,
      evidence: ['only communicates for 122 ms, 17% of its time'],
    },
    {
      caption:
        'The first all-reduce is shortest on rank 2, so that rank comes last. Its kernels take 1.25 times as long, and the others wait for it.',
      view: 'window=215000000,250000000&threads=1&arrows=0&tab=gpu',
      panelsOpen: true,
      evidence: ['Rank 2 is a straggler', 'computes 1.25× as long as theirs'],
    },
  ],
} satisfies Lesson;
