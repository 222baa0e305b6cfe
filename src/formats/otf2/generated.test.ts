import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arbitraryRun, listPlainSpans } from '../../testing/arbitraryRun';
import { listFaults, listSpans } from '../../testing/listings';
import { readTrace } from '../../testing/openHere';
import { otf2Archive } from '../../testing/otf2/archive';
import { BCAST } from '../../testing/otf2/eventFile';
import { traceOrRefusal } from '../../testing/soundness';

const arbitraryEncoding = fc.record({
  bigEndian: fc.boolean(),
  chunkBytes: fc.integer({ min: 80, max: 400 }),
  originTicks: fc.bigInt(0n, 2n ** 63n),
});

/** Each rank numbers the regions its own way, and its clock is ahead by 1000 ticks a rank. */
function write(run, encoding) {
  const regions = [...new Set(run.flatMap(({ calls }) => calls.map(({ name }) => name)))];
  const locations = run.map((_, rank) => ({
    mappings: { regions: regions.map((_, id) => (id + rank) % regions.length) },
    clockOffsets: [0, 5000].map((time) => ({ time, offset: -1000 * rank })),
  }));
  return otf2Archive({ ...encoding, regions, locations }, (events, rank) => {
    events.sendComplete(1000 * rank, 0);
    for (const { kind, ns, span } of run[rank].records) {
      const id = locations[rank].mappings.regions.indexOf(regions.indexOf(span.name));
      if (kind !== 'state') events[kind](ns + 1000 * rank, id);
    }
  });
}

test('a generated run is read back as it was written, in any encoding', () =>
  fc.assert(
    fc.asyncProperty(arbitraryRun, arbitraryEncoding, async (run, encoding) => {
      const trace = await readTrace(write(run, encoding));
      expect([trace.originNs, trace.diagnostics]).toEqual([encoding.originTicks, []]);
      for (const [rank, { calls }] of run.entries())
        expect(listSpans(trace, `r${rank}`)).toEqual(listPlainSpans(calls));
    }),
    { seed: 1, numRuns: 60 },
  ));

test('the trace is the same for any size of part and any number of workers', () =>
  fc.assert(
    fc.asyncProperty(
      arbitraryRun,
      arbitraryEncoding,
      fc.integer({ min: 1, max: 900 }),
      fc.integer({ min: 1, max: 4 }),
      async (run, encoding, partBytes, workers) => {
        const files = write(run, encoding);
        expect(await readTrace(files, { partBytes, workers })).toEqual(await readTrace(files));
      },
    ),
    { seed: 2, numRuns: 25 },
  ));

const location = {
  mappings: { regions: [0, 1], communicators: new Map([[5, 1]]) },
  clockOffsets: [
    { time: 0, offset: 0 },
    { time: 99, offset: 0 },
  ],
};
const SPEC = {
  chunkBytes: 128,
  regions: ['main', 'MPI_Wait'],
  locations: [location, location],
  communicators: [{ name: 'sub', ranks: [0, 1] }],
  metrics: [[{ name: 'PAPI_TOT_INS' }]],
};
const SAMPLE = otf2Archive(SPEC, (events, rank) => {
  for (const ns of [0, 10]) {
    events.call(0, ns, ns + 9, () => {
      events.post(ns + 1, 1);
      events.send(ns + 1, { peer: 1 - rank, communicator: 5 }, 2);
      events.call(1, ns + 2, ns + 4, () => events.receive(ns + 4, { peer: 1 - rank, communicator: 5 }, 1));
      events.metric(ns + 4, 0, [{ uint64: ns }]);
      events.collective(ns + 5, ns + 6, { operation: BCAST, root: 0 });
    });
  }
});

test('an event file that is cut off at any byte keeps its whole records, and says so', async () => {
  const whole = SAMPLE['traces/1.evt'];
  let spansBefore = 0;
  // The last byte follows the mark that ends the file.
  for (let size = 0; size < whole.length - 1; size++) {
    const trace = await traceOrRefusal(readTrace({ ...SAMPLE, 'traces/1.evt': whole.subarray(0, size) }));
    expect(listFaults(trace)['events-cut-off']).toBe(1);
    expect(listSpans(trace, 'r0')).toHaveLength(4);
    expect(listSpans(trace, 'r1').length).toBeGreaterThanOrEqual(spansBefore);
    spansBefore = listSpans(trace, 'r1').length;
  }
  expect(spansBefore).toBe(4);
});

test.each(['traces.def', 'traces/0.def'])('%s cut off at any byte is refused or reported', async (path) => {
  for (let size = 1; size < SAMPLE[path].length - 1; size += path === 'traces.def' ? 5 : 1) {
    const trace = await traceOrRefusal(readTrace({ ...SAMPLE, [path]: SAMPLE[path].subarray(0, size) }));
    if (trace) expect(listFaults(trace)['definitions-damaged']).toBe(1);
  }
});

test('faults are counted alike for any size of part', async () => {
  const files = otf2Archive({ chunkBytes: 80, regions: [], locations: [{}] }, (events) => {
    for (let ns = 0; ns < 40; ns += 2) events.call(7, ns, ns + 1);
  });
  expect((await readTrace(files, { partBytes: 1 })).diagnostics).toEqual((await readTrace(files)).diagnostics);
});
