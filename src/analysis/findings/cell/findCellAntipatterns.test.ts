import { expect, it } from 'vitest';
import { runToEnd } from '../../../model/task';
import { readListing } from '../../../testing/cell/listing';
import { type Program, simulateCell } from '../../../testing/cell/simulate';
import { findStructure } from '../../loops/findStructure';
import { findings } from '../findings';

/** All findings but the loops, so that one meant for MPI would show. */
async function diagnose(program: Partial<Program>) {
  const trace = await readListing(simulateCell(program).listing);
  const structure = runToEnd(findStructure(trace, { scope: {} }));
  const found = runToEnd(findings(trace, { scope: {}, structure })).filter(({ id }) => id !== 'loop');
  for (const { view, share, advice } of found) {
    expect(view.window.startNs).toBeLessThan(view.window.endNs);
    expect(view.window.endNs).toBeLessThanOrEqual(trace.durationNs);
    expect([share > 0, share <= 1, advice !== undefined, view.lanes?.length !== 0]).not.toContain(false);
  }
  return found;
}

it.each<[string, Partial<Program>]>([
  ['', {}],
  ['single-buffered-dma', { isDoubleBuffered: false }],
  ['small-dma', { size: 64 }],
  ['misaligned-dma', { ea: 0x10010 }],
  ['mailbox-stall', { mailboxWait: 2000 }],
  ['spe-imbalance', { skew: 2 }],
  ['oversubscription', { contexts: 4, runs: 3, blocks: 10 }],
  ['startup-cost', { setup: 40_000 }],
  ['lock-contention', { lockWait: 1000 }],
  ['serial-dacs', { dacsWait: 2000 }],
  ['tracing-overhead', { speRecordNs: 2000 }],
])('finds “%s” and nothing else in %o', async (id, program) => {
  expect((await diagnose(program)).map((finding) => finding.id).join()).toBe(id);
});

it.each<Partial<Program>>([
  { size: 64, blocks: 15 },
  { isDoubleBuffered: false, blocks: 3 },
  { dacsWait: 2000, blocks: 7 },
  { mailboxWait: 4000, blocks: 2 },
])('finds nothing in the few cases of %o', async (program) => {
  expect(await diagnose(program)).toEqual([]);
});

it('says which finding causes which', async () => {
  const [first, second] = (await diagnose({ dacsWait: 3000, mailboxWait: 3100 })).sort((a, b) =>
    b.id.localeCompare(a.id),
  );
  expect([first.id, second.id]).toEqual(['serial-dacs', 'mailbox-stall']);
  expect(first.evidence).toContain(`a cause of “${second.title}”`);
  expect(second.evidence).toContain(first.title);
});

it('does not blame switches for a lock that is never held across one', async () => {
  const found = await diagnose({ contexts: 4, runs: 2, blocks: 10, lockWait: 1000 });
  expect(found.map(({ id }) => id).sort()).toEqual(['lock-contention', 'oversubscription']);
  expect(found.map(({ evidence }) => evidence).join()).not.toContain('cause');
});
