import { counted, formatBytes, formatQuantity, formatShare } from '../../model/quantities';
import type { Matrix } from '../matrix/matrix';
import type { PlacementMethod } from './machine';
import type { Seating } from './topology/seating';
import { nodesOfCores } from './topology/topology';

/** Where the traffic has no sizes, each message stands for a byte in all figures. */
export type Weight = 'bytes' | 'messages';

export const WEIGHTS: Record<Weight, { cost: string; format(value: number): string; amount(value: number): string }> = {
  bytes: { cost: 'Hop-bytes', format: formatBytes, amount: formatBytes },
  messages: { cost: 'Message hops', format: formatQuantity, amount: (count) => counted(count, 'message') },
};

export interface Arrangement {
  coreOfRank: Int32Array;
  /** The sum, over all traffic, of its bytes times the edges of the tree between its two cores. */
  hopBytes: number;
  /** The bytes that go from one node to another. */
  networkBytes: number;
}

/** The traffic that goes between neighbours at one depth of the tree, and no higher. */
export interface LevelTraffic {
  /** `Between nodes`. */
  label: string;
  /** That of the vertices at which it turns round; 0 for the root. */
  depth: number;
  beforeBytes: number;
  afterBytes: number;
}

export interface Placement {
  seating: Seating;
  method: PlacementMethod;
  weight: Weight;
  /** Collective calls that weigh nothing, since their sizes are not known. */
  unsizedCalls: number;
  /** Without what ranks send to themselves; and the part of that which follows from a model of collectives. */
  bytes: number;
  modelledBytes: number;
  before: Arrangement;
  after: Arrangement;
  /** The share of `before`'s hop-bytes that `after` saves. */
  gain: number;
  /** From the top down, and only where the tree divides. */
  levels: LevelTraffic[];
  pairs?: Matrix;
}

export const METHOD_LABELS: Record<PlacementMethod, string> = { multilevel: 'multilevel', treematch: 'TreeMatch' };

/** A smaller one is not worth a launcher's file. */
const LEAST_GAIN = 0.01;

export const hasGain = ({ gain }: Placement): boolean => gain >= LEAST_GAIN;

export const currentLabel = ({ seating }: Placement): string => (seating.isRecorded ? 'As recorded' : 'Rank order');

/** The verdict in a few words, and a sentence on it. */
export function describeGain(placed: Placement): { title: string; text: string } {
  const { seating, bytes, gain, before, after, levels } = placed;
  const current = seating.isRecorded ? 'the recorded placement' : 'rank order';
  const { amount } = WEIGHTS[placed.weight];
  const cost = WEIGHTS[placed.weight].cost.toLowerCase();
  const title = 'Nothing to gain';
  if (bytes === 0) return { title, text: 'No rank sends data to another here.' };
  if (levels.length < 2) {
    const { nodes, leaves } = seating.topology;
    const where =
      nodes.length === 1
        ? 'All ranks are on one node, and all'
        : nodes.length === leaves.length
          ? 'Each rank has a node to itself, and all'
          : 'All';
    return { title, text: `${where} cores are equally far apart. A topology with more levels may tell them apart.` };
  }
  if (gain === 0) return { title, text: `No placement was found that is better than ${current}.` };
  if (!hasGain(placed)) {
    return {
      title: 'Next to nothing to gain',
      text: `The best placement found saves ${formatShare(gain)} of the ${cost} of ${current}.`,
    };
  }
  const [from, to] = [before, after].map(({ networkBytes }) => amount(networkBytes));
  const network = from === to ? '' : ` Traffic between nodes goes from ${from} to ${to}.`;
  return {
    title: `${formatShare(gain)} fewer ${cost}`,
    text: `This improves on ${current}.${network}`,
  };
}

/** What to keep in mind about the figures. */
export function placementNotes(placed: Placement): string[] {
  const { seating, weight, unsizedCalls, bytes, modelledBytes, before, after } = placed;
  const nodeOf = nodesOfCores(seating.topology);
  const [had, has] = [before, after].map(({ coreOfRank }) => new Set(coreOfRank.map((core) => nodeOf[core])).size);
  return [
    weight === 'messages' && 'This traffic has no sizes, so all messages weigh the same.',
    unsizedCalls > 0 &&
      `The input gives no size for ${counted(unsizedCalls, 'collective call')}, so those weigh nothing.`,
    hasGain(placed) &&
      `${WEIGHTS[weight].cost} weigh traffic by distance. They are not a measured speed-up: time a run to know that.`,
    modelledBytes > 0 &&
      `${formatShare(modelledBytes / bytes)} of the ${weight} are those of collectives, which were modelled and not measured.`,
    seating.assumesCores === true &&
      'The input does not say which cores the ranks had, so rank order is assumed within each node.',
    has < had &&
      `The ranks now fill ${counted(has, 'node')} in place of ${had}, which leaves each less memory and bandwidth.`,
  ].filter((note) => note !== false);
}
