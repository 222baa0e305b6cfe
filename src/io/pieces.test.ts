import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readBlobExtent } from './blob';
import { cutBlocks, cutLines, readStart, readWhole } from './pieces';
import type { Piece, Source } from './source';
import { bytesOf, noise, open, tar, zip } from './testInputs';

const MIB = 2 ** 20;

function sequential(chunks: () => Iterable<Uint8Array>): Source {
  async function* stream() {
    for (const bytes of chunks()) yield { bytes, storedBytes: bytes.length };
  }
  return { path: 'x', companion: false, head: new Uint8Array(), storedSize: 0, stream };
}

function* forever(bytes: Uint8Array): Iterable<Uint8Array> {
  for (;;) yield bytes;
}

const only = async (content: string | Uint8Array) => (await open({ x: content })).sources[0];
const packings: Record<string, (text: string) => Promise<Source>> = {
  plain: only,
  gzip: (text) => only(gzipSync(text)),
  tar: async (text) => only(await tar({ a: text })),
  'stored zip': async (text) => only(await zip({ a: text }, { level: 0 })),
  'deflated zip': async (text) => only(await zip({ a: text })),
  'tiny chunks': async (text) => sequential(() => (text.match(/.{1,7}/gs) ?? []).map(bytesOf)),
};

async function textsOf(pieces: AsyncIterable<Piece>): Promise<string[]> {
  const texts: string[] = [];
  let next = 0;
  for await (const { offset, content } of pieces) {
    const bytes = content instanceof Uint8Array ? content : await readBlobExtent(content);
    expect([offset, bytes.buffer.byteLength]).toEqual([next, bytes.length]);
    next += bytes.length;
    texts.push(new TextDecoder().decode(structuredClone(bytes, { transfer: [bytes.buffer] })));
  }
  return texts;
}

test.each(Object.keys(packings))('pieces cover the content: %s', async (packing) => {
  const lineLengths = fc.array(fc.oneof({ weight: 9, arbitrary: fc.nat(20) }, { weight: 1, arbitrary: fc.nat(9000) }));
  const property = fc.asyncProperty(lineLengths, fc.constantFrom(1, 2, 13, 500, 5000), async (lengths, pieceBytes) => {
    const text = lengths.map((length) => 'x'.repeat(length)).join('\n');
    const source = await packings[packing](text);
    const lines = new RegExp(`[^]{${pieceBytes - 1}}[^\\n]*\\n|[^]+`, 'g');
    expect(await textsOf(cutLines(source, pieceBytes))).toEqual(text.match(lines) ?? []);
    const blockBytes = Math.max(pieceBytes, text.length >> 6);
    const blocks = new RegExp(`[^]{1,${blockBytes}}`, 'g');
    expect(await textsOf(cutBlocks(source, blockBytes))).toEqual(text.match(blocks) ?? []);
    expect(new TextDecoder().decode(await readStart(source, pieceBytes))).toBe(text.slice(0, pieceBytes));
    expect(new TextDecoder().decode(await readWhole(source))).toBe(text);
  });
  await fc.assert(property, { seed: 1, numRuns: 40, examples: [[[], 1]] });
});

test('pieces account for the stored size, and slices are only probed', async () => {
  const text = noise(3 * MIB);
  const { sources, read } = await open({ plain: text, packed: gzipSync(text, { level: 1 }) });
  for (const source of sources) {
    let stored = 0;
    for await (const piece of cutLines(source, MIB / 2)) stored += piece.storedBytes;
    expect(stored).toBe(source.storedSize);
    if (source.slices) expect(read.bytes).toBeLessThan(40_000);
  }
});

test('a stream is read no further than its pieces are', async () => {
  const endless = sequential(() => forever(bytesOf('line\n')));
  const first = await cutLines(endless, 8)[Symbol.asyncIterator]().next();
  expect(first.value.content).toEqual(bytesOf('line\nline\n'));
});

test('lines and whole reads have limits', async () => {
  const endless = sequential(() => forever(new Uint8Array(MIB)));
  await expect(textsOf(cutLines(endless, 1))).rejects.toThrow(/x has a line .* 64 MiB/);
  await expect(textsOf(cutLines(await only(new Uint8Array(65 * MIB)), 1))).rejects.toThrow(/x has a line .* 64 MiB/);
  await expect(readWhole(endless)).rejects.toThrow(/x is larger .* 1 GiB/);
});
