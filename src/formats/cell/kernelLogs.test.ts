import { describe, expect, it } from 'vitest';
import type { Trace } from '../../model/trace';
import { listFaults, listSpans } from '../../testing/listings';
import { readTrace } from '../../testing/openHere';

const PROBES = [
  ['5.000001000', 'spu_bind_context__enter', 11, 0],
  ['5.000002000', 'spu_get_idle__not_found', 12, -1],
  ['5.000003000', 'spu_unbind_context__enter', 11, 0],
  ['5.000004000', 'spu_bind_context__enter', 12, 0],
  ['6.000000000', 'spu_unbind_context__enter', 12, 0],
] as const;

const log = (line: (...probe: (typeof PROBES)[number]) => string) =>
  PROBES.map((probe) => `${line(...probe)}\n`).join('');
const SPUTRACE = log((time, probe, tid, spu) => `[${time}] 9: ${probe} (ctxthread = ${tid}, spu = ${spu})`);
const holders = (trace: Trace) => listSpans(trace, 'spe0', 'Context');

describe('sputrace', () => {
  it('shows which context holds which SPE, and keeps other probes as events', async () => {
    const trace = await readTrace({ log: SPUTRACE });
    expect(holders(trace)).toEqual(['Context 11 0-2000', 'Context 12 3000-999999000']);
    expect(trace.eventClasses.map(({ name }) => name)).toContain('spu_get_idle__not_found');
    expect([trace.originNs, trace.cell?.timebaseHz, trace.diagnostics]).toEqual([5_000_001_000n, undefined, []]);
  });

  it('tells the first draft’s contexts by their pointers', async () => {
    const draft = log((time, probe, tid, spu) => `[${time}] c0000000ab${tid}: ${probe} (tid = 0, spu = ${spu})`);
    expect(holders(await readTrace({ draft }))).toEqual([
      'Context c0000000ab11 0-2000',
      'Context c0000000ab12 3000-999999000',
    ]);
  });

  it('reads the event in ftrace’s text, among others', async () => {
    const events = log(
      (time, probe, tid, spu) =>
        `  a b-9  [000] ....  ${time.slice(0, -3)}: spufs_context: ${probe} (ctxthread = ${tid}, spu = ${spu})\n  a b-9  [000] ....  ${time.slice(0, -3)}: other: x=1`,
    );
    const trace = await readTrace({ 'trace.txt': `# tracer: nop\n#\n${events}` }, { run: ':spufs' });
    expect(holders(trace)).toEqual(['Context 11 0-2000', 'Context 12 3000-999999000']);
    expect(trace.diagnostics).toEqual([]);
  });

  it('reads what comes before a cut', async () => {
    const trace = await readTrace({ log: SPUTRACE.slice(0, -3) });
    expect(holders(trace)).toEqual(['Context 11 0-2000', 'Context 12 3000-3000']);
    expect(listFaults(trace)).toEqual({ 'cut-line': 1, 'no-switch-out': 1 });
  });
});

describe('switch_log', () => {
  it('makes one run of all contexts’ files', async () => {
    const trace = await readTrace({
      'spu/b/switch_log': '7.000000300 0 0 0 24\n7.000000900 0 1 0 72\n7.000000950 -1 2 8194 76',
      'spu/a/switch_log':
        '7.000000100 0 0 0 8\r\n7.000000200 0 1 0 16\r\n7.000001000 0 0 0 80\r\n7.000001100 0 1 0 88\r\n',
    });
    expect(holders(trace)).toEqual(['Context a 0-100', 'Context b 200-800', 'Context a 900-1000']);
    expect(listSpans(trace, 'ctx1')).toEqual(['On an SPE 0-100', 'Switched out 100-900', 'On an SPE 900-1000']);
    expect(trace.eventClasses.map(({ name }) => name)).toEqual(['switch_in', 'switch_out', 'spu_run_return']);
    expect(trace.diagnostics).toEqual([]);
  });

  it('closes a run whose stop is missing at the next start on its SPE, in whichever file', async () => {
    const trace = await readTrace({
      'x.log': '1.000000000 0 0 0 1\n',
      'y.log': '1.000000050 0 0 0 5\n1.000000070 0 1 0 7\n',
    });
    expect(holders(trace)).toEqual(['Context x 0-50', 'Context y 50-70']);
    expect(trace.diagnostics.map(({ first }) => first)).toEqual([{ file: 'x.log', line: 1 }]);
  });
});
