/** What the builder needs, besides a job's records, to make a trace of them. */
import type { FaultTally } from '../../model/diagnostics';
import type { Caveat } from '../../model/prediction';
import type { Layout, PlannedLane } from '../../model/sink';
import { NONE } from '../../model/trace';
import type { FinishedJob } from './job';

const rest = { text: 'Outside MPI', category: 'compute' } as const;

export function layoutOf({ rankCount, communicators }: FinishedJob, title: string): Layout {
  const lanes = Array.from({ length: rankCount }, (_, rank): PlannedLane => {
    return { key: `r${rank}`, name: `Rank ${rank}`, kind: 'rank', parent: NONE, clock: 0, rank, job: 0, rest };
  });
  return {
    format: 'predicted',
    title,
    baseNs: 0n,
    cpuCount: 0,
    lanes,
    communicators: communicators.map(({ name, ranks }) => ({ name, job: 0, ranks: [...ranks] })),
    order: 'recorded',
    openSpansEnd: 'lane',
    isLogical: true,
  };
}

/** As diagnostics, caveats outlive the source, which no file or link carries. */
export function faultsOf(caveats: Caveat[]): FaultTally[] {
  return caveats.map(({ kind, message, file, line }, index) => ({
    fault: { code: `${kind}-${index + 1}`, one: message.replace(/\.$/, '') },
    count: 1,
    first: file ? { file, line } : {},
  }));
}
