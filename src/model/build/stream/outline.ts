import { FaultLog } from '../../diagnostics';
import type { TimeRange } from '../../scope';
import type { Layout } from '../../sink';
import type { Dictionary } from '../dictionary';
import { LaneLog, type LaneRun } from '../laneLog';
import { TraceBuilder, type WholeRun } from '../traceBuilder';
import type { LateRecords } from './lateRecords';

/** What the first pass learns of a run, and a trace of only some of its records must share with it. */
export interface Outline {
  layout: Layout;
  dictionary: Dictionary;
  late: LateRecords;
  /** How many pairs of lanes exchange messages. */
  pairs: number;
  /** In the reader's times, as are the lanes'. */
  extent: TimeRange;
  lanes: { minNs: number; maxNs: number; usesMpi: boolean; cancels: boolean }[];
}

/** In one buffer, which can go to a worker without a copy. */
function runOf(lane: number, log: LaneLog): LaneRun {
  const buffer = new ArrayBuffer(8 * log.numberCount + 4 * log.wordCount);
  const numbers = new Float64Array(buffer, 0, log.numberCount);
  const words = new Int32Array(buffer, numbers.byteLength, log.wordCount);
  numbers.set(log.numbers.subarray(0, log.numberCount));
  words.set(log.words.subarray(0, log.wordCount));
  return { lane, words, numbers, ...log.extent() };
}

/**
 * A builder that has been given the logs of each lane, and the whole run's times, names and ranks. What it finds amiss
 * comes of the missing records, so it is not told.
 */
export function builderOf(
  { layout, dictionary, lanes }: Outline,
  takeLogs: (lane: number) => LaneLog[],
  collectivesBefore?: WholeRun['collectivesBefore'],
): TraceBuilder {
  const usesMpi = (lane: number) => lanes[lane].usesMpi;
  const builder = new TraceBuilder(layout, new FaultLog(), { dictionary, usesMpi, collectivesBefore });
  const same = ({ items }: { items: unknown[] }) => Int32Array.from(items.keys());
  const { regions, sites, readings, texts } = dictionary;
  const renumbering = { regions: same(regions), sites: same(sites), readings: same(readings), texts: same(texts) };
  for (const [lane, { minNs, maxNs }] of lanes.entries()) {
    const logs = takeLogs(lane);
    for (const log of logs.length > 0 ? logs : [new LaneLog()]) {
      builder.addRun({ ...runOf(lane, log), minNs, maxNs, renumbering });
    }
  }
  return builder;
}
