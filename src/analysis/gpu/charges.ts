/** Charges each kernel and copy to the operator that launched it. */
import { type Scope, scopeRanges, type TimeRange } from '../../model/scope';
import { firstAbove } from '../../model/search';
import { stage, type Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { namedSpan } from '../inspect/spanRef';
import { gpusIn, type Work } from './gpus';
import type { Charge, OperatorLevel } from './results';

const WORK_PER_SLICE = 1 << 13;

/** A launch outside every operator, as of a CUDA graph, goes to the innermost annotation around it. */
function operatorOf({ batches, names, tracks }: Trace, work: Work, i: number, level: OperatorLevel): number {
  if (work.launchLane[i] === NONE) return NONE;
  const { rows, spans } = batches[work.launchLane[i]];
  const [call, ns] = [work.launchSpan[i], work.launchNs[i]];
  let operator = NONE;
  let annotation = NONE;
  for (const { track, first, end } of rows) {
    if (tracks[track].kind !== 'stack') continue;
    // With times in whole microseconds, a sibling of the call may seem to hold its start.
    if (call >= first && call < end) break;
    const span = firstAbove(spans.startNs, ns, first, end) - 1;
    if (span < first || spans.endNs[span] < ns) continue;
    const name = spans.name[span];
    if (names[name].role === 'annotation') annotation = name;
    if (names[name].role !== 'operator') continue;
    if (level === 'outermost') return name;
    operator = name;
  }
  return operator === NONE ? annotation : operator;
}

/** NaN if it is in no range, since work of no length may still be in one. */
function timeIn(ranges: TimeRange[], endsNs: number[], startNs: number, endNs: number): number {
  let ns = Number.NaN;
  for (let i = firstAbove(endsNs, startNs); i < ranges.length; i++) {
    if (ranges[i].startNs >= endNs && ranges[i].startNs > startNs) break;
    ns = (ns || 0) + Math.min(endNs, ranges[i].endNs) - Math.max(startNs, ranges[i].startNs);
  }
  return ns;
}

type Tally = Omit<Charge, 'longest'> & { longestNs: number; lane: number; span: number };

/** Most time first. Work counts as far as it runs in the scope, whenever it was launched. */
export function* gpuCharges(trace: Trace, { scope, level }: { scope: Scope; level: OperatorLevel }): Task<Charge[]> {
  const ranges = scopeRanges(trace, scope);
  const endsNs = ranges.map(({ endNs }) => endNs);
  const gpus = yield* stage(gpusIn(trace, scope), 0, 0.3);
  const tallies = new Map<number, Tally>();
  for (const [done, { work }] of gpus.entries()) {
    for (let i = 0; i < work.name.length; i++) {
      if (i % WORK_PER_SLICE === 0) yield 0.3 + (0.7 * (done + i / work.name.length)) / gpus.length;
      const ns = timeIn(ranges, endsNs, work.startNs[i], work.endNs[i]);
      if (Number.isNaN(ns)) continue;
      const operator = operatorOf(trace, work, i, level);
      const key = (operator + 1) * trace.names.length + work.name[i];
      let tally = tallies.get(key);
      if (!tally) {
        tally = { operator, kernel: work.name[i], count: 0, ns: 0, longestNs: -1, lane: NONE, span: NONE };
        tallies.set(key, tally);
      }
      tally.count++;
      tally.ns += ns;
      if (ns <= tally.longestNs) continue;
      tally.longestNs = ns;
      tally.lane = work.lane[i];
      tally.span = work.span[i];
    }
  }
  return Array.from(tallies.values(), ({ longestNs: _, lane, span, ...sums }) => ({
    ...sums,
    longest: namedSpan(trace, lane, span),
  })).sort((a, b) => b.ns - a.ns);
}
