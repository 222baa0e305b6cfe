import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { argumentsOf } from '../../model/spanArguments';
import { FLOW } from '../../model/trace';
import { mutateBinary } from '../../testing/fuzz/mutate/binary';
import { Dice } from '../../testing/fuzz/mutate/dice';
import { mutateProtobuf } from '../../testing/fuzz/mutate/protobuf';
import { readTrace } from '../../testing/openHere';
import { isInPerfetto, writeBundles } from '../../testing/perfetto/kernel';
import { listSpans } from '../../testing/perfetto/listing';
import { mixedOf, packSome, systemOf } from '../../testing/perfetto/mixed';
import { traceOf } from '../../testing/perfetto/protobuf';
import { playProgram } from '../../testing/perfetto/trackEvents';
import { seededRandom } from '../../testing/random';
import { traceOrRefusal } from '../../testing/soundness';
import { listEvents, recordingOf } from '../../testing/system/eventList';
import { ftraceText } from '../../testing/system/writeFtrace';
import { isTraceStart } from './packets';

function programOf(seed, steps = 150) {
  const program = { packets: [], slices: [], flows: [], values: [] };
  playProgram(seededRandom(seed), 1 + (seed % 5), steps, {
    packet: (packet) => program.packets.push(packet),
    slice: (slice) => program.slices.push(slice),
    flow: (...times) => program.flows.push(times.join()),
    value: (...value) => program.values.push(value.join()),
  });
  return program;
}

test('slices, arguments, flows and counters read as they were written, with or without scheduling', () =>
  fc.assert(
    fc.asyncProperty(fc.nat(), fc.boolean(), async (seed, isSystem) => {
      const { packets, slices, flows, values } = programOf(seed);
      if (isSystem) writeBundles(systemOf(seed), { isCompact: true }, (packet) => packets.push(packet));
      const trace = await readTrace({ any: traceOf(packSome(packets, seededRandom(seed))) }, { partBytes: 500 });
      expect(trace.diagnostics).toEqual([]);
      const originNs = Number(trace.originNs);
      const found = { slices: [], flows: [], values: [] };
      trace.batches.forEach(({ rows, spans, sent, counters }, lane) => {
        const tid = Number(trace.lanes[lane].name.split(' ').at(-1));
        for (const { first, end } of rows.filter(({ track }) => trace.tracks[track].name === 'Slices')) {
          for (let span = first; span < end; span++) {
            const [startNs, endNs] = [originNs + spans.startNs[span], originNs + spans.endNs[span]];
            found.slices.push({
              tid,
              name: trace.names[spans.name[span]].text,
              startNs,
              endNs,
              args: argumentsOf(spans, span),
            });
          }
        }
        sent.kind.forEach((kind, row) => {
          if (kind !== FLOW) return;
          const target = trace.batches[sent.peer[row]].spans.startNs[sent.receiveSpan[row]];
          found.flows.push([originNs + spans.startNs[sent.sendSpan[row]], originNs + target].join());
        });
        for (const { timeNs, value } of counters.filter(({ counter }) => trace.counters[counter].name === 'work'))
          for (const [row, ns] of timeNs.entries()) found.values.push([tid, originNs + ns, value[row]].join());
      });
      expect(found.slices.sort((a, b) => a.endNs - b.endNs)).toEqual(slices);
      expect(found.flows.sort()).toEqual(flows.sort());
      expect(found.values.sort()).toEqual(values.sort());
    }),
    { seed: 1, numRuns: 15 },
  ));

test.each([1, 2, 3])('simulated system %i has the history that its ftrace text gives', async (seed) => {
  const recording = recordingOf(listEvents(systemOf(seed, 2500)).filter(isInPerfetto));
  const history = (trace) => listSpans({ ...trace, originNs: 0n }).sort();
  const read = (isCompact) => {
    const packets = [];
    writeBundles(recording, { isCompact }, (packet) => packets.push(packet));
    return readTrace({ trace: traceOf(packets) });
  };
  const [text, plain, compact] = [
    await readTrace({ trace: ftraceText(recording) }),
    await read(false),
    await read(true),
  ];
  expect(history(text).length).toBeGreaterThan(200);
  expect(history(plain)).toEqual(history(text));
  // The compact form does not say who ran before a CPU's first switch.
  const known = (trace) => history(trace).filter((line) => /\| (Running \d|Disk|IRQ)|on CPU(?!.*inferred)/.test(line));
  expect(known(compact)).toEqual(known(text));
  expect([...plain.diagnostics, ...compact.diagnostics]).toEqual([]);
});

test('the result does not depend on the parts, the workers or gzip', () =>
  fc.assert(
    fc.asyncProperty(
      fc.nat(),
      fc.integer({ min: 1, max: 3000 }),
      fc.boolean(),
      fc.boolean(),
      async (seed, partBytes, packs, zips) => {
        const trace = mixedOf(seed, packs);
        const files = zips ? { 'trace.gz': gzipSync(trace) } : { trace };
        expect(await readTrace(files, { partBytes, workers: 3 })).toEqual(await readTrace({ trace }));
      },
    ),
    { seed: 1, numRuns: 12 },
  ));

test('a file that is cut keeps every slice that ended before the cut, and says where that is', () =>
  fc.assert(
    fc.asyncProperty(fc.nat(), fc.integer({ min: 30, max: 140 }), fc.nat(), async (seed, count, more) => {
      const { packets } = programOf(seed);
      const [whole, kept] = [traceOf(packets), traceOf(packets.slice(0, count))];
      const cut = whole.subarray(0, kept.length + 1 + (more % (traceOf([packets[count]]).length - 1)));
      const trace = await readTrace({ cut });
      expect(trace.diagnostics[0]).toMatchObject({ code: 'cut-off', first: { file: 'cut', byte: kept.length } });
      expect(listSpans(trace)).toEqual(listSpans(await readTrace({ kept })));
    }),
    { seed: 1, numRuns: 20 },
  ));

test.each([false, true])('damaged bytes (compressed: %s) give a sound trace, the same for any parts', async (packs) => {
  const originals = [0, 1, 2, 3].map((seed) => mixedOf(seed, packs));
  for (let seed = 0; seed < 40; seed++) {
    const dice = new Dice([seed]);
    const trace = mutateBinary(mutateProtobuf(originals[seed % 4], dice), dice);
    const whole = await traceOrRefusal(readTrace({ trace }));
    if (whole) expect(await readTrace({ trace }, { partBytes: 1 + 37 * seed }), `seed ${seed}`).toEqual(whole);
  }
});

test('no text is taken for a trace, though it starts with a newline', () => {
  const text = fc.string({ unit: fc.constantFrom(...'\n\n\t\r @PZ2{"é'), maxLength: 300, size: 'max' });
  fc.assert(
    fc.property(text, (rest) => !isTraceStart(new TextEncoder().encode(`\n${rest}`))),
    { seed: 1 },
  );
});
