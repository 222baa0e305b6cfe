import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { argumentsOf } from '../../model/spanArguments';
import { slicesOf } from '../../testing/chrome';
import { readTrace } from '../../testing/openHere';
import { checkSound } from '../../testing/soundness';

const LOOKS_LIKE_RECORDS = [{ a: 1 }, { ph: 'X', name: 'inner', ts: 1, dur: 1 }, { ph: 'B', ts: 2 }];
const name = fc.constantFrom('a', 'b', 'é"\\', '},{"ph":"X","ts":1},{"', ']}');
const args = fc.constantFrom(undefined, {}, { n: 1, s: '}, {' }, { list: LOOKS_LIKE_RECORDS, more: [[]] });
const record = (ph) =>
  fc.record({
    ph,
    name,
    args,
    pid: fc.nat(1),
    tid: fc.constantFrom(0, 1, 't'),
    ts: fc.nat(30),
    dur: fc.nat(9),
    id: fc.nat(1),
  });
const records = fc.array(record(fc.constantFrom(...'XXXBEibensftC')), { minLength: 1, maxLength: 40 });

it('gives the same trace for any split, layout and packing', async () => {
  const layouts = fc.record({ indent: fc.constantFrom(0, 2), isBare: fc.boolean(), isPacked: fc.boolean() });
  await fc.assert(
    fc.asyncProperty(records, layouts, fc.integer({ min: 1, max: 600 }), async (traceEvents, layout, partBytes) => {
      const whole = await readTrace({ 'a.json': JSON.stringify(traceEvents) });
      const text = JSON.stringify(
        layout.isBare ? traceEvents : { traceEvents, after: LOOKS_LIKE_RECORDS },
        null,
        layout.indent,
      );
      const split = await readTrace({ 'a.json': layout.isPacked ? gzipSync(text) : text }, { partBytes, workers: 2 });
      expect(split).toEqual(whole);
      checkSound(whole);
    }),
    { numRuns: 60, seed: 1 },
  );
});

it('keeps every whole slice with its arguments', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(record(fc.constant('X')), { minLength: 1, maxLength: 60 }), async (given) => {
      const { batches, names, originNs } = await readTrace(
        { 'a.json': JSON.stringify(given, null, 1) },
        { partBytes: 300 },
      );
      const got = batches.flatMap(({ spans }) =>
        Array.from(spans.name, (own, span) => {
          const [startNs, endNs] = [spans.startNs[span], spans.endNs[span]];
          return [
            names[own].text,
            (startNs + Number(originNs)) / 1000,
            (endNs - startNs) / 1000,
            argumentsOf(spans, span),
          ];
        }),
      );
      const sorted = (list) => list.map((item) => JSON.stringify(item)).sort();
      expect(sorted(got)).toEqual(sorted(given.map((own) => [own.name, own.ts, own.dur, own.args ?? {}])));
    }),
    { numRuns: 30, seed: 2 },
  );
});

it('reads every whole record of a file that stops anywhere', async () => {
  const lines = [0, 1, 2].map((ts) => JSON.stringify({ ph: 'X', name: 'a\\', ts, dur: 1, args: { s: ['"'] } }));
  const text = `{"traceEvents":[${lines.join(',')}],"b":1}`;
  for (let length = text.indexOf(lines[1]); length < text.length; length++) {
    const trace = await readTrace({ 'a.json': text.slice(0, length) }, { partBytes: 20 });
    expect(slicesOf(trace)).toHaveLength(lines.filter((line) => text.slice(0, length).includes(line)).length);
    expect(trace.diagnostics.map(({ code }) => code)).toEqual(['unfinished-file']);
  }
});
