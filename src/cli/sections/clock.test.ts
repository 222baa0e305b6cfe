import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { runStrobe } from '../../testing/cli';
import { fixturePath } from '../../testing/fixtures';

/** Its ranks each start near 0, and the odd ones share no recorded pair with the even ones. */
const SHIFTED = fixturePath('otf2/eztrace.tar.gz');
const folder = mkdtempSync(join(tmpdir(), 'strobe-clock-'));
afterAll(() => rmSync(folder, { recursive: true }));

const strobe = async (...args) => (await runStrobe(args)).stdout;
const clockOf = async (...args) => JSON.parse(await strobe('report', '--only', 'clock', '--json', ...args)).clock;

describe.concurrent('clocks', () => {
  test('the default report names the violations and the flag', async () => {
    expect(await strobe('report', SHIFTED)).toMatch(
      /53 messages arrive before they are sent.*--align.*Rank 2 +−82\.1/s,
    );
  });

  test('--align leaves no violation, and reports the same offsets', async () => {
    const [recorded, aligned] = await Promise.all([clockOf(SHIFTED), clockOf(SHIFTED, '--align')]);
    expect(recorded).toMatchObject({ pairs: 350, violations: 188, model: 'offsets', reference: 'Rank 0' });
    expect(recorded.offsets[1]).toMatchObject({ name: 'Rank 1', tie: 'unconnected', loNs: null, hiNs: null });
    expect(recorded.offsets[3]).toMatchObject({ tie: 'bounded', against: 'Rank 1' });
    expect(aligned).toEqual({ ...recorded, violations: 0, aligned: true });
  });

  test.each(['strobe', 'prv'])('a cut to .%s keeps the aligned times, and without them warns', async (extension) => {
    const path = join(folder, `cut.${extension}`);
    expect(await strobe('cut', SHIFTED, '--from', '0s', '-o', path)).toContain('Add --align');
    expect(await strobe('cut', SHIFTED, '--from', '0s', '-o', path, '--align')).not.toContain('--align');
    expect(await clockOf(path)).toMatchObject({
      violations: 0,
      model: 'none',
      offsets: expect.arrayContaining([expect.objectContaining({ offsetNs: 0 })]),
    });
  });
});
