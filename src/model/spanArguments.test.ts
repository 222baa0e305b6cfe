import fc from 'fast-check';
import { expect, it } from 'vitest';
import { makeTrace } from '../testing/makeTrace';
import { readTrace } from '../testing/openHere';
import { written } from '../testing/writtenTraces';
import { arrowTable } from './arrow';
import { cutTrace } from './cut/cutTrace';
import { argumentKeys, argumentReader, argumentsOf, flatArguments, parseArguments, spanOfByte } from './spanArguments';
import { runToEnd } from './task';
import type { Trace } from './trace';

/** Span `i` lasts from `10 i` to `10 i + 5`, and is given its two objects as it is entered and left. */
function traceOf(given: object[][]): Trace {
  return makeTrace(2, ({ lane, region, call }) => {
    const add = (args: object = {}) => {
      const text = new TextEncoder().encode(JSON.stringify(args));
      if (text.length > 2) lane(0).args(text, 0, text.length);
    };
    for (const [i, [atStart, atEnd]] of given.entries()) {
      call(0, 'work', 10 * i, 10 * i + 5, () => add(atStart));
      add(atEnd);
    }
    lane(1).span(0, 1, region('plain'));
  });
}

const all = ({ batches: [{ spans }] }: Trace) => Array.from(spans.name, (_, span) => argumentsOf(spans, span));

const key = fc.constantFrom('a', 'ab', 'b c', 'é"', '{');
const leaf = fc.oneof(fc.integer(), fc.string({ unit: 'grapheme' }), fc.boolean(), fc.array(fc.string()));
const record = <T>(value: fc.Arbitrary<T>) => fc.dictionary(key, value, { noNullPrototype: true });
const objects = fc.array(fc.tuple(record(fc.oneof(leaf, record(leaf))), record(leaf)), { minLength: 3 });

it('merges a span’s arguments, and keeps them through a cut, a file and Arrow', async () => {
  await fc.assert(
    fc.asyncProperty(objects, async (given) => {
      const trace = traceOf(given);
      const merged = given.map(([atStart, atEnd]) => ({ ...atStart, ...atEnd }));
      expect(all(trace)).toEqual(merged);
      expect(all(runToEnd(cutTrace(trace, { startNs: 12, endNs: 23 })))).toEqual(merged.slice(1, 3));
      expect(all(await readTrace(written(trace, 'strobe')))).toEqual(merged);
      const column = arrowTable(trace, 'spans').getChild('args');
      expect([...column].map((json) => parseArguments(json ?? ''))).toEqual([...merged, {}]);
    }),
    { seed: 1, numRuns: 30 },
  );
});

it('reads one key as parsing all of them does', () => {
  fc.assert(
    fc.property(objects, (given) => {
      const trace = traceOf(given.map(([args]) => [args]));
      const { spans } = trace.batches[0];
      for (const key of [...argumentKeys(trace), 'absent']) {
        const read = argumentReader(key);
        for (const [span, args] of all(trace).entries()) {
          const flat = new Map(flatArguments(args));
          expect(read(spans, span)).toEqual(flat.get(key) ?? args[key]);
        }
      }
    }),
    { seed: 2 },
  );
});

it('finds the span of a byte, past those that have none', () => {
  const { args } = traceOf([[{ a: 1 }], [], [{ b: 2 }]]).batches[0].spans;
  expect([0, 6, 7].map((byte) => args && spanOfByte(args, byte))).toEqual([0, 0, 2]);
});

it('keeps long integers exact, and damaged text as it is', () => {
  expect(parseArguments('{"id":18446744073709551615,"s":":1234567890123456789"}')).toEqual({
    id: '18446744073709551615',
    s: ':1234567890123456789',
  });
  expect(parseArguments('{"a":}')).toEqual({ text: '{"a":}' });
});
