import { checkLimit } from '../../model/limits';
import { pushTo } from '../../model/lists';
import type { PlannedLane } from '../../model/sink';
import { type Communicator, NONE } from '../../model/trace';
import type { TrafficTotals } from '../../model/traffic';
import type { Plan } from '../reader';

/** Where a rank ran. */
export interface Seat {
  host: string;
  /** Those of the host. */
  cores?: number;
  core?: number;
}

export interface TotalsInput {
  format: string;
  title: string;
  ranks: number;
  totals: TrafficTotals[];
  communicators?: Communicator[];
  /** By rank. */
  seats?: Map<number, Seat>;
}

/** Nodes come in the order of their first ranks. */
function planLanes({ ranks, seats }: TotalsInput): PlannedLane[] {
  checkLimit('lanes', ranks);
  const byHost = new Map<string | undefined, number[]>();
  for (let rank = 0; rank < ranks; rank++) pushTo(byHost, seats?.get(rank)?.host, rank);
  const lanes: PlannedLane[] = [];
  for (const [node, [host, own]] of [...byHost].entries()) {
    const common = { clock: node, job: 0 };
    const parent = host === undefined ? NONE : lanes.length;
    if (host !== undefined) {
      const cores = own.reduce((most, rank) => Math.max(most, seats?.get(rank)?.cores ?? 0), 0);
      const lane = { key: `n${node}`, name: host, parent: NONE, rank: NONE, ...common, ...(cores > 0 && { cores }) };
      lanes.push({ ...lane, kind: 'node' });
    }
    for (const rank of own) {
      const core = seats?.get(rank)?.core;
      const lane = { key: `r${rank}`, name: `Rank ${rank}`, parent, rank, ...common };
      lanes.push({ ...lane, kind: 'rank', ...(core !== undefined && { core }) });
    }
  }
  checkLimit('lanes', lanes.length);
  return lanes;
}

/** Totals are summed while planning, which leaves no parts to read. */
export function totalsPlan(input: TotalsInput): Plan<null, null> {
  const { format, title, totals, communicators = [] } = input;
  const lanes = planLanes(input);
  return {
    layout: {
      format,
      title,
      baseNs: 0n,
      cpuCount: lanes.reduce((sum, { cores = 0 }) => sum + cores, 0),
      lanes,
      communicators: communicators.map((communicator) => ({ ...communicator, job: 0 })),
      order: 'any',
      openSpansEnd: 'trace',
      totals,
    },
    context: null,
    storedBytes: 0,
    async *parts() {},
  };
}
