import type { Lesson } from '../lesson';

export default {
  thumbnail: { view: 'tab=traffic&matrixLog=1', of: '.matrix-cells', left: 0, top: 70, width: 240 },
  steps: [
    {
      caption:
        'Open MPI’s monitoring keeps no times, only who sent how much to whom. That is enough for this matrix of 64 ranks and 54.8 MB.',
      view: 'tab=traffic',
      panelsOpen: true,
      evidence: ['64 ranks · 854 k messages · 54.8 MB'],
    },
    {
      caption:
        'Collectives are messages too. Monitoring counts them below the MPI call, and so shows the pattern of their algorithms: 7.79 MB that no send in the program accounts for.',
      view: 'tab=traffic&kinds=collective&matrixLog=1',
      panelsOpen: true,
      evidence: ['Collective 7.79 MB'],
    },
    {
      caption:
        'Suppose the job gets 3 nodes with 72 cores in all. Strobe puts ranks that talk much close together: traffic between nodes falls from 12.2 MB to 9.47 MB.',
      view: 'tab=placement&topology=3x2x12',
      panelsOpen: true,
      evidence: ['3 nodes, 6 packages, 72 cores', 'Traffic between nodes goes from 12.2 MB to 9.47 MB'],
    },
    {
      caption:
        'Here is each rank’s core, ready to save as a rankfile. It has 6.2% fewer hop-bytes; only a timed run can tell how much faster that is.',
      view: 'tab=placement&topology=3x2x12&placementPart=machine',
      panelsOpen: true,
      evidence: ['6.2% fewer hop-bytes', 'Ranks by core'],
    },
    {
      caption:
        'The gain depends on the machine. On 4 nodes with 64 cores, nothing better than rank order is found, and Strobe says so.',
      view: 'tab=placement&topology=4x2x8',
      panelsOpen: true,
      evidence: ['4 nodes, 8 packages, 64 cores', 'No placement was found that is better than rank order'],
    },
  ],
} satisfies Lesson;
