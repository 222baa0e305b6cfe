import { describe, expect, test } from 'vitest';
import { runStrobe } from '../testing/cli';

const SAMPLE = 'public/samples/lammps-demo.tar.gz';

const strobe = (...args: string[]) => runStrobe(args);
const report = async (...args: string[]) => JSON.parse((await strobe('report', ...args, '--json')).stdout);
const linkOf = async (...args: string[]) =>
  (await strobe('link', SAMPLE, '--base', 'https://example.org/', ...args)).stdout.trim();

describe.concurrent('strobe report on an excerpt', () => {
  test('gives the run’s loops and findings, and the figures of its own time', async () => {
    const link = await linkOf();
    const [part, whole] = await Promise.all([report(link), report(SAMPLE, '--only', 'findings')]);
    const window = ['--from', `${part.excerpt.startNs}ns`, '--to', `${part.excerpt.endNs}ns`];
    const same = await report(SAMPLE, '--only', 'profile,matrix', ...window);
    expect(part.matrix).toEqual(same.matrix);
    expect(part.profile).toEqual(same.profile);
    expect(part.findings.map(({ title }) => title)).toEqual(whole.findings.map(({ title }) => title));
    expect(part.loops[0].iterations).toBe(100);
    expect(part.clock).toBeUndefined();
    expect((await strobe('report', link, '--to', '1ms')).stderr).toContain('none of this excerpt');
    expect((await strobe('report', link, '--align')).stderr).toContain('--align takes the whole trace');
  });

  test('says what the missing ranks change, and what cannot be given without them', async () => {
    const link = await linkOf('--ranks', '0-2');
    const { stdout } = await strobe('report', link, '--only', 'efficiency,criticalPath');
    expect(stdout).toMatch(/^Excerpt\n {2}Iterations 83–84 of 100: .* Left out: ranks 3 to 7\./);
    expect(stdout).toContain('criticalPath: Not given.');
    expect(stdout).toContain('efficiency: The factors compare only the ranks that were kept');
    expect(stdout).not.toContain('not traced');
    expect((await strobe('place', link)).stderr).toContain('takes the traffic of all ranks');
  });
});
