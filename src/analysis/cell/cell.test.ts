import { describe, expect, it } from 'vitest';
import { cutTrace } from '../../model/cut/cutTrace';
import type { Scope } from '../../model/scope';
import { runToEnd } from '../../model/task';
import type { Trace } from '../../model/trace';
import { inOneRun, readListing, throughStrobe, typedListing } from '../../testing/cell/listing';
import { SIMULATED_HZ, simulateCell } from '../../testing/cell/simulate';
import { laneByKey } from '../../testing/listings';
import { checkSound } from '../../testing/soundness';

import { fold } from '../iterations/fold';
import { findStructure } from '../loops/findStructure';
import { profile } from '../profile/profile';
import { shares } from '../shares/shares';
import { summary } from '../summary/summary';
import { traceInfo } from '../summary/traceInfo';
import { cell } from './cell';
import type { CellReport } from './results';

const study = (trace: Trace, scope: Scope = {}) => runToEnd(cell(trace, { scope })) as CellReport;
const typed = async (lines: string[], headers?: string) => study(await readListing(typedListing(lines, headers)));
const crowded = await readListing(simulateCell({ contexts: 3, runs: 2, blocks: 10, lockWait: 300 }).listing);

describe('a run typed by hand', () => {
  it('shares out a lane’s time once, and takes tracing off compute alone', async () => {
    const { time } = await typed(
      inOneRun([
        'spe:1 150 50 mfc_read_tag_status_all mask=1',
        'spe:1 200 120 alf_run',
        'spe:1 400 100 user_interval',
        'spe:1 500 30 spu_read_signal2 value=1',
      ]),
      '#record-cost-ns spe=10\n#spes 2\n',
    );
    const ns = { compute: 800, tracing: 50, tagWait: 50, other: 70, mailbox: 30, idle: 0 };
    expect(time.contexts).toMatchObject([{ ns, records: 5, tracingShare: 0.05 }]);
    expect(time.spes).toMatchObject([{ ns }, { ns: { idle: 1000 }, runs: 0 }]);
  });

  it('sorts commands by size and alignment, also of 64-bit addresses', async () => {
    const { dma, dmaBytes } = await typed(
      inOneRun([
        'spe:1 10 - mfc_get ea=0x1004 ls=0x4 size=4 tag=0',
        'spe:1 20 - mfc_put ea=0xc000000000000010 ls=0x100 size=128 tag=0',
        'spe:1 30 - mfc_putb ea=0x100000000 ls=0x80 size=255 tag=0',
      ]),
    );
    expect(dma.bySize.map(({ least, count }) => `${least}:${count}`).join(' ')).toBe('4:1 8:0 16:0 32:0 64:0 128:2');
    expect(dma.byAlignment.map(({ count }) => count)).toEqual([0, 0, 1, 0, 1, 0, 0, 1]);
    expect(dma).toMatchObject({ gets: 1, puts: 2, small: { count: 1 }, misaligned: { examples: [{ startNs: 20 }] } });
    expect(dmaBytes).toBe(387);
  });

  it('calls a wait bare only if it comes at once and leaves nothing pending', async () => {
    const get = (ns: number, tag: number) => `spe:1 ${ns} - mfc_get size=128 tag=${tag}`;
    const wait = (ns: number, mask: number) => `spe:1 ${ns} 10 mfc_read_tag_status_all mask=${mask}`;
    const lines = [
      wait(20, 1),
      get(20, 0),
      wait(1030, 1),
      get(2000, 0),
      wait(3011, 1),
      get(4000, 0),
      get(4000, 1),
      wait(4010, 1),
    ];
    const { dma } = await typed(inOneRun(lines, 5000));
    expect([dma.waits.count, dma.bareWaits.examples]).toMatchObject([4, [{ endNs: 1030 }]]);
  });

  it('leaves the first and the last read out of the stalls', async () => {
    const { mailboxStalls, signals } = await typed(
      inOneRun([
        'spe:1 100 100 spu_read_in_mbox',
        'ppe:7 190 1 spe_signal_write ctx=1',
        'spe:1 200 20 spu_read_signal1',
        'spe:1 400 100 spu_read_in_mbox',
        'spe:1 500 3 spu_write_out_mbox',
      ]),
    );
    expect([mailboxStalls.count, mailboxStalls.totalNs, signals]).toEqual([2, 23, 1]);
  });

  it('sees a lock held across a switch', async () => {
    const { locks } = await typed([
      ...inOneRun(['spe:1 50 20 mutex_lock lock=0xa0 miss=1', 'spe:1 60 9 mutex_lock lock=0xb0 miss=0'], 100),
      'kernel 200 - switch_in ctx=1 spe=0',
      'spe:1 250 - mutex_unlock lock=0xa0',
      'kernel 300 - switch_out ctx=1 spe=0',
    ]);
    expect(locks).toMatchObject([
      { address: '0xa0', calls: 1, misses: { count: 1, totalNs: 20 }, holderSwitches: 1 },
      { address: '0xb0', misses: { count: 0 }, holderSwitches: 0 },
    ]);
  });
});

