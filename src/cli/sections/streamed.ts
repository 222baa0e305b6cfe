import { describeCovered } from '../../model/describeExcerpt';
import { counted, formatBytes, formatCount } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import { headed, type Section } from './section';

/** It leads every report of a streamed trace, in place of `excerpt`. */
export const streamedSection: Section = {
  applies: ({ isStreamed }) => isStreamed === true,
  async compute({ trace: { info, streamed }, limits, windowKeys = [] }) {
    const { excerpt } = info;
    if (!streamed || !excerpt) return { json: null, lines: () => [] };
    const { memoryBytes, neededBytes, longestWindowNs, sampledLanes, loopsIn } = streamed;
    const window = excerpt.endNs > excerpt.startNs ? { startNs: excerpt.startNs, endNs: excerpt.endNs } : null;
    const active = info.lanes.filter(({ firstNs }) => !Number.isNaN(firstNs)).length;
    const where = loopsIn ? `, from ${describeCovered(info, loopsIn)}` : '';
    return {
      json: {
        memoryBytes: Math.round(memoryBytes),
        neededBytes: Math.round(neededBytes),
        window,
        windowKeys,
        longestWindowNs: Math.round(longestWindowNs),
        sampledLanes: sampledLanes.map((lane) => info.lanes[lane].key),
        loopsIn: loopsIn ?? null,
        limits,
      },
      lines: () =>
        headed('Streamed', [
          `Loaded whole, it would take about ${formatBytes(neededBytes)}. The budget is ${formatBytes(memoryBytes)}.`,
          `Loops were looked for on ${formatCount(sampledLanes.length)} of ${counted(Math.max(active, sampledLanes.length), 'lane')}${where}.`,
          ...(window ? [`Of the window from ${describeCovered(info, window)} alone: ${windowKeys.join(', ')}.`] : []),
          `--from and --to open any window of up to about ${formatDuration(longestWindowNs)}.`,
          ...limits.map(({ keys, message }) => `${keys.join(', ')}: ${message}`),
        ]),
    };
  },
};
