/** Ranks that talk much to each other ran on different nodes, and need not have. */
import { Sweep, traceCategories } from '../../../model/activity';
import { CATEGORIES } from '../../../model/category';
import { counted, formatBytes, formatShare } from '../../../model/quantities';
import { SPANS_PER_SLICE, stage, type Task } from '../../../model/task';
import { NONE } from '../../../model/trace';
import { TRAFFIC_KINDS } from '../../../model/traffic';
import { layerSurface } from '../../lod/strips';
import { demandOf, networkBytes, placeOn } from '../../placement/placement';
import { recordedNodes, seating } from '../../placement/topology/seating';
import { trafficPairs } from '../../traffic/pairs';
import { type Inquiry, LEAST_SHARE } from '../finder';
import type { Finding } from '../finding';

/** What a node is taken to send, in bytes a nanosecond. A trace does not tell transfer from waiting well enough. */
const NODE_BYTES_PER_NS = 1;
/** The least part of the traffic between nodes that must go; and, with no time to set it against, the least bytes. */
const LEAST_CUT = 0.2;
const LEAST_BYTES = 1e6;
/** Libraries often take the nodes into account in their collectives, which the model does not. */
const MOST_MODELLED = 0.5;
/** Above this the search would hold up the other findings. */
const MOST_RANKS = 16_384;

const IS_COMMUNICATION = CATEGORIES.map((category) => ['p2p', 'wait', 'collective'].includes(category));

/** That of the rank which has least. What the others have beyond it is imbalance, which no placement mends. */
function* communicationNs({ trace, lanes, ranges }: Inquiry): Task<number> {
  const categories = traceCategories(trace);
  const ranks = lanes.filter((lane) => trace.lanes[lane].kind === 'rank');
  let least = ranks.length > 0 ? Number.POSITIVE_INFINITY : 0;
  for (const [done, lane] of ranks.entries()) {
    let ns = 0;
    for (const { startNs, endNs } of ranges) {
      const sweep = new Sweep(layerSurface(trace, lane, {}), startNs, endNs);
      for (let count = 0; ns < least && sweep.next(); count++) {
        if (sweep.name !== NONE && IS_COMMUNICATION[categories[sweep.name]]) ns += sweep.endNs - sweep.startNs;
        if (count % SPANS_PER_SLICE === 0) yield done / ranks.length;
      }
    }
    least = Math.min(least, ns);
  }
  return least;
}

export function* findMisplacement(inquiry: Inquiry): Task<Finding[]> {
  const { trace, ranges, runNs, chosenLanes } = inquiry;
  const nodes = recordedNodes(trace).length;
  if (nodes < 2 || nodes === trace.rankCount || trace.rankCount > MOST_RANKS) return [];
  const isTimed = trace.timeAxis === 'real';
  const transferNs = (bytes: number) => bytes / nodes / NODE_BYTES_PER_NS;
  const matters = (bytes: number) => (isTimed ? transferNs(bytes) >= LEAST_SHARE * runNs : bytes >= LEAST_BYTES);

  const scope = { ranges: trace.timeAxis === 'none' ? undefined : ranges, lanes: chosenLanes };
  const pairs = yield* stage(trafficPairs(trace, { scope, kinds: TRAFFIC_KINDS }), 0, 0.3);
  const [seats, demand] = [seating(trace), demandOf(trace, pairs)];
  if (!matters(networkBytes(seats.topology, demand, seats.current))) return [];
  const placed = yield* stage(placeOn(seats, demand, pairs, { method: 'multilevel', effort: 'quick' }), 0.3, 0.8);
  const [had, has] = [placed.before.networkBytes, placed.after.networkBytes];
  const modelled = placed.modelledBytes / placed.bytes;
  if (had - has < LEAST_CUT * had || !matters(had - has) || modelled > MOST_MODELLED) return [];

  const spentNs = isTimed ? yield* stage(communicationNs(inquiry), 0.8, 1) : 0;
  const share = isTimed ? Math.min(transferNs(had - has), (spentNs * (had - has)) / had) / runNs : 0;
  if (isTimed && share < LEAST_SHARE) return [];
  const evidence = [
    `${formatBytes(had)} of ${formatBytes(placed.bytes)} go between the ${counted(nodes, 'node')}; with the ranks in other places, ${formatBytes(has)} would.`,
    isTimed &&
      `The cost is an estimate: those bytes at 1 GB/s a node, and at most their part of the ${formatShare(spentNs / runNs)} that every rank spends communicating.`,
    modelled > 0 && `${formatShare(modelled)} of the bytes are modelled from collectives.`,
  ];
  const window = { startNs: ranges[0]?.startNs ?? 0, endNs: ranges.at(-1)?.endNs ?? 0 };
  return [
    {
      id: 'placement',
      title: `Another placement would take ${formatShare(1 - has / had)} of the traffic off the network`,
      share,
      evidence: evidence.filter(Boolean).join(' '),
      advice: 'Start the job with the rankfile from the Placement tab or from strobe place, and time it.',
      view: { label: 'Show the placement', window, panel: 'placement', settings: { topology: [''] } },
    },
  ];
}
