import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPerfettoAddress } from '../../share/perfettoAddress';
import { readRequest } from './requests';

const buffer = new ArrayBuffer(3);

test('Perfetto’s messages are read as they are', () => {
  expect(readRequest({ perfetto: { buffer, title: 'Nightly', fileName: 'a.zip', url: 'https://x' } })).toMatchObject({
    files: [{ path: 'a.zip', size: 3 }],
    title: 'Nightly',
    isOnly: true,
  });
  expect(readRequest({ perfetto: { buffer, title: 'a', keepApiOpen: true } })).toMatchObject({ isOnly: false });
  expect(readRequest(buffer)).toMatchObject({ kind: 'open', files: [{ size: 3 }] });
  expect(readRequest({ perfetto: { timeStart: 2, timeEnd: 3, viewPercentage: 0.5 } })).toEqual({
    kind: 'range',
    range: { startNs: 1_500_000_000n, endNs: 3_500_000_000n },
  });
});

test('Perfetto’s address becomes Strobe’s, with times since 1970 to the nanosecond', () => {
  expect(readPerfettoAddress('', '#!/viewer?url=a%2Fb.zip&ts=1790000000000000001&dur=2&mode=embedded')).toEqual({
    search: '?trace=a/b.zip&embed',
    range: { startNs: 1790000000000000001n, endNs: 1790000000000000003n },
  });
  expect([readPerfettoAddress('', '#!/'), readPerfettoAddress('', '#v=1')]).toEqual([{ search: '' }, undefined]);
});

test.each([
  [{ perfetto: { title: 'a' } }, /"buffer"/],
  [{ perfetto: { timeStart: 2, timeEnd: 1 } }, /before/],
  [{ perfetto: { timeStart: 0, timeEnd: Number.POSITIVE_INFINITY } }, /"timeEnd"/],
  [{ strobe: 'open', files: [] }, /"files"/],
  [{ strobe: 'view', view: 'v=1&window=x' }, /window/],
  [{ strobe: 'fly' }, /"open" \| "view" \| "theme"/],
])('%j is refused with its cause', (message, cause) => {
  expect(() => readRequest(message)).toThrow(cause);
});

test('any other message is refused in a short sentence', () => {
  const key = fc.constantFrom('buffer', 'title', 'timeStart', 'files', 'view', 'theme');
  const fields = fc.dictionary(key, fc.anything());
  fc.assert(
    fc.property(fields, fc.boolean(), (own, isPerfetto) => {
      const message = isPerfetto ? { perfetto: own } : { ...own, strobe: 'open' };
      expect(() => readRequest(message)).toThrow(/^The message.{0,200}$/s);
    }),
    { seed: 1 },
  );
});
