/** Chrome JSON: against `JSON.parse`, against the Perfetto UI, and at a size that no string can hold. */

import { statSync } from 'node:fs';
import { median } from '../../src/analysis/iterations/robust';
import type { Measurement } from '../measurement';
import { megabytes } from '../measurement';
import { load, withPage } from '../page';
import { findPerfettoUi, loadInPerfetto, PERFETTO_VARIABLE } from '../perfettoUi';
import { probeCommand } from '../probe';
import { tracePath } from '../traces';
import { type Command, formatSeconds, medianSeconds, runCommand, strobeCommand } from '../wallTime';

const RUNS = 3;
const PARSE = `const { traceEvents } = JSON.parse(fs.readFileSync(process.argv[1], 'utf8'));
  const report = { events: traceEvents.length, peakBytes: process.resourceUsage().maxRSS * 1024 };
  process.stdout.write(JSON.stringify(report), () => process.exit());`;

const peakOf = (command: Command): number => JSON.parse(runCommand(command)).peakBytes;

export const chrome: Measurement[] = [
  {
    name: 'chrome/parse',
    async run() {
      const path = tracePath('chrome-3m');
      const commands: Command[] = [
        (await probeCommand('memoryProbe'))(path),
        ['sh', '-c', '"$@"; exit $?', 'sh', process.execPath, '-e', PARSE, path],
      ];
      const report = strobeCommand('report', path, '--only', 'summary', '--json');
      const [seconds, peerSeconds, reportSeconds] = medianSeconds([...commands, report]);
      const [bytes, peerBytes] = commands.map(peakOf);
      return [
        {
          what: `Load of 3 M events (${megabytes(statSync(path).size)} of Chrome JSON), with all indexes`,
          strobe: `${formatSeconds(seconds)} (${(seconds / peerSeconds).toFixed(2)} ×)`,
          peer: `JSON.parse: ${formatSeconds(peerSeconds)}`,
          goal: '≤ 1/3 × peer',
          met: 3 * seconds <= peerSeconds,
        },
        {
          what: 'The same by strobe report, which builds no index for the timeline',
          strobe: `${formatSeconds(reportSeconds)} (${(reportSeconds / peerSeconds).toFixed(2)} ×)`,
          peer: `JSON.parse: ${formatSeconds(peerSeconds)}`,
          goal: '≤ 1/3 × peer',
          met: 3 * reportSeconds <= peerSeconds,
        },
        {
          what: 'Peak resident memory, with all indexes',
          strobe: `${megabytes(bytes)} (${(bytes / peerBytes).toFixed(2)} ×)`,
          peer: `JSON.parse: ${megabytes(peerBytes)}`,
          goal: '≤ 1/2 × peer',
          met: 2 * bytes <= peerBytes,
        },
      ];
    },
  },
  {
    name: 'chrome/page',
    async run() {
      const path = tracePath('chrome-3m');
      const runs: number[] = [];
      while (runs.length < RUNS) runs.push((await withPage((page) => load(page, path))).seconds);
      const seconds = median(runs);
      const result = {
        what: 'From file to drawn timeline, 3 M events',
        strobe: formatSeconds(seconds),
        goal: '≥ 10 × as fast',
      };
      const ui = findPerfettoUi();
      if (!ui) return [{ ...result, peer: `skipped: set ${PERFETTO_VARIABLE} to the folder of a Perfetto UI` }];
      const peerSeconds = await loadInPerfetto(ui.folder, path);
      return [
        {
          ...result,
          strobe: `${result.strobe} (${(peerSeconds / seconds).toFixed(1)} × as fast)`,
          peer: `Perfetto UI ${ui.version}: ${formatSeconds(peerSeconds)}`,
          met: peerSeconds >= 10 * seconds,
        },
      ];
    },
  },
  {
    name: 'chrome/large',
    async run() {
      const path = tracePath('chrome-15m');
      const { seconds } = await withPage((page) => load(page, path));
      const what = `Page ready on ${(statSync(path).size / 1e9).toFixed(1)} GB of Chrome JSON`;
      return [{ what, strobe: formatSeconds(seconds), goal: 'opens', met: true }];
    },
  },
];
