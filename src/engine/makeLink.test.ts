import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readLink } from '../formats/link/readLink';
import { runToEnd } from '../model/task';
import type { Trace } from '../model/trace';
import { makeTrace } from '../testing/makeTrace';
import { pairedMonitorFile, ROUND_ROBIN } from '../testing/misplacedRun';
import { readTrace } from '../testing/openHere';
import { jittered, seededRandom } from '../testing/random';
import { checkSound } from '../testing/soundness';
import { ANY_GAPS, profileByName, windowedTraces } from '../testing/writtenTraces';
import { LINK_PARTS } from '../writers/link/choices';
import { type LinkRequest, makeLink } from './makeLink';

function linked(trace: Trace, request: Partial<LinkRequest> = {}) {
  const link = runToEnd(makeLink(trace, { range: { startNs: 0, endNs: trace.durationNs }, view: '', ...request }));
  return { ...link, length: link.payload?.length ?? 0, opened: runToEnd(readLink(link.payload ?? '')) };
}

/** Its times are noise down to the nanosecond, so it does not compress. */
const NOISY = makeTrace(12, ({ lane, region }) => {
  for (let rank = 0; rank < 12; rank++) {
    const [out, random] = [lane(rank), seededRandom(rank)];
    let ns = 0;
    const call = (name: string, inside = () => {}) => {
      ns += jittered(random, 50_000, 0.9);
      out.enter(ns, region(name));
      inside();
      ns += jittered(random, 50_000, 0.9);
      out.leave(ns, region(name));
    };
    for (let step = 0; step < 12; step++) {
      call('solve', () => {
        for (const name of ['sweep', 'smooth', 'sweep']) call(name);
        call('MPI_Test');
      });
    }
  }
});

const lanesWithSpans = ({ batches }: Trace) => [...batches.keys()].filter((lane) => batches[lane].rows.length > 0);

describe('a link that carries data', () => {
  it('has two iterations of LAMMPS, whole and exact, with the run’s digest, in 8,000 characters', async () => {
    const trace = await readTrace(fileURLToPath(new URL('../../public/samples/lammps-demo.tar.gz', import.meta.url)));
    const range = { startNs: 186747300, endNs: 191005400 };
    const { opened, length, leftOut } = linked(trace, { range });
    expect([length < 7900, leftOut]).toEqual([true, []]);
    expect(profileByName(opened)).toEqual(profileByName(trace, { ranges: [range] }));
    const sends = ({ batches }: Trace) =>
      batches.map(({ sent }) => sent.sendNs.filter((ns) => ns >= range.startNs && ns < range.endNs));
    expect(sends(opened)).toEqual(sends(trace));
    expect(opened.excerpt?.digest.loops).toMatchObject([{ iterations: 100 }]);
  });

  it('opens as a sound trace that says what it lacks, whatever is left out', () => {
    const reductions = fc.record(
      {
        ranks: fc.integer({ min: 1, max: 3 }),
        depth: fc.integer({ min: 1, max: 2 }),
        resolutionNs: fc.constantFrom(1, 50, 1e5, 1e10),
        without: fc.subarray([...LINK_PARTS]),
      },
      { requiredKeys: [] },
    );
    const property = fc.property(windowedTraces(ANY_GAPS), reductions, ([trace, range], asked) => {
      fc.pre(range.endNs > range.startNs);
      const { opened, leftOut } = linked(trace, { range, ...asked });
      checkSound(opened);
      expect(opened.excerpt?.leftOut).toEqual(leftOut);
      if (leftOut.length === 0) expect(profileByName(opened)).toEqual(profileByName(trace, { ranges: [range] }));
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it('gives up the finest times first, no more than it must, and not those that its view names', () => {
    const whole = linked(NOISY);
    const namedNs = NOISY.batches[2].spans.startNs[5];
    const view = `v=1&selection=span,${namedNs}`;
    const { opened, leftOut, length } = linked(NOISY, { view, mostCharacters: Math.floor(0.8 * whole.length) });
    expect([whole.leftOut, leftOut]).toEqual([[], [expect.stringMatching(/^times finer than \d+ ns$/)]]);
    expect(length / whole.length).toSatisfy((share: number) => share > 0.7 && share <= 0.8);
    expect(opened.batches[2].spans.startNs[5]).toBe(namedNs);
    expect(lanesWithSpans(opened)).toHaveLength(12);
  });

  it('keeps the lane that is pointed at when ranks must go', () => {
    const { opened, leftOut, length } = linked(NOISY, { mostCharacters: 1200, focus: [11] });
    expect(length).toBeLessThanOrEqual(1200);
    expect(leftOut).toContainEqual(expect.stringMatching(/^ranks /));
    expect(lanesWithSpans(opened)).toContain(11);
  });

  it('offers fewer ranks, less depth, coarser times and a shorter window, each of which fits', () => {
    const mostCharacters = Math.floor(0.7 * linked(NOISY).length);
    const { offers, fits } = linked(NOISY, { mostCharacters, withOffers: true, asAsked: true });
    expect([fits, offers.map(({ kind }) => kind)]).toEqual([false, ['ranks', 'depth', 'times', 'window']]);
    const made = offers.map(({ reductions, range }) =>
      linked(NOISY, { mostCharacters, range, ...reductions, asAsked: true }),
    );
    expect(made.map((link) => [link.fits, link.leftOut.length])).toEqual([...new Array(3).fill([true, 1]), [true, 0]]);
    expect(Object.keys(profileByName(made[1].opened)).sort()).toEqual(['Calls: MPI_Test', 'Calls: solve']);
  });

  it('holds totals that have no time', async () => {
    const trace = await readTrace({ monitored: pairedMonitorFile(ROUND_ROBIN) });
    expect(linked(trace).opened.totals).toEqual(trace.totals);
    expect(linked(trace, { ranks: 2 }).opened.diagnostics[0].message).toMatch(/leaves out the traffic of ranks/);
    const { totals = [], diagnostics } = linked(trace, { without: ['detail'] }).opened;
    const errors = totals.flatMap(({ bytes }, at) =>
      [...bytes].map((own, i) => own / (trace.totals?.[at].bytes[i] ?? 0) - 1),
    );
    expect(Math.max(...errors.map(Math.abs))).toSatisfy((most: number) => most > 0 && most <= 1 / 32);
    expect(diagnostics[0].message).toContain('rounded by up to 3%');
  });
});