describe('scopes', () => {
  const additive = ({ runNs, dmaBytes, mailboxMessages, mailboxStalls, dma, locks }: CellReport) => [
    ...[runNs, dmaBytes, mailboxMessages, mailboxStalls.totalNs],
    ...[dma.waits.count, dma.waits.totalNs, locks[0]?.misses.totalNs ?? 0],
  ];
  const added = (scopes: Scope[]) =>
    scopes.map((scope) => additive(study(crowded, scope))).reduce((a, b) => a.map((value, i) => value + b[i]));
  const lanes = (...keys: string[]) => ({ lanes: keys.map((key) => laneByKey(crowded, key)) });
  const whole = additive(study(crowded));

  it('adds up over ranges, over contexts and over SPEs', () => {
    const edges = [0, 123_456, 700_001, crowded.durationNs];
    const [a, b, c] = edges.slice(1).map((endNs, i) => ({ startNs: edges[i], endNs }));
    expect(added([{ ranges: [a, c] }, { ranges: [b] }])).toEqual(whole);
    expect(added([lanes('ctx1', 'ppe100'), lanes('ctx2', 'ctx3')])).toEqual(whole);
    expect(added([lanes('spe0', 'ppe100'), lanes('spe1')])).toEqual(whole);
    expect(added([{ lanes: [...crowded.lanes.keys()] }])).toEqual(whole);
  });

  it('has other analyses count a context’s doings once', () => {
    const rows = runToEnd(profile(crowded, { scope: {}, by: 'name' }));
    expect(rows.find(({ name }) => crowded.names[name].text === 'mutex_lock')?.count).toBe(60);
    expect(runToEnd(summary(crowded, { scope: {} })).messages).toBe(60);
    expect(traceInfo(crowded).counts).toMatchObject({
      messages: 60,
      spans: runToEnd(summary(crowded, { scope: {} })).spans,
    });
    const { topNames } = runToEnd(shares(crowded, { scope: {} }));
    expect(topNames.find(({ name }) => crowded.names[name].text === 'mutex_lock')?.ns).toBe(whole.at(-1));
  });

  it.each(['ctx1', 'spe1'])('lets a loop be found and folded on %s', async (key) => {
    const trace = await readListing(simulateCell({ isDoubleBuffered: false }).listing);
    const lanes = [laneByKey(trace, key)];
    const { loops } = runToEnd(findStructure(trace, { scope: { lanes } }));
    expect(loops).toHaveLength(1);
    expect(loops[0].periodNs / ((5555 * 1e9) / SIMULATED_HZ)).toBeCloseTo(1, 1);
    const { typicalName } = runToEnd(fold(trace, { lanes, boundariesNs: loops[0].boundariesNs }));
    const waiting = typicalName.filter((name) => trace.names[name]?.text === 'mfc_read_tag_status_all');
    expect(waiting.length / typicalName.length).toBeCloseTo(1500 / 5555, 1);
  });
});

describe('saving', () => {
  it('keeps everything in a .strobe file', async () => {
    const stored = await throughStrobe(crowded);
    expect([stored.lanes, stored.tracks, stored.names]).toEqual([crowded.lanes, crowded.tracks, crowded.names]);
    expect(stored.batches).toEqual(crowded.batches);
    expect(study(stored)).toEqual(study(crowded));
  });

  it('says of a cut what it says of that window', async () => {
    const range = { startNs: 300_000, endNs: 900_000 };
    const cut = await throughStrobe(runToEnd(cutTrace(crowded, range)));
    checkSound(cut);
    const gist = ({ time, runNs, dmaBytes, mostContextsAtOnce, measures, runs }: CellReport) => [
      ...[time, runNs, dmaBytes, mostContextsAtOnce, measures.oversubscription],
      runs.map(({ ctx, run, spe, uncertaintyNs }) => [ctx, run, spe, uncertaintyNs]),
    ];
    expect(gist(study(cut))).toEqual(gist(study(crowded, { ranges: [range] })));
    expect(study(cut).runs.length).toBeLessThan(6);
  });
});
