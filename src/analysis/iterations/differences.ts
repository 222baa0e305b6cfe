/** What some iterations do that others do not: which names, on which lanes, for how long. */
import { laneActivity } from '../../model/activity';
import type { Category } from '../../model/category';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import type { Difference } from './iterationResults';
import { NameTally, weightedMeans } from './nameTally';

/** As many as a reader takes in at a glance. */
const MOST_DIFFERENCES = 4;
const MOST_LANES_LISTED = 8;
/** A name that explains less of the change in duration than this is noise. */
const LEAST_PART = 0.1;
/** A lane shares a difference if it has this much of the worst lane's. */
const PART_OF_WORST = 0.5;
/** A cause goes before waiting that is up to this many times as long; a smaller one did not lead to it. */
const CAUSE_WEIGHT = 3;
/** Communication that typical iterations do not have may be a cause, or may be where the ranks wait for one. */
const EXTRA_CALL_WEIGHT = 1.5;

const WAITING: readonly Category[] = ['p2p', 'wait', 'lock', 'collective', 'blocked', 'idle'];

/** Whether time in this category is mostly spent waiting for other lanes. */
export const isWaiting = (category: Category): boolean => WAITING.includes(category);

/** Whether the time is a lane's own doing, such as computation or I/O. */
export const isCause = ({ names }: Trace, { name }: Difference): boolean => !isWaiting(names[name].category);

/** Whether the number of calls differs the same way as the time does. */
export const hasExtraCalls = ({ extraCalls, extraNs }: Difference): boolean => Math.round(extraCalls) * extraNs > 0;

export interface Comparison {
  boundariesNs: Float64Array;
  lanes: number[];
  /** Ascending iterations. The mean of the one is set against the mean of the other. */
  subject: Int32Array;
  reference: Int32Array;
}

interface LaneDifference {
  lane: number;
  ns: number;
  calls: number;
}

function summarise(name: number, byLane: LaneDifference[]): Difference {
  byLane.sort((a, b) => Math.abs(b.ns) - Math.abs(a.ns));
  const main = byLane.filter(({ ns }) => ns / byLane[0].ns >= PART_OF_WORST);
  const mean = (field: 'ns' | 'calls') => main.reduce((sum, lane) => sum + lane[field], 0) / main.length;
  const lanes = main.slice(0, MOST_LANES_LISTED).map(({ lane }) => lane);
  return { name, extraNs: mean('ns'), extraCalls: mean('calls'), lanes, laneCount: main.length };
}

/** The few differences that go the same way as the duration does, causes first. */
export function* differences(
  trace: Trace,
  { boundariesNs, lanes, subject, reference }: Comparison,
): Task<Difference[]> {
  if (subject.length === 0 || reference.length === 0) return [];
  const runs = weightedMeans(boundariesNs, [
    [subject, 1],
    [reference, -1],
  ]);
  const meanNs = (some: Int32Array) =>
    some.reduce((sum, i) => sum + boundariesNs[i + 1] - boundariesNs[i], 0) / some.length;
  const changeNs = meanNs(subject) - meanNs(reference);
  if (changeNs === 0) return [];
  const tally = new NameTally(trace.names.length);
  const byName = new Map<number, LaneDifference[]>();
  for (const [done, lane] of lanes.entries()) {
    yield* stage(tally.addLane(laneActivity(trace, lane), runs), done / lanes.length, 1);
    for (const name of tally.touched) {
      // A call that was never left only fills the time that the other lanes took.
      if (trace.names[name].partial) continue;
      if (tally.ns[name] / changeNs < LEAST_PART * PART_OF_WORST) continue;
      const byLane = byName.get(name) ?? [];
      byLane.push({ lane, ns: tally.ns[name], calls: tally.calls[name] });
      byName.set(name, byLane);
    }
    tally.clear();
  }
  const weight = (difference: Difference) =>
    Math.abs(difference.extraNs) *
    (isCause(trace, difference) ? CAUSE_WEIGHT : hasExtraCalls(difference) ? EXTRA_CALL_WEIGHT : 1);
  return Array.from(byName, ([name, byLane]) => summarise(name, byLane))
    .filter(({ extraNs }) => extraNs / changeNs >= LEAST_PART)
    .sort((a, b) => weight(b) - weight(a))
    .slice(0, MOST_DIFFERENCES);
}
