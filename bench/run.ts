/** `npm run bench [-- PATTERN…]` runs the measurements whose names match, and prints a Markdown table. */
import { availableParallelism, cpus, totalmem, type } from 'node:os';
import { browser } from './benchmarks/browser';
import { callTree } from './benchmarks/callTree';
import { chrome } from './benchmarks/chrome';
import { clocks } from './benchmarks/clocks';
import { htmlFile } from './benchmarks/htmlFile';
import { kernel } from './benchmarks/kernel';
import { largePage } from './benchmarks/largePage';
import { links } from './benchmarks/links';
import { loops } from './benchmarks/loops';
import { memory } from './benchmarks/memory';
import { monitor } from './benchmarks/monitor';
import { placement } from './benchmarks/placement';
import { reading } from './benchmarks/reading';
import { search } from './benchmarks/search';
import { slicing } from './benchmarks/slicing';
import { streaming } from './benchmarks/streaming';
import { strobeFile } from './benchmarks/strobeFile';
import { tables } from './benchmarks/tables';
import { tenfold } from './benchmarks/tenfold';
import { waits } from './benchmarks/waits';
import type { Measurement, Result } from './measurement';

const MEASUREMENTS: Measurement[] = [
  ...reading,
  ...memory,
  ...kernel,
  ...loops,
  ...clocks,
  ...waits,
  ...search,
  ...callTree,
  ...tenfold,
  ...placement,
  ...monitor,
  ...slicing,
  ...strobeFile,
  ...links,
  ...htmlFile,
  ...tables,
  ...browser,
  ...largePage,
  ...chrome,
  ...streaming,
];

const print = (line: string): boolean => process.stdout.write(`${line}\n`);
const printRow = (cells: string[]): boolean => print(`| ${cells.join(' | ')} |`);
const verdict = ({ met }: Result): string => (met === undefined ? 'not judged' : met ? 'met' : '**missed**');

function describeMachine(): string {
  const hardware = `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `${hardware}; ${type()} ${process.arch}; Node ${process.versions.node}`;
}

const patterns = process.argv.slice(2).map((pattern) => new RegExp(pattern));
const chosen = MEASUREMENTS.filter(
  ({ name }) => patterns.length === 0 || patterns.some((pattern) => pattern.test(name)),
);
if (chosen.length === 0) {
  process.stderr.write(`No benchmark matches. They are: ${MEASUREMENTS.map(({ name }) => name).join(', ')}.\n`);
  process.exit(2);
}

const results: Result[] = [];
for (const { name, run } of chosen) {
  process.stderr.write(`Measuring ${name}\n`);
  try {
    results.push(...(await run()));
  } catch (error) {
    process.stderr.write(`${(error as Error).message}\n`);
    results.push({ what: name, strobe: 'failed', goal: '–' });
    process.exitCode = 1;
  }
}
print(`${describeMachine()}\n`);
printRow(['Measurement', 'Strobe', 'Peer', 'Goal', 'Verdict']);
printRow(new Array<string>(5).fill('---'));
for (const result of results) printRow([result.what, result.strobe, result.peer ?? '–', result.goal, verdict(result)]);
