import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, describe, expect, test } from 'vitest';
import { readFragment } from '../share/fragment';
import { emptyFolder } from '../testing/cli';
import { fixturePath } from '../testing/fixtures';
import { readTrace } from '../testing/openHere';

const LAMMPS = fileURLToPath(new URL('../../public/samples/lammps-demo.tar.gz', import.meta.url));
const LOOPING = fixturePath('otf2/waits');
const FROZEN = fixturePath('strobe/version-1-story.strobe');

const root = mkdtempSync(join(tmpdir(), 'strobe-export-'));
afterAll(() => rmSync(root, { recursive: true }));

describe.concurrent('strobe export', () => {
  test('writes the whole LAMMPS sample as one HTML file of at most 5 MB', async () => {
    const { cwd, json } = emptyFolder(root);
    const { files, startNs } = await json('export', LAMMPS, '-o', 'a.html');
    expect([startNs, files]).toEqual([0, [{ path: 'a.html', bytes: statSync(join(cwd, 'a.html')).size }]]);
    expect(files[0].bytes).toBeLessThanOrEqual(5e6);
    expect(readFileSync(join(cwd, 'a.html'), 'utf8')).toMatch(/application\/x-strobe.*\n<\/body><\/html>\n$/);
  });

  test('gives a whole sample its story, under any name, and a part of it none', async () => {
    const { cwd, json } = emptyFolder(root);
    copyFileSync(LAMMPS, join(cwd, 'mine.tar.gz'));
    await json('export', 'mine.tar.gz', '-o', 'a.strobe');
    const { story } = readFragment((await readTrace(join(cwd, 'a.strobe'))).view ?? '').view;
    expect(story[0].caption).toContain('100 iterations of 1.81 ms');
    expect(await json('export', LAMMPS, '--representative', '-o', 'b.strobe')).toMatchObject({ steps: 0 });
  });

  test('keeps the representative iterations in the run’s own times, with the notes of a link', async () => {
    const { cwd, strobe } = emptyFolder(root);
    const link = 'https://example.org/#v=1&tab=fold&notes=look_here,5,5,0,,,,0';
    const { stdout } = await strobe('export', LOOPING, '--representative', '--view', link, '-o', 'a.strobe');
    expect(stdout).toMatch(/^Wrote a.strobe \(.*B\), with 1 note\.\nFrom .* of 3.34 s/);
    const [{ view, excerpt, durationNs }, whole] = await Promise.all([
      readTrace(join(cwd, 'a.strobe')),
      readTrace(LOOPING),
    ]);
    expect(durationNs).toBe(whole.durationNs);
    const stored = readFragment(view ?? '').view;
    expect(stored).toMatchObject({ tab: 'fold', notes: [{ text: 'look here' }] });
    expect(excerpt?.startNs).toBeGreaterThan(0);
    // With no window, an excerpt opens on all that it holds.
    expect(stored.window).toBeUndefined();
  });

  test('passes on the story of a .strobe file, and of a link that carries data', async () => {
    const { json } = emptyFolder(root);
    const { url } = await json('link', FROZEN);
    for (const input of [[FROZEN], [url], [LOOPING, '--view', url]])
      expect(await json('export', ...input, '-o', 'a.strobe')).toMatchObject({ notes: 2, steps: 2, warnings: [] });
  });

  test.each([
    [['-o', 'a.pdf'], 2, /must end in .html or .json or .strobe/],
    [['-o', 'a.html', '--representative', '--from', '1s'], 2, /cannot be used with/],
    [['-o', 'a.html', '--from', '9s'], 1, /holds none of the trace/],
    [['-o', 'a.html', '--view', '#v=9'], 1, /--view cannot be used.*newer/],
  ])('refuses %j, and leaves no file', async (options, status, cause) => {
    const { cwd, strobe } = emptyFolder(root);
    expect(await strobe('export', LOOPING, ...options)).toMatchObject({ status, stderr: expect.stringMatching(cause) });
    expect(readdirSync(cwd)).toEqual([]);
  });
});
