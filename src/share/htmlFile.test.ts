import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CARRIED_TYPE, carriedBytes, writeHtmlFile } from './htmlFile';
import { appOf } from './viewerFile';

const APP = '<script>start()</script>';

async function pageOf(title: string, chunks: Uint8Array[]) {
  let page = '';
  const writeStrobe = async (onChunk: (bytes: Uint8Array) => void) => chunks.forEach(onChunk);
  await writeHtmlFile({ app: APP, title }, writeStrobe, (text) => {
    page += text;
  });
  return page;
}

const carriedBy = (page: string) =>
  Buffer.concat(carriedBytes([...page.matchAll(new RegExp(`"${CARRIED_TYPE}">([^<]*)`, 'g'))].map(([, text]) => text)));

test('a page gives back its bytes and its app, and a title adds no markup', async () => {
  const title = fc.string({ unit: fc.constantFrom('</title>', '</noscript>', '<script>', '<!--', '"', '&', 'a') });
  const sizes = fc.array(fc.integer({ min: 0, max: 60_000 }), { maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(title, sizes, async (text, lengths) => {
      const chunks = lengths.map((length) => Uint8Array.from({ length }, (_, i) => i * 7 + length));
      const page = await pageOf(text, chunks);
      expect(carriedBy(page).equals(Buffer.concat(chunks))).toBe(true);
      expect(appOf(page)).toBe(APP);
      expect(page.match(/[<>"]/g)).toEqual((await pageOf('plain', chunks)).match(/[<>"]/g));
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('bytes end at the first damage, so that none is read out of place', () => {
  expect(carriedBytes([btoa('ab'), '%%', btoa('cd')])).toEqual([Uint8Array.of(97, 98)]);
});
