import { formatBytes, formatCount, formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import type { Trace } from '../../../model/trace';
import type { CellInstance, CellReport, DmaCommands } from '../../cell/results';
import { ratio } from '../../cell/tallies';
import { ofSpeTime, type Rule, viewOf } from './rule';

const FEWEST_BARE_WAITS = 8;
const FEWEST_COMMANDS = 32;
/** A view shows about this many waits on each side of its example: enough to see the rhythm. */
const WAITS_AROUND = 3;

function typicalView(trace: Trace, { runNs, dma, dmaCommands }: CellReport, label: string, examples: CellInstance[]) {
  const periodNs = runNs / (dma.waits.count || dmaCommands);
  return viewOf(trace, label, 'dma', examples[examples.length >> 1], Math.max(1, WAITS_AROUND * periodNs));
}

export const singleBuffered: Rule = (report, trace, measure) => {
  const { bareWaits, waits } = report.dma;
  if (bareWaits.count < FEWEST_BARE_WAITS || 2 * bareWaits.count < waits.count) return undefined;
  return {
    title: 'SPEs wait for each DMA as soon as they issue it',
    share: measure,
    evidence: `${formatCount(bareWaits.count)} of ${formatCount(waits.count)} tag waits follow their command at once and leave nothing pending, so no transfer overlaps computation. They take ${formatDuration(bareWaits.totalNs / bareWaits.count)} each, and ${ofSpeTime(measure)}.`,
    advice: 'Double-buffer: issue the get for the next block under a second tag before computing this one.',
    view: typicalView(trace, report, 'Show a typical wait', bareWaits.examples),
  };
};

/** The trace does not show what a command's shape costs. It cannot be more than all tag waits. */
function badCommands(report: CellReport, trace: Trace, { count, examples }: DmaCommands, what: string) {
  const share = ratio(report.dma.waits.totalNs, report.runNs);
  const all = report.dmaCommands;
  return {
    share,
    evidence: `${formatCount(count)} of ${formatCount(all)} DMA commands (${formatShare(count / all)}) ${what}. The cost is at most that of all tag waits: ${ofSpeTime(share)}.`,
    view: typicalView(trace, report, 'Show such a command', examples),
  };
}

export const smallDma: Rule = (report, trace) => {
  const { small } = report.dma;
  if (small.count < FEWEST_COMMANDS) return undefined;
  const mean = formatBytes(Math.round(small.bytes / small.count));
  return {
    title: 'DMA commands are smaller than a cache line',
    ...badCommands(report, trace, small, `move under 128 bytes, ${mean} on average`),
    advice: 'Move larger blocks, up to 16 KB a command, or gather scattered pieces with one DMA list.',
  };
};

export const misalignedDma: Rule = (report, trace) => {
  const { misaligned } = report.dma;
  if (misaligned.count < FEWEST_COMMANDS) return undefined;
  return {
    title: 'DMA buffers are not on cache lines',
    ...badCommands(
      report,
      trace,
      misaligned,
      'have an address that is not a multiple of 128, which slows the transfer',
    ),
    advice: 'Align both buffers to 128 bytes: the one in main memory, and the one in the local store.',
  };
};
