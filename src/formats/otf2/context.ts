/** The global definitions resolved into the model's terms: what every part needs to decode its events. */
import type { Category } from '../../model/category';
import { isMpiCall, mpiCategory } from '../../model/mpi';
import type { Layout } from '../../model/sink';
import { type Counter, type Name, NONE } from '../../model/trace';
import {
  type Definitions,
  type MetricMember,
  PARADIGM_MPI,
  type RankGroup,
  type RegionDefinition,
} from './definitions';

export interface CommunicatorLanes {
  /** Its number in the layout. */
  index: number;
  /** The lanes of the ranks that events on it can name. `undefined` for MPI_COMM_SELF. */
  lanes?: Int32Array;
  /** An inter-communicator's second group. A rank names peers in the group that it is not in. */
  otherLanes?: Int32Array;
}

export interface Metric {
  counters: Counter[];
  scales: number[];
}

export interface Otf2Context
  extends Pick<
    Definitions,
    'strings' | 'parameterNames' | 'sourcePlaces' | 'callingContexts' | 'communicatorOfWindow'
  > {
  chunkBytes: number;
  baseTicks: bigint;
  nsPerTick: number;
  regions: Map<number, Name>;
  communicators: Map<number, CommunicatorLanes>;
  metrics: Map<number, Metric>;
}

const PARADIGM_MEASUREMENT = 6;
const PARADIGMS_OF_GPUS = [5, 23];
const CATEGORY_OF_ROLE: Record<number, Category> = {
  15: 'wait',
  16: 'wait',
  23: 'collective',
  24: 'collective',
  25: 'collective',
  26: 'collective',
  27: 'io',
  28: 'p2p',
  29: 'p2p',
};

function categoryOf(text: string, { role, paradigm }: RegionDefinition): Category {
  if (isMpiCall(text) || paradigm === PARADIGM_MPI) return mpiCategory(text);
  if (paradigm === PARADIGM_MEASUREMENT || text.startsWith('EZTrace ')) return 'overhead';
  if (PARADIGMS_OF_GPUS.includes(paradigm) && /Synchronize/.test(text)) return 'wait';
  if (PARADIGMS_OF_GPUS.includes(paradigm) && /Memcpy/.test(text)) return 'dma';
  return CATEGORY_OF_ROLE[role] ?? (text.startsWith('!$omp taskwait') ? 'wait' : 'compute');
}

export function resolveRegions(all: Definitions): Map<number, Name> {
  const names = new Map<number, Name>();
  for (const [id, region] of all.regions) {
    const text = all.strings.get(region.name) || `Region ${id}`;
    // Without a line, tracers put a paradigm or the program's name in place of a file.
    const place = region.line > 0 ? { file: all.strings.get(region.file), line: region.line } : {};
    const flush = text === 'TRACE BUFFER FLUSH' || undefined;
    names.set(id, { text, category: categoryOf(text, region), ...place, flush });
  }
  return names;
}

function counterOf(all: Definitions, member: MetricMember | undefined, id: number): Counter {
  if (!member) return { name: `Metric ${id}`, mode: 'level' };
  const name = all.strings.get(member.name) || `Metric ${id}`;
  const unit = all.strings.get(member.unit);
  const accumulates = (member.mode & 15) === 0;
  const timing = member.mode >> 4;
  return {
    name,
    description: all.strings.get(member.description) || undefined,
    unit: unit && unit !== '#' ? unit : undefined,
    mode: accumulates && timing === 0 ? 'total' : accumulates && timing === 2 ? 'delta' : 'level',
    role: /^(PAPI_TOT_INS|instructions)$/.test(name)
      ? 'instructions'
      : /^(PAPI_TOT_CYC|(cpu-)?cycles)$/.test(name)
        ? 'cycles'
        : undefined,
  };
}

export function resolveMetrics(all: Definitions): Map<number, Metric> {
  const metrics = new Map<number, Metric>();
  for (const [id, members] of all.metricClasses) {
    metrics.set(id, {
      counters: members.map((member) => counterOf(all, all.metricMembers.get(member), member)),
      scales: members.map((member) => all.metricMembers.get(member)?.scale ?? 1),
    });
  }
  for (const [id, metricClass] of all.classOfMetricInstance) {
    const metric = metrics.get(metricClass);
    if (metric) metrics.set(id, metric);
  }
  return metrics;
}

export function resolveCommunicators(
  all: Definitions,
  laneOfRank: number[],
): { byId: Map<number, CommunicatorLanes>; list: Layout['communicators'] } {
  const byId = new Map<number, CommunicatorLanes>();
  const list: Layout['communicators'] = [];
  const lanesOfGroup = new Map<RankGroup, Int32Array>();
  const lanesOf = (group?: RankGroup): Int32Array | undefined => {
    if (!group || group.isSelf) return undefined;
    const lanes =
      lanesOfGroup.get(group) ??
      Int32Array.from(group.isGlobal ? laneOfRank : group.members.map((rank) => laneOfRank[rank] ?? NONE));
    lanesOfGroup.set(group, lanes);
    return lanes;
  };
  for (const [id, { name, group, otherGroup }] of all.communicators) {
    const own = all.rankGroups.get(group);
    const other = otherGroup === undefined ? undefined : all.rankGroups.get(otherGroup);
    if (!own) continue;
    byId.set(id, { index: list.length, lanes: lanesOf(own), otherLanes: lanesOf(other) });
    const ranks = own.members.concat(other?.members ?? []).filter((rank) => laneOfRank[rank] !== undefined);
    list.push({ name: all.strings.get(name) || `Communicator ${id}`, job: 0, ranks });
  }
  return { byId, list };
}
