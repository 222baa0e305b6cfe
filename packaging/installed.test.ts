/** Packs what `npm run build` made, installs it in an empty project, and uses it from there. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { fixturePath } from '../src/testing/fixtures';

const CHECKOUT = fileURLToPath(new URL('..', import.meta.url));
const WAITS = fixturePath('otf2/waits');

const project = mkdtempSync(join(tmpdir(), 'strobe-'));
const installed = join(project, 'node_modules/strobe');
const strobe = join(project, 'node_modules/.bin/strobe');
const lammps = join(installed, 'dist/samples/lammps-demo.tar.gz');

const run = async (command, ...args) => (await promisify(execFile)(command, args, { cwd: project })).stdout;

beforeAll(async () => {
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  await run('npm', 'pack', '--ignore-scripts', CHECKOUT);
  const tarball = readdirSync(project).find((name) => name.endsWith('.tgz'));
  await run('npm', 'install', '--prefer-offline', '--no-audit', `./${tarball}`);
  copyFileSync(join(installed, 'examples/iterations.js'), join(project, 'iterations.js'));
});

afterAll(() => rmSync(project, { recursive: true }));

test('what is bundled is not installed again', () => {
  for (const name of ['@duckdb', 'react', 'vite'])
    expect(readdirSync(join(project, 'node_modules'))).not.toContain(name);
});

test.each([
  ['dist', ['react', '@duckdb/duckdb-wasm', 'fzstd', '@fontsource-variable/inter']],
  ['dist-cli', ['commander', 'fzstd']],
])('%s has the licences of what it bundles, in workers too', (folder, libraries) => {
  const text = readFileSync(join(installed, folder, 'licences.txt'), 'utf8');
  for (const name of libraries) expect(text).toMatch(new RegExp(`^${name} \\d`, 'm'));
});

test('strobe report reads a trace', async () => {
  const { summary } = JSON.parse(await run(strobe, 'report', '--json', WAITS));
  expect(summary).toMatchObject({ ranks: 4, spans: 172, messages: 40 });
});

test('strobe export finds the viewer', async () => {
  await run(strobe, 'export', WAITS, '-o', 'run.html');
  expect(existsSync(join(project, 'run.html'))).toBe(true);
});

test('strobe open serves the page, its script and the trace, and prints the line for ssh', async () => {
  const server = spawn(strobe, ['open', '--no-browser', WAITS], { cwd: project, stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(async () => void (server.kill() && (await once(server, 'exit'))));
  let printed = '';
  for await (const line of createInterface(server.stdout)) {
    printed += `${line}\n`;
    if (line.includes('Ctrl+C')) break;
  }
  const url = new URL(/http\S+/.exec(printed)[0]);
  expect(printed).toContain(`ssh -N -L ${url.port}:127.0.0.1:${url.port} `);
  const get = (path) => fetch(new URL(path, url));
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await get('')).text());
  expect((await get(script)).headers.get('content-type')).toContain('javascript');
  const [file] = await (await get('files.json')).json();
  expect((await (await get(file.url)).arrayBuffer()).byteLength).toBe(file.size);
});

test('the example runs, and ends by itself', async () => {
  const printed = await run(process.execPath, 'iterations.js', lammps);
  expect(printed).toMatch(/^8 ranks, 230\.9 ms\nLoop 1: 100 iterations of [\d.]+ ms\n/);
  expect(printed).toMatch(/Most bytes in iteration \d+ of loop 1: [1-9]\d*\n/);
});

test('the declarations fit the example and real results, in a strict project', async () => {
  const typed = ['summary', 'profile', 'matrix', 'waits', 'efficiency', 'loops', 'findings', 'warnings'];
  const lines = ["import type { Analyses } from 'strobe';"];
  for (const [i, path] of [WAITS, lammps, fixturePath('ftrace/trace.txt')].entries()) {
    const report = JSON.parse(await run(strobe, 'report', '--json', '--only', typed.join(), path));
    lines.push(`export const report${i}: Partial<Analyses> = ${JSON.stringify(report, null, 1)};`);
  }
  writeFileSync(join(project, 'results.ts'), lines.join('\n'));
  const compilerOptions = { strict: true, module: 'nodenext', checkJs: true, noEmit: true, types: ['node'] };
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  expect(await run(join(CHECKOUT, 'node_modules/.bin/tsc')).catch((error) => error.stdout || error)).toBe('');
});
