import { isMpiCall } from '../mpi';
import type { Layout } from '../sink';
import { type Communicator, type Lane, type LaneBatch, type Name, NONE } from '../trace';

/**
 * Gives world ranks to the lanes of the jobs that use MPI, job after job; the processes of other jobs (counter readers,
 * say) are not ranks. If no job uses MPI, the first is taken to.
 */
export function assignWorldRanks(
  layout: Layout,
  lanes: Lane[],
  batches: LaneBatch[],
  names: Name[],
  usesMpi?: (lane: number) => boolean,
): { rankCount: number; communicators: Communicator[] } {
  const sizes = new Map<number, number>();
  for (const { job, rank } of layout.lanes) if (rank !== NONE) sizes.set(job, Math.max(sizes.get(job) ?? 0, rank + 1));
  const jobs = [...sizes.keys()].sort((a, b) => a - b);
  const isMpi = jobs.length > 1 ? names.map(({ text }) => isMpiCall(text)) : [];
  const talking = new Set<number>();
  layout.lanes.forEach(({ job }, lane) => {
    if (jobs.length === 1 || talking.has(job)) return;
    const { sent, spans } = batches[lane];
    if (usesMpi?.(lane) || sent.peer.length > 0 || spans.name.some((name) => isMpi[name])) talking.add(job);
  });

  const firstRank = new Map<number, number>();
  let rankCount = 0;
  for (const job of talking.size > 0 ? jobs.filter((job) => talking.has(job)) : jobs.slice(0, 1)) {
    firstRank.set(job, rankCount);
    rankCount += sizes.get(job) ?? 0;
  }
  const worldRank = (job: number, rank: number): number => {
    const first = firstRank.get(job);
    return first === undefined || rank === NONE ? NONE : first + rank;
  };
  layout.lanes.forEach(({ job, rank }, i) => {
    lanes[i].rank = worldRank(job, rank);
    if (lanes[i].kind === 'rank' && lanes[i].rank === NONE) lanes[i].kind = 'process';
  });
  const communicators = layout.communicators.map(({ name, job, ranks }) => ({
    name,
    ranks: ranks.map((rank) => worldRank(job, rank)).filter((rank) => rank !== NONE),
  }));
  return { rankCount, communicators };
}
