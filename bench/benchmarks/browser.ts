/** The page in Chromium: loading, and the cost of a frame. */
import { firstScriptBytes, MOST_FIRST_SCRIPT_BYTES } from '../../e2e/support/scriptBytes';
import { median } from '../../src/analysis/iterations/robust';
import type { Measurement } from '../measurement';
import { type Frames, type Loading, load, panAndZoom, withBlankPage, withPage } from '../page';
import { type TraceName, tracePath } from '../traces';
import { formatSeconds, medianSeconds } from '../wallTime';
import { reportCommand } from './reading';

const RUNS = 3;

async function frameCost(name: TraceName): Promise<Frames & { totalMs: number }> {
  const runs = await withPage(async (page) => {
    await load(page, tracePath(name));
    const all: Frames[] = [];
    while (all.length < RUNS) all.push(await panAndZoom(page));
    return all;
  });
  const [mainMs, storeMs] = [median(runs.map((run) => run.mainMs)), median(runs.map((run) => run.storeMs))];
  return { mainMs, storeMs, totalMs: mainMs + storeMs };
}

const describe = ({ mainMs, storeMs, totalMs }: Awaited<ReturnType<typeof frameCost>>): string =>
  `${totalMs.toFixed(1)} ms (page ${mainMs.toFixed(1)}, store ${storeMs.toFixed(1)})`;

export const browser: Measurement[] = [
  {
    name: 'browser/first-screen',
    async run() {
      const bytes = await withBlankPage(firstScriptBytes);
      return [
        {
          what: 'Script of the start page, gzipped',
          strobe: `${Math.round(bytes / 1000)} kB`,
          goal: `≤ ${MOST_FIRST_SCRIPT_BYTES / 1000} kB`,
          met: bytes <= MOST_FIRST_SCRIPT_BYTES,
        },
      ];
    },
  },
  {
    name: 'browser/load',
    async run() {
      const path = tracePath('otf2-10m-spans');
      const [cliSeconds] = medianSeconds([reportCommand(path)]);
      const runs: Loading[] = [];
      while (runs.length < RUNS) runs.push(await withPage((page) => load(page, path)));
      const seconds = median(runs.map((run) => run.seconds));
      const longestMs = Math.max(...runs.map(({ longestTaskMs }) => longestTaskMs));
      return [
        {
          what: 'Page ready on 10 M spans',
          strobe: `${formatSeconds(seconds)} (${(seconds / cliSeconds).toFixed(2)} ×)`,
          peer: `its own report: ${formatSeconds(cliSeconds)}`,
          goal: '≤ 1.5 × peer',
          met: seconds <= 1.5 * cliSeconds,
        },
        {
          what: 'Longest main-thread task meanwhile',
          strobe: longestMs > 0 ? `${longestMs} ms` : 'under 50 ms',
          goal: '≤ 100 ms',
          met: longestMs <= 100,
        },
      ];
    },
  },
  {
    name: 'browser/frames',
    async run() {
      const [small, large] = [await frameCost('otf2-100k-spans'), await frameCost('otf2-10m-spans')];
      return [
        {
          what: 'Pan or zoom frame on 10 M spans',
          strobe: `${describe(large)}, ${(large.totalMs / small.totalMs).toFixed(2)} ×`,
          peer: `on 100 k spans: ${describe(small)}`,
          goal: '≤ 1.5 × peer, and < 16 ms',
          met: large.totalMs <= 1.5 * small.totalMs && large.totalMs < 16,
        },
      ];
    },
  },
];
