import type { Algorithm, AlgorithmChoice, Family } from '../../model/collectiveAlgorithms';
import type { MessageFilter } from '../../model/messageFilter';
import type { Scope, TimeRange } from '../../model/scope';
import type { TrafficKind } from '../../model/traffic';
import type { MessageRef } from '../inspect/details';
import type { SpanRef } from '../inspect/spanRef';
import type { Matrix } from '../matrix/matrix';
import type { TraceInfo } from '../summary/traceInfo';
import type { RankGrouping } from './rankGroups';

export { type RankGrouping, type RankGroups, rankGroups } from './rankGroups';

/** A monitoring window. A message is in it if its send is, and a collective if the last of its ranks enters it there. */
export interface TrafficRequest {
  scope: Scope;
  kinds: readonly TrafficKind[];
  /** By default the scope's. Traffic that does not say what carried it counts if both its ends are members. */
  communicator?: number;
  algorithms?: AlgorithmChoice;
  /** The modelled messages of collectives have no tag, and the mean size of their like. Totals are not filtered. */
  filter?: MessageFilter;
}

export interface Volume {
  messages: number;
  bytes: number;
}

export interface KindVolume extends Volume {
  kind: TrafficKind;
  isModelled: boolean;
  /** Messages by size, if known: entry 0 has the empty ones, and entry k those from 2^(k-1) to 2^k - 1 bytes. */
  sizes?: number[];
  /** The sizes also count the messages inside collectives, which a monitor did not keep apart. */
  sizesIncludeCollective?: boolean;
}

/** What the model made of the calls of one family that it gave one algorithm. */
export interface ModelledCalls extends Volume {
  family: Family;
  algorithm: Algorithm;
  calls: number;
}

export interface TrafficPairs extends Matrix {
  /** Some of it follows from a model of the collectives' algorithms. */
  isModelled: boolean;
  /** Those that were asked for and have traffic. */
  kinds: KindVolume[];
  models: ModelledCalls[];
  /** Collective calls that are left out, since their operation or their members are not known. */
  unmodelledCalls: number;
}

export interface TrafficViewRequest extends TrafficRequest {
  by?: RankGrouping;
  /** How many equal parts of the scope's time to sum over; by default none. */
  columns?: number;
}

/** By column. */
export interface KindSeries {
  kind: TrafficKind;
  messages: Float64Array;
  bytes: Float64Array;
}

export interface TrafficOverTime {
  extent: TimeRange;
  series: KindSeries[];
}

export interface CommunicatorChoice {
  communicator: number;
  name: string;
  size: number;
}

/** Its ranks are the request's groups. */
export interface TrafficOverview extends TrafficPairs {
  overTime?: TrafficOverTime;
  /** If asked for: `target` waited `ns` for `source`. */
  waits?: { source: Int32Array; target: Int32Array; ns: Float64Array };
  /** The trace lacks records, or its clocks disagree. */
  waitsAreIncomplete?: boolean;
  /** Those of two ranks or more that carry something in the trace, whatever the request. */
  communicators: CommunicatorChoice[];
}

export interface TrafficDetailRequest extends TrafficViewRequest {
  source: number;
  target: number;
  /** The earliest, the largest or the longest in flight come first. */
  order: 'time' | 'bytes' | 'flight';
  /** How many messages to list; by default as many as are worth scrolling through. */
  most?: number;
}

export interface ListedMessage extends MessageRef {
  bytes: number;
  tag: number;
  kind: TrafficKind;
}

/** What one cell of the matrix is made of. */
export interface TrafficDetail {
  kinds: KindVolume[];
  overTime?: TrafficOverTime;
  /** The first of the `measured` messages, in the order asked for. */
  messages: ListedMessage[];
  measured: number;
  /** `first` is a rank's part in the first of those calls. */
  models: (ModelledCalls & { first: SpanRef })[];
}

export const hasTraffic = ({ rankCount, counts, totals }: TraceInfo): boolean =>
  totals !== undefined || (rankCount > 1 && counts.messages + counts.collectives > 0);

/** Calls that carry data but have no bytes are ones whose sizes were not recorded. */
export const isUnsized = ({ family, bytes }: ModelledCalls): boolean => bytes === 0 && family !== 'barrier';

export const unsizedCalls = ({ models }: Pick<TrafficPairs, 'models'>): number =>
  models.filter(isUnsized).reduce((sum, { calls }) => sum + calls, 0);

export const KIND_LABELS: Record<TrafficKind, string> = {
  p2p: 'Point-to-point',
  collective: 'Collective',
  oneSided: 'One-sided',
};

/** The least size in a class of `KindVolume.sizes`. */
export const leastOfSizeClass = (sizeClass: number): number => (sizeClass === 0 ? 0 : 2 ** (sizeClass - 1));

/** The entries with the greatest values above 0, greatest first. One pass, since a matrix may have millions. */
export function greatestEntries(values: Float64Array, count: number): number[] {
  const byValue = (a: number, b: number) => values[b] - values[a] || a - b;
  let best: number[] = [];
  let floor = 0;
  for (let entry = 0; entry < values.length; entry++) {
    if (values[entry] <= floor || best.push(entry) < 2 * count) continue;
    best = best.sort(byValue).slice(0, count);
    floor = values[best[count - 1]];
  }
  return best.sort(byValue).slice(0, count);
}
