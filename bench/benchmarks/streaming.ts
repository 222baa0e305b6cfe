/** Traces far past a cap on memory: `strobe report` and `strobe cut` stream them. */
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { formatBytes, formatQuantity } from '../../src/model/quantities';
import type { Measurement, Result } from '../measurement';
import { type TraceName, tracePath } from '../traces';
import { formatSeconds, runCommand, strobeCommand } from '../wallTime';

const CAP_BYTES = 2e9;
const BUDGET = '1500MB';
/** Each thread's stack and heap count against the cap. */
const WORKERS = ['--workers', '2'];
const KEYS = ['--only', 'summary,profile,matrix,loops'];

interface Case {
  name: string;
  large: TraceName;
  /** One that can also be loaded whole. */
  small: TraceName;
}

const CASES: Case[] = [
  { name: 'paraver', large: 'paraver-10gb', small: 'paraver-200mb' },
  { name: 'otf2', large: 'otf2-100m-spans', small: 'otf2-6m' },
];

/** `folder` is for what the commands write. */
function withTrace(name: TraceName, use: (path: string, folder: string, size: string) => Result[]): Result[] {
  const path = tracePath(name);
  const files = readdirSync(dirname(path), { recursive: true, encoding: 'utf8' });
  const bytes = files.reduce((sum, file) => sum + statSync(join(dirname(path), file)).size, 0);
  const folder = mkdtempSync(join(tmpdir(), 'strobe-streaming-'));
  try {
    return use(path, folder, formatBytes(bytes));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The kernel refuses the process any writable memory past the cap. GNU time tells the most that was resident. */
function capped(folder: string, args: string[]) {
  const log = join(folder, 'time.txt');
  const command = strobeCommand(...args, '--memory', BUDGET, ...WORKERS, '--json');
  const output = runCommand(['prlimit', `--data=${CAP_BYTES}`, '/usr/bin/time', '-f', '%e %M', '-o', log, ...command]);
  const [seconds, kibibytes] = readFileSync(log, 'utf8').split(' ').map(Number);
  const cost = `${formatSeconds(seconds)}, ${formatBytes(1024 * kibibytes)} at peak`;
  return { json: JSON.parse(output), cost, fits: 1024 * kibibytes <= CAP_BYTES };
}

const underCap = (each: Case): Result[] =>
  withTrace(each.large, (path, folder, size) => {
    const goal = `under a cap of ${formatBytes(CAP_BYTES)}`;
    const report = capped(folder, ['report', path, ...KEYS]);
    const cut = capped(folder, ['cut', path, '-o', join(folder, 'cut.prv')]);
    const { summary, loops, streamed } = report.json;
    const what = `${size} of ${each.name}, ${formatQuantity(summary.spans)} spans`;
    const isWhole = streamed?.loopsIn === null && loops.length > 0;
    return [
      { what: `Streamed report on ${what}`, strobe: report.cost, goal, met: report.fits && isWhole },
      { what: `Streamed cut of ${what}`, strobe: cut.cost, goal, met: cut.fits },
    ];
  });

type Loops = { representative: { startNs: number; endNs: number } }[];

/** The representative part is chosen on a sample of the lanes, so it may be another. */
const comparable = ({ summary, profile, matrix, loops }: Record<string, unknown> & { loops: Loops }) => ({
  summary,
  profile,
  matrix,
  loops: loops.map((loop) => ({ ...loop, representative: undefined, inner: undefined })),
});

const againstFull = (each: Case): Result[] =>
  withTrace(each.small, (path, folder, size) => {
    const ask = (memory: string, ...args: string[]) =>
      JSON.parse(runCommand(strobeCommand(...args, path, '--memory', memory, '--json')));
    const [full, streamed] = ['100GB', '60MB'].map((memory) => ask(memory, 'report', ...KEYS));
    const { startNs, endNs } = (full.loops as Loops)[0].representative;
    const cuts = ['100GB', '60MB'].map((memory) => {
      ask(memory, 'cut', '--from', `${startNs}ns`, '--to', `${endNs}ns`, '-o', join(folder, `${memory}.prv`));
      // The header has the time of writing.
      return readFileSync(join(folder, `${memory}.prv`), 'utf8').replace(/\(.*?\)/, '');
    });
    const met =
      'streamed' in streamed && isDeepStrictEqual(comparable(full), comparable(streamed)) && cuts[0] === cuts[1];
    const what = `Summary, profile, matrix, loops and a cut of ${size} of ${each.name}, streamed`;
    return [{ what, strobe: met ? 'the same' : 'different', goal: 'as a full load gives', met }];
  });

export const streaming: Measurement[] = CASES.flatMap((each) => [
  { name: `streaming/same/${each.name}`, run: () => againstFull(each) },
  { name: `streaming/capped/${each.name}`, run: () => underCap(each) },
]);
