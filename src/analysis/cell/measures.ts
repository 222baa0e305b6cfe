import { type CellTable, callKind } from '../../model/cell';
import type { Trace } from '../../model/trace';
import { durationIn, spanSlices } from '../profile/spanSlices';
import type { CellLaneTime, CellReport, CellTimeKind } from './results';
import { ratio, type Within } from './tallies';

export const sumOf = (times: CellLaneTime[], kind: CellTimeKind): number =>
  times.reduce((sum, { ns }) => sum + ns[kind], 0);

export interface Demand {
  /** The most calls of `spe_context_run` that are open at once. */
  most: number;
  /** The share of the time in them that their contexts have no SPE. */
  unmet: number;
}

/** Over the whole machine, whichever lanes the scope has: a context waits for an SPE because of all the others. */
export function demandForSpes(trace: Trace, { runs }: CellTable, within: Within): Demand {
  const isRun = trace.names.map(({ text }) => callKind(text) === 'run');
  const lanes = [...trace.lanes.keys()].filter((lane) => trace.lanes[lane].kind === 'thread');
  const [starts, ends]: number[][] = [[], []];
  let askedNs = 0;
  for (const slice of spanSlices(trace, { ranges: within.ranges, lanes })) {
    const { name, startNs, endNs } = slice.spans;
    for (let span = slice.first; span < slice.end; span++) {
      if (!isRun[name[span]]) continue;
      askedNs += durationIn(slice, span);
      starts.push(Math.max(slice.fromNs, startNs[span]));
      ends.push(Math.min(slice.toNs, endNs[span]));
    }
  }
  const byEnd = Float64Array.from(ends).sort();
  let [most, ended] = [0, 0];
  for (const [before, ns] of Float64Array.from(starts).sort().entries()) {
    while (byEnd[ended] <= ns) ended++;
    most = Math.max(most, before + 1 - ended);
  }
  const heldNs = runs.reduce((sum, { startNs, endNs }) => sum + within.ns(startNs, endNs), 0);
  return { most, unmet: Math.max(0, ratio(askedNs - heldNs, askedNs)) };
}

export function measures(report: Omit<CellReport, 'measures'>, demand: Demand): CellReport['measures'] {
  const { dma, dmaCommands, runNs, scopeNs, time } = report;
  const used = time.spes.filter(({ runs }) => runs > 0);
  const mostNs = used.reduce((most, { ns }) => Math.max(most, ns.compute), 0);
  return {
    'single-buffered-dma': ratio(dma.bareWaits.totalNs, runNs),
    'small-dma': ratio(dma.small.count, dmaCommands),
    'misaligned-dma': ratio(dma.misaligned.count, dmaCommands),
    'mailbox-stall': ratio(report.mailboxStalls.totalNs, runNs),
    'spe-imbalance': ratio(mostNs - ratio(sumOf(used, 'compute'), used.length), mostNs),
    oversubscription: runNs > 0 ? demand.unmet : 0,
    'startup-cost': ratio(sumOf(time.threads, 'setup'), scopeNs),
    'lock-contention': ratio(report.locks[0]?.misses.totalNs ?? 0, runNs),
    'serial-dacs': ratio(report.dacs.waits.totalNs, scopeNs),
  };
}
