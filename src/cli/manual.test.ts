/** Holds the manual to the product: its links lead somewhere, and its `strobe` commands run. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from 'vitest';
import { CLI, runProgram, runStrobe } from '../testing/cli';
import { fixturePath } from '../testing/fixtures';
import { pairedMonitorFile, ROUND_ROBIN } from '../testing/misplacedRun';
import { PlantedRun } from '../testing/plantedRun';
import { steppedRun } from '../testing/steppedRun';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
const PAGES = ['README.md', ...readdirSync(join(CHECKOUT, 'docs')).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith('.md'),
);
const FENCE = /^```(\w*)\n(.*?)^```/gms;
const read = (page) => readFileSync(join(CHECKOUT, page), 'utf8');
const prose = (page) => read(page).replace(FENCE, '');

test('links lead to a file, and to a heading in it', () => {
  const anchors = (page) =>
    [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\p{L}\d _-]/gu, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(join(CHECKOUT, target)) || (anchor && !anchors(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('the README lists every page', () => {
  expect(PAGES.slice(1).filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});

const COMMANDS = [
  ...new Set(
    PAGES.flatMap((page) => [...read(page).matchAll(FENCE)])
      .filter(([, language]) => language === 'sh')
      .flatMap(([, , lines]) => [...lines.replaceAll('\\\n', '').matchAll(/^(?:npx )?strobe (.*?)(?: +# .*)?$/gm)])
      .map(([, words]) => words),
  ),
];
const isSynopsis = (words) => words.includes('…');

/** A quarter of an hour with two loops, so that it has every window and iteration that the examples name. */
function longRun() {
  const run = new PlantedRun(4, { communicators: [[0, 1]] });
  for (const [iterations, ns, collective] of [
    [200, 3.5e9, 'allreduce'],
    [100, 2e9, 'bcast'],
  ])
    for (let i = 0; i < iterations; i++) {
      run.workAll((rank) => ns + 1e7 * rank, collective === 'bcast' ? 'relax' : 'solve');
      if (collective === 'bcast') run.message(0, 1);
      else run.exchange();
      run.collective(collective);
    }
  run.finalize();
  return run.files()['planted.prv'].replace(':0:1:4(1:0,1:0,1:0,1:0)', ':2(2,2):1:4(1:1,1:2,1:1,1:2)');
}

const LONG = longRun();
const sample = (name) => ({ from: join(CHECKOUT, 'public/samples', name) });
const fixture = (name) => ({ from: fixturePath(name) });
const stepped = (ranks) => steppedRun({ ranks })['run.prv'];

/** What stands in for the examples' paths. Formats are told by content, so the name need not fit. */
const INPUTS = {
  'run.prv': LONG,
  'run.prv.gz': gzipSync(LONG),
  'scorep-run/run.prv': LONG,
  'run/run.prv': LONG,
  'main/run.prv': stepped(4),
  'branch/run.prv': stepped(4),
  'run-1.prv': stepped(1),
  'run-4.prv': stepped(4),
  'run-16.prv': stepped(16),
  'matrix.txt': '0 2 100\n1 3 100\n0 1 1\n',
  'node.xml': fixture('hwloc/numa-v2.xml'),
  'talk.strobe': fixture('strobe/version-1-story.strobe'),
  'strobe-monitor.prof': pairedMonitorFile(ROUND_ROBIN),
  'traces/all.tar.gz': sample('simulated-training.tar.gz'),
  'run.cell': sample('simulated-cell-starved.cell.gz'),
  'run.pftrace': sample('simulated-shop.tar.gz'),
  'kernel-trace/all.tar.gz': sample('simulated-shop.tar.gz'),
  kernel: fixture('ctf/clock-restart'),
  'halo3d.c': sample('halo3d.c'),
  'solver.f90': sample('wavefront.f90'),
  'public/samples/lammps-demo.tar.gz': sample('lammps-demo.tar.gz'),
};

const root = mkdtempSync(join(tmpdir(), 'strobe-manual-'));
afterAll(() => rmSync(root, { recursive: true }));

function folderOfInputs() {
  const cwd = mkdtempSync(join(root, 'case-'));
  for (const [name, content] of Object.entries(INPUTS)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    if (content.from) cpSync(content.from, join(cwd, name), { recursive: true });
    else writeFileSync(join(cwd, name), content);
  }
  return cwd;
}

const inShell = (words) => ['-c', `exec "$0" "$1" ${words}`, process.execPath, CLI];

// Two examples predict 4,096 ranks.
describe('strobe', { timeout: 300_000 }, () => {
  test.each(COMMANDS.filter(isSynopsis))('%s names options that exist', async (words) => {
    const { status, stdout } = await runStrobe([words.split(' ')[0], '--help']);
    expect(status).toBe(0);
    expect(stdout.split(/[\s,]+/)).toEqual(expect.arrayContaining(words.match(/(?<=[ [])--?\w[\w-]*/g) ?? []));
  });

  const runnable = COMMANDS.filter((words) => !isSynopsis(words));

  test.each(runnable.filter((words) => !words.startsWith('open ')))('%s', async (words) => {
    const { status, stdout, stderr } = await runProgram('sh', inShell(words), { cwd: folderOfInputs() });
    expect(status, stderr).toBe(0);
    expect(stdout).not.toBe('');
  });

  // The server hands out files without reading them, so those with only paths are all one case.
  test.each(runnable.filter((words) => /^open .* --/.test(words)))('%s', async (words) => {
    const server = spawn('sh', inShell(`${words} --no-browser`), { cwd: folderOfInputs() });
    const [printed] = await Promise.race([once(server.stdout, 'data'), once(server.stderr, 'data')]);
    server.kill();
    expect(String(printed)).toMatch(/^Strobe is at /);
  });
});
