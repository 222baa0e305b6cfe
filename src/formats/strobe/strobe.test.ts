import { deepStrictEqual } from 'node:assert';
import { createHash } from 'node:crypto';
import { deflateSync, gzipSync, inflateSync } from 'node:zlib';
import { tableFromIPC } from 'apache-arrow';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { spanDetails } from '../../analysis/inspect/details';
import { TimelineIndex } from '../../analysis/lod/viewport';
import { concat } from '../../io/bytes';
import { cutTrace } from '../../model/cut/cutTrace';
import { runToEnd } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { fixturePath } from '../../testing/fixtures';
import { makeTrace } from '../../testing/makeTrace';
import { readTrace } from '../../testing/openHere';
import { checkSound } from '../../testing/soundness';
import { ANY_GAPS, profileByName, ringTrace, windowedTraces, written } from '../../testing/writtenTraces';
import { word } from '../../writers/strobe/section';

const FIRST_SECTION = 12;

const fileOf = (trace: Trace): Uint8Array => written(trace, 'strobe')['cut.strobe'];
const open = (bytes: Uint8Array, workers = 1): Promise<Trace> => readTrace({ 'run.strobe': bytes }, { workers });

function split(bytes: Uint8Array): Uint8Array[] {
  const parts: Uint8Array[] = [];
  for (let at = 0; at < bytes.length; at += 4 + parts[parts.length - 1].length) {
    parts.push(bytes.subarray(at + 4, at + 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(at, true)));
  }
  return parts;
}

const join = (parts: Uint8Array[]): Uint8Array => concat(parts.flatMap((part) => [word(part.length), part]));
const recordsOf = (file: Uint8Array): Uint8Array[][] =>
  split(file.subarray(FIRST_SECTION)).map((section) => split(inflateSync(section)));

/** The file with other content and valid checksums, as a faulty writer would leave it. */
function edited(file: Uint8Array, edit: (sections: Uint8Array[][]) => void): Uint8Array {
  const sections = recordsOf(file);
  edit(sections);
  return concat([file.subarray(0, FIRST_SECTION), join(sections.map((records) => deflateSync(join(records))))]);
}

const replacing = (section: number, from: string | RegExp, to: string) => (sections: Uint8Array[][]) => {
  sections[section][0] = new TextEncoder().encode(new TextDecoder().decode(sections[section][0]).replace(from, to));
};

/** Goes through all that views ask of a trace. */
function use(trace: Trace): void {
  checkSound(trace);
  const { messages } = new TimelineIndex(trace, []);
  trace.batches.forEach(({ rows, spans }, lane) => {
    for (const { track, depth, first: span, end } of rows) {
      if (span === end) continue;
      spanDetails(trace, messages, { lane, track, depth, startNs: spans.startNs[span], endNs: spans.endNs[span] });
    }
  });
  written(trace, 'paraver');
}

