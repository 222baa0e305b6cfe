import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readLink } from '../formats/link/readLink';
import { runToEnd } from '../model/task';
import { readDataLink } from '../share/link';
import { runStrobe } from '../testing/cli';
import { fixturePath } from '../testing/fixtures';

const LOOPING = fixturePath('otf2/waits');
const BASE = 'https://example.org/strobe/';
const KEPT = readFileSync(fixturePath('links/version-1-mpi.txt'), 'utf8').trim();

const strobe = (args: string[], STROBE_PUBLIC_URL = '') => runStrobe(args, { env: { STROBE_PUBLIC_URL } });
const json = async (...args: string[]) => JSON.parse((await strobe([...args, '--json'])).stdout);

describe.concurrent('strobe link', () => {
  test('prints the link alone, and says beside it what it carries', async () => {
    const { stdout, stderr } = await strobe(['link', LOOPING], BASE);
    expect(stdout).toMatch(/^https:\/\/example.org\/strobe\/#v=1&data=[\w-]+\n$/);
    expect(stderr).toMatch(
      /^[\d,]+ characters\. It carries iterations? .* of 10, from .*\nNothing in it is left out.\n$/,
    );
  });

  test('gives a link that is read like a trace, and has the same profile as its window', async () => {
    const { url, startNs, endNs, warnings } = await json('link', LOOPING, '--from', '1s', '--to', '2s');
    expect([startNs, endNs, warnings]).toEqual([1e9, 2e9, [expect.stringContaining('has no address')]]);
    const own = await json('report', LOOPING, '--only', 'profile', '--from', '1s', '--to', '2s');
    expect((await json('report', url, '--only', 'profile')).profile).toEqual(own.profile);
  });

  test('keeps within its limit, and says what it left out', async () => {
    const { url, leftOut } = await json('link', KEPT, '--base', BASE, '--limit', '2500', '--ranks', '0-2,7');
    expect(url.length).toBeLessThanOrEqual(2500);
    expect(leftOut).toContain('ranks 3 to 6');
  });

  test('carries the notes and story of another link', async () => {
    const { url } = await json('link', LOOPING, '--view', '#v=1&tab=fold&story=Look,tab~waits,1');
    const { view } = runToEnd(readLink(readDataLink(url)?.payload ?? ''));
    expect(view).toBe('v=1&tab=fold&story=Look,tab~waits,1');
  });

  test.each([
    [[LOOPING, '--limit', '500', '--no-fit'], 1, /does not fit in 500 characters\. With all .* it has/],
    [[LOOPING, '--ranks', '99'], 1, /no rank 99/],
    [[LOOPING, '--loop', '9'], 1, /no loop 9/],
    [[LOOPING, '--from', '1h'], 1, /holds none of the trace/],
    [[KEPT.slice(0, 2000)], 1, /was cut short/],
    [[KEPT.split('&')[0]], 1, /Put it in quotes/],
    [[LOOPING, '--base', 'example.org'], 2, /must start with https/],
    [[LOOPING, '--ranks', '3-1'], 2, /ranks and ranges/],
  ])('refusal %#', async (args, status, message) => {
    expect(await strobe(['link', ...args])).toEqual({ status, stdout: '', stderr: expect.stringMatching(message) });
  });
});

test('a link carries the window of its view, and warns of what it cannot show', async () => {
  const view = '#v=1&window=100000000,200000000&marker=period,5000000&notes=far,5,5,0,,,,0';
  expect(await json('link', LOOPING, '--base', BASE, '--view', view)).toMatchObject({
    startNs: 100e6,
    endNs: 200e6,
    warnings: [expect.stringMatching(/Outside this part.*1 note/), expect.stringMatching(/own way to find loops/)],
  });
});
