/**
 * The steps that a system's trace adds to the builder's. The map has kept each part's records without knowing who made
 * them. `merge` settles each part's starting state and finds the lanes; workers then route the records to their lanes,
 * and build each lane's history.
 */
import type { FaultLog } from '../../diagnostics';
import type { Layout } from '../../sink';
import type { Loss } from '../../system';
import { LANE_KINDS, type Lane, type Trace } from '../../trace';
import type { Dictionary } from '../dictionary';
import type { BuiltLane } from '../laneBuilder';
import type { SystemCensus } from './census';
import { type Records, SAMPLE, SWITCH, WAKE } from './chunk';
import { mayBorrow, mergeCpus } from './cpuMerge';
import type { HistoryRules } from './historyBuilder';
import { planSystemLanes } from './lanes';
import { settleLosses } from './losses';
import type { RouteRules, RouteTask } from './router';
import { samplePeriodNs } from './samplePeriod';
import { defineVocabulary } from './vocabulary';

export interface Routing {
  rules: Omit<RouteRules, 'shared'>;
  tasks: RouteTask[];
}

export interface MergedSystem {
  lanes: Lane[];
  laneOfSubject: Int32Array;
  cpuCount: number;
  losses: Loss[];
  routing: Routing;
  history: HistoryRules;
}

/** The kinds of record, as bits, that merging has to see. Mostly there are none. */
export function kindsToExcerpt(census: SystemCensus): number {
  const samples = census.kinds.reduce((all, kinds) => all | kinds, 0) & (1 << SAMPLE);
  return samples | (mayBorrow(census) ? (1 << WAKE) - (1 << SWITCH) : 0);
}

/** `withEvents` are the subjects that have other records. The trace lasts from `shiftNs` to `endNs`, in the reader's time. */
export function mergeSystem(
  census: SystemCensus,
  excerpts: Records[][],
  layout: Layout,
  dictionary: Dictionary,
  withEvents: number[],
  [shiftNs, endNs]: [number, number],
): MergedSystem {
  const states = mergeCpus(census, excerpts, endNs);
  const seen = new Set([...withEvents, ...census.losses.map(({ lane }) => lane)]);
  const { lanes, laneOfSubject } = planSystemLanes(census, layout.hosts ?? [], seen);
  const words = defineVocabulary(census, lanes, layout, dictionary);
  const durationNs = endNs - shiftNs;
  const inTrace = (ns: number) => Math.max(0, Math.min(durationNs, ns - shiftNs));
  const losses = census.losses.map(({ lane, startNs, endNs, ...counts }) => ({
    lane: laneOfSubject[lane],
    startNs: inTrace(startNs),
    endNs: inTrace(startNs > endNs ? startNs : endNs),
    ...counts,
  }));
  const history = {
    words,
    laneKinds: Uint8Array.from(lanes, ({ kind }) => LANE_KINDS.indexOf(kind)),
    laneHosts: Int32Array.from(lanes, ({ clock }) => clock),
    hostExtents: Array.from(layout.hosts ?? [], (_, host) => {
      const { startNs, endNs: lastNs } = census.extents[host] ?? { startNs: shiftNs, endNs };
      return { startNs: inTrace(startNs), endNs: inTrace(lastNs) };
    }),
    samplePeriodNs: samplePeriodNs(census.chunks, excerpts),
    hasLosses: losses.length > 0,
  };
  const { hardIrqCauses, softIrqCauses } = words;
  const { records } = census.subjects.columns;
  return {
    lanes,
    laneOfSubject,
    cpuCount: laneOfSubject.filter((lane, subject) => lanes[lane]?.kind === 'cpu' && records[subject] > 0).length,
    losses,
    history,
    routing: {
      rules: { laneOfSubject, laneCount: lanes.length, shiftNs, kinds: census.kinds, hardIrqCauses, softIrqCauses },
      tasks: census.chunks.splice(0).map((chunk, i) => ({ ...chunk, place: i, states: states[i] })),
    },
  };
}

/** What building a lane costs besides its records, in records. */
const LANE_WEIGHT = 500;

/** Neighbouring lanes in about `count` groups of like work, the heaviest first. `weights` is by lane. */
export function balancedGroups(weights: Float64Array, count: number): number[][] {
  const most = weights.reduce((sum, weight) => sum + weight + LANE_WEIGHT, 0) / count;
  const groups: { lanes: number[]; weight: number }[] = [];
  weights.forEach((own, lane) => {
    const weight = own + LANE_WEIGHT;
    const last = groups.at(-1);
    if (!last || last.weight + weight > most) groups.push({ lanes: [lane], weight });
    else {
      last.lanes.push(lane);
      last.weight += weight;
    }
  });
  return groups.sort((a, b) => b.weight - a.weight).map(({ lanes }) => lanes);
}

/** Widens the lanes to their histories, and gives what the `Trace` says of a system as a whole. */
export function finishSystem(
  { lanes, cpuCount, losses }: Pick<MergedSystem, 'lanes' | 'cpuCount' | 'losses'>,
  built: BuiltLane[],
  faults: FaultLog,
): Pick<Trace, 'cpuCount' | 'losses'> {
  for (const { lane, history } of built) {
    if (!history || history.firstNs > history.lastNs) continue;
    const own = lanes[lane];
    own.firstNs = own.firstNs < history.firstNs ? own.firstNs : history.firstNs;
    own.lastNs = own.lastNs > history.lastNs ? own.lastNs : history.lastNs;
  }
  return { cpuCount, losses: settleLosses(losses, lanes, built, faults) };
}