describe('a .strobe file', () => {
  it('holds all of a trace, and of a cut', async () => {
    const property = fc.asyncProperty(windowedTraces(ANY_GAPS), async ([trace, range]) => {
      for (const one of [trace, runToEnd(cutTrace(trace, range))]) expect(await open(fileOf(one))).toEqual(one);
    });
    await fc.assert(property, { seed: 4, numRuns: 40 });
  });

  it('holds every float, and integers of every size', async () => {
    const values = fc.oneof(
      fc.array(fc.double(), { minLength: 1 }),
      fc.array(fc.maxSafeInteger(), { minLength: 1 }),
      fc.array(fc.integer({ min: -(2 ** 50), max: 2 ** 50 }), { minLength: 1 }),
      fc.array(fc.integer(), { minLength: 1 }),
    );
    const property = fc.asyncProperty(values, async (all) => {
      const trace = makeTrace(1, ({ sink, lane }) => {
        const reading = sink.defineReading({ counters: [{ name: 'c', mode: 'level' }] });
        for (const [i, value] of all.entries()) lane(0).read(i * 2 ** 47, reading, Float64Array.of(value), 1);
      });
      expect(await open(fileOf(trace))).toEqual(trace);
    });
    await fc.assert(property, { seed: 5, numRuns: 60 });
  });

  it('holds loose ends, diagnostics and shared times, and is found by content inside gzip', async () => {
    const trace = makeTrace(3, ({ lane }) => {
      lane(0).send(0, 1, 0, 1, 8, Number.NaN);
      lane(1).receive(5, 0, 0, -2, 8, Number.NaN);
    });
    expect(trace.diagnostics).toHaveLength(2);
    expect(await readTrace({ 'any.gz': gzipSync(fileOf(trace)) })).toEqual(trace);
    const [a, b] = (await open(fileOf(ringTrace(1, 2, [3])))).batches[0].counters;
    expect(a.timeNs).toBe(b.timeNs);
  });

  it('is made of Arrow streams', () => {
    const [, [, spans]] = recordsOf(fileOf(ringTrace(2, 3, [200])));
    const { schema, numRows } = tableFromIPC(spans);
    expect([schema.metadata.get('table'), numRows]).toEqual(['spans', 36]);
    expect(schema.names).toEqual(['startNs.0', 'startNs.1', 'endNs.0', 'endNs.1', 'name.0']);
  });

  it('of version 1 opens', async () => {
    const trace = await readTrace(fixturePath('strobe/version-1.strobe'));
    expect(trace).toMatchObject({
      format: 'otf2',
      originNs: 480383961502858050n,
      durationNs: 8e6,
      cutOf: { startNs: 1250e6, endNs: 1258e6, runDurationNs: 1301820249.1666667 },
      rankCount: 6,
      diagnostics: [],
    });
    expect(trace.lanes.map(({ key }) => key).join()).toBe('n0,r0,r1,r2,r3,r4,r5');
    expect(trace.communicators[2]).toEqual({ name: 'Comm 2', ranks: [4, 2, 0] });
    expect(profileByName(trace)['Calls: MPI_Recv']).toEqual([1, 682959.1666667461]);
    const columns = trace.batches.flatMap(({ spans, sent, collectives }) => [
      ...[spans.startNs, spans.endNs, spans.name],
      ...[sent.sendNs, sent.receiveNs, sent.bytes, sent.peer, sent.tag, sent.communicator],
      ...[sent.sendSpan, sent.postSpan, sent.receiveSpan],
      ...[collectives.span, collectives.instance, collectives.communicator, collectives.root],
      ...[collectives.operation, collectives.sentBytes, collectives.receivedBytes],
    ]);
    const digest = createHash('sha256').update(`${columns.join(';')};`);
    expect(digest.digest('hex')).toBe('3c73ebfa63bf15990b84f2ac6189c6b0a1d9399e6be7c7b5afc7ba8e6b47fc11');
  });

  it('of a newer version asks for a newer Strobe', async () => {
    const file = fileOf(ringTrace(1, 1, [1]));
    file.set(word(2), 8);
    await expect(open(file)).rejects.toThrow(/run.strobe was written by a newer Strobe.*version 2/);
  });
});

describe('a .strobe file of several sections', () => {
  const trace = ringTrace(3, 14_000, [3, 1000, 70, 0, 12_345]);
  const file = fileOf(trace);
  const spanCounts = ({ batches }: Trace) => batches.map(({ spans }) => spans.name.length);

  it('is read by several workers', async () => {
    expect(recordsOf(file)).toHaveLength(4);
    deepStrictEqual((await open(file, 2)).batches, trace.batches);
  });

  it('gives its first lanes if it is cut off', async () => {
    const rest = await open(file.subarray(0, -1));
    expect(spanCounts(rest)).toEqual([84_000, 84_000, 0]);
    expect(rest.diagnostics).toMatchObject([{ code: 'lost-lanes', count: 1, first: { lane: 'Rank 2' } }]);
    expect(rest.batches[1].sent.receiveSpan.every((span) => span === NONE)).toBe(true);
    expect(rest.lanes[2].restName).toBe(NONE);
    use(await open(fileOf(rest)));
  });

  it('gives the lanes around a damaged one', async () => {
    const damaged = file.slice();
    damaged[file.length >> 1] ^= 16;
    const rest = await open(damaged);
    expect(spanCounts(rest)).toEqual([84_000, 0, 84_000]);
    expect(rest.diagnostics[0].message).toContain('corrupt');
  });
});

