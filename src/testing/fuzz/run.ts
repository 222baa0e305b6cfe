/** `npm run fuzz`: damages the seeds of each target in turn, and saves an input for each distinct fault. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Argument, program } from 'commander';
import { least } from 'd3';
import { Dice } from './mutate/dice';
import { type Input, mutateInput } from './mutate/files';
import { filesIn } from './seeds/traces';
import { Supervisor } from './supervisor';
import { TARGETS } from './targets';

const FAILURES = 'fuzz-failures';
/** The target that has had the least time goes next. Each run counts for this much more, so quick ones get less. */
const SECONDS_PER_RUN = 0.005;
const RUNS_PER_TURN = 10;
/** The analyses of a trace cost about as much as this many readings. */
const RUNS_PER_THOROUGH = 12;
/** Larger inputs are not damaged further. */
const MOST_KEPT = { bytes: 100_000, inputs: 400 };

const supervisor = new Supervisor();
const faults = new Set<string>();

function wordsIn(folder: string): string[] {
  const files = Object.entries(filesIn(fileURLToPath(new URL(`../../${folder}`, import.meta.url))));
  const code = files.flatMap(([path, bytes]) => (path.endsWith('.test.ts') ? [] : bytes.toString())).join('');
  return [...new Set(code.match(/(?<=')[\w#%:-][\w #%:.-]{0,30}(?=')|\b[a-z]\w+(?=: )/g))];
}

/** Without its numbers and quotations. */
const kindOf = (text: string): string => text.replace(/".*"|“.*”|`.*`|\d+/g, '').slice(0, 200);

function save(target: string, input: Input, fault: string): void {
  const kind = kindOf(fault.split('\n', 2).join());
  if (faults.has(kind)) return;
  faults.add(kind);
  const folder = join(FAILURES, target, createHash('sha1').update(kind).digest('hex').slice(0, 8));
  rmSync(folder, { recursive: true, force: true });
  for (const [path, bytes] of Object.entries(input)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  console.log(`${fault.slice(0, 1500)}\n  npm run fuzz -- --replay ${folder}\n`);
}

/** An input that ends in a new way joins the seeds, so that later accidents build on it. */
async function campaignOf(target: string, seed: number, more?: string) {
  const folder = more && join(more, target);
  const given = folder && existsSync(folder) ? readdirSync(folder).map((name) => filesIn(join(folder, name))) : [];
  const seeds = [...(await TARGETS[target].seeds()), ...given];
  const dice = new Dice([seed], wordsIn(TARGETS[target].code));
  const kept: Input[] = [];
  const outcomes = new Set<string>();
  const tally = { runs: 0, cpuSeconds: 0, outcomes: 0, faults: 0 };
  async function tryOne(): Promise<void> {
    const input = mutateInput(dice.pick(kept.length > 0 && dice.oneIn(3) ? kept : seeds), dice);
    const verdict = await supervisor.judge({ target, input, isThorough: dice.oneIn(RUNS_PER_THOROUGH) });
    tally.runs++;
    tally.cpuSeconds += verdict.cpuMs / 1000;
    if ('fault' in verdict) {
      tally.faults++;
      save(target, input, verdict.fault);
    } else if (!outcomes.has(kindOf(verdict.outcome))) {
      tally.outcomes = outcomes.add(kindOf(verdict.outcome)).size;
      const bytes = Object.values(input).reduce((sum, { length }) => sum + length, 0);
      if (bytes < MOST_KEPT.bytes) kept.push(input);
      if (kept.length > MOST_KEPT.inputs) kept.shift();
    }
  }
  return { target, tally, tryOne };
}

async function fuzz(targets: string[], minutes: number, seed: number, more?: string): Promise<void> {
  console.log(`Seed ${seed}, for ${minutes} min`);
  const campaigns = await Promise.all(targets.map((target) => campaignOf(target, seed, more)));
  const endMs = Date.now() + minutes * 60_000;
  while (Date.now() < endMs) {
    const next = least(campaigns, ({ tally }) => tally.cpuSeconds + SECONDS_PER_RUN * tally.runs);
    for (let run = 0; run < RUNS_PER_TURN && Date.now() < endMs; run++) await next?.tryOne();
  }
  const rows = campaigns.map(({ target, tally }) => [target, { ...tally, cpuSeconds: Math.round(tally.cpuSeconds) }]);
  console.table(Object.fromEntries(rows));
}

async function replay(folders: string[]): Promise<void> {
  for (const folder of folders) {
    const verdict = await supervisor.judge({
      target: basename(dirname(resolve(folder))),
      input: filesIn(folder),
      isThorough: true,
    });
    if ('fault' in verdict) faults.add(folder);
    console.log(`${folder}: ${'fault' in verdict ? verdict.fault : `no fault: ${verdict.outcome}`}`.slice(0, 1500));
  }
}

const options = program
  .name('npm run fuzz --')
  .addArgument(new Argument('[targets...]', 'by default all').choices(Object.keys(TARGETS)))
  .option('--minutes <number>', 'how long to run', Number, 5)
  .option('--seed <number>', 'of the accidents (default: any)', Number)
  .option('--from <folder>', 'more seeds, each the files in a folder TARGET/NAME of this one')
  .option('--replay <folders...>', 'try saved inputs again')
  .parse()
  .opts<{ minutes: number; seed?: number; from?: string; replay?: string[] }>();

try {
  const targets = program.args.length > 0 ? program.args : Object.keys(TARGETS);
  if (options.replay) await replay(options.replay);
  else await fuzz(targets, options.minutes, options.seed ?? Date.now() % 1e6, options.from);
  process.exitCode = faults.size > 0 ? 1 : 0;
} finally {
  supervisor.end();
}
process.exit();