describe('a damaged .strobe file', () => {
  const fresh = () => ringTrace(2, 3, [10, 0, 7]);
  const file = fileOf(fresh());

  it.each([8, 14, 100, file.length - 1])('is refused plainly if it ends at byte %i', async (end) => {
    await expect(open(file.subarray(0, end))).rejects.toThrow(/^run.strobe is cut off/);
  });

  it.each<[string, (trace: Trace) => unknown]>([
    ['spans are out of order', ({ batches }) => batches[0].spans.startNs.reverse()],
    ['spans are out of order', ({ batches }) => batches[0].spans.endNs.fill(Number.NaN)],
    ['rows are out of order', ({ batches }) => batches[0].rows.reverse()],
    ['name that the file lacks', ({ batches }) => batches[0].spans.name.fill(99)],
    ['call site that the file lacks', ({ batches }) => batches[0].spans.site.fill(-2)],
    ['messages are out of order', ({ batches }) => batches[0].sent.sendNs.reverse()],
    ['message is impossible', ({ batches }) => batches[0].sent.peer.fill(2)],
    ['message is impossible', ({ batches }) => batches[0].sent.receiveSpan.fill(18)],
    ['message is impossible', ({ batches }) => batches[0].sent.receiveNs.fill(Infinity)],
    ['collective is impossible', ({ batches }) => batches[0].collectives.operation.fill(200)],
    ['samples are out of order', ({ batches }) => batches[0].counters[0].timeNs.reverse()],
    ['text that the file lacks', ({ batches }) => batches[0].events[0].fields[1].fill(0.5)],
    ['lanes are no tree', ({ lanes }) => Object.assign(lanes[0], { parent: 1 })],
    ['impossible rank', ({ lanes }) => Object.assign(lanes[0], { rank: 2 })],
    ['rankCount is not valid', (trace) => Object.assign(trace, { rankCount: 2 ** 40 })],
  ])('is refused if %s', async (cause, spoil) => {
    const trace = fresh();
    spoil(trace);
    await expect(open(fileOf(trace))).rejects.toThrow(cause);
  });

  it('gets no memory for rows that it only claims', async () => {
    await expect(open(edited(file, replacing(1, '"sent":3', '"sent":9000000000000')))).rejects.toThrow('shorter');
  });

  it('has its collectives numbered anew if their numbers are impossible', async () => {
    const trace = fresh();
    trace.batches[0].collectives.instance.fill(2 ** 30);
    expect(await open(fileOf(trace))).toEqual(fresh());
  });

  it('is refused plainly or is safe to use, whatever is changed', async () => {
    const numbers = fc.constantFrom('-1', '0', '1', '2', '5', '0.5', '1e9', '1e999', 'null', '[]');
    const property = fc.asyncProperty(fc.nat(3), fc.nat(), fc.nat(), numbers, async (kind, a, b, number) => {
      const mutant = edited(file, (sections) => {
        if (kind < 2) return replacing(kind, new RegExp(`(?<=^(?:\\D*\\d+\\b){${a % 40}}\\D*)\\d+`), number)(sections);
        const record = sections[1][1 + (a % (sections[1].length - 1))];
        // A batch's values are at its end, and its metadata before them.
        record[record.length - 1 - (b % (kind === 2 ? 100 : record.length))] = a >> 8;
      });
      const trace = await open(mutant).catch((error: Error) => {
        expect(error.message).toMatch(/run.strobe is damaged/);
      });
      if (trace) use(trace);
    });
    await fc.assert(property, { seed: 6, numRuns: 400 });
  });
});
