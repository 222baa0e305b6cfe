import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { packTar } from 'modern-tar';
import { describe, expect, test } from 'vitest';
import { readBlobExtent } from './blob';
import { concat } from './bytes';
import { Opening } from './opening';
import { unsupportedPacking } from './openSources';
import { HEAD_BYTES, type ReadExtent } from './source';
import { bytesOf, inputFile, noise, open, tar, zip } from './testInputs';
import { readText } from './text';

const MIB = 2 ** 20;

describe('plain files', () => {
  test('keep their order, with a bounded number of reads at once', async () => {
    let active = 0;
    let most = 0;
    const read: ReadExtent = async (extent) => {
      most = Math.max(most, ++active);
      await new Promise((resolve) => setTimeout(resolve, extent.size % 3));
      active--;
      return readBlobExtent(extent);
    };
    const files = Array.from({ length: 200 }, (_, i) => inputFile(`f${i}`, noise(i)));
    const { sources } = await open(files, { read });
    expect(sources.map((source) => source.path)).toEqual(files.map((file) => file.path));
    expect(most).toBe(32);
  });

  test('are told by content, not by name', async () => {
    const { texts } = await open({ 'a.gz': 'plain', 'b.zip': gzipSync('b'), 'c.GZ': gzipSync('c') });
    expect(await texts()).toEqual({ 'a.gz': 'plain', 'b.zip': 'b', c: 'c' });
  });

  test('are named when a read fails or comes up short', async () => {
    const read = () => Promise.reject(new Error('gone'));
    await expect(open({ 'a.prv': 'x' }, { read })).rejects.toThrow('Cannot read a.prv: gone');
    await expect(open([{ ...inputFile('a.prv', 'x'), size: 9 }])).rejects.toThrow(/a\.prv.*shorter/);
  });
});

test('companions are gunzipped, and left out if they are archives or unreadable', async () => {
  const { sources, damage, texts } = await open([
    inputFile('a.pcf.gz', gzipSync('names'), true),
    inputFile('b.tar.gz', gzipSync(await tar({ x: 'x' })), true),
    inputFile('c.zip', await zip({ x: 'x' }), true),
    { path: 'd', file: 'not a blob', size: 1, companion: true },
    inputFile('e.gz', gzipSync('cut').subarray(0, -2), true),
  ]);
  expect(sources.map((source) => source.companion)).toEqual([true, true]);
  expect(damage).toEqual([]);
  expect(await texts()).toEqual({ 'a.pcf': 'names', e: 'cut' });
  expect(damage).toHaveLength(1);
});

describe('gzip', () => {
  test('reads several members and zero padding', async () => {
    const members = [gzipSync('one'), gzipSync(''), new Uint8Array(3), gzipSync('two'), new Uint8Array(2 * MIB)];
    const { texts, damage } = await open({ a: concat(members) });
    expect(await texts()).toEqual({ a: 'onetwo' });
    expect(damage).toEqual([]);
  });

  test('reads only a head when opened, and streams bounded chunks at any ratio', async () => {
    const packed = gzipSync(new Uint8Array(32 * MIB));
    const { sources, read, damage } = await open({ a: packed });
    expect([read.bytes, sources[0].head.length]).toEqual([HEAD_BYTES, HEAD_BYTES]);
    let size = 0;
    let stored = 0;
    for await (const { bytes, storedBytes } of sources[0].stream()) {
      expect(bytes.length).toBeLessThanOrEqual(MIB);
      size += bytes.length;
      stored += storedBytes;
    }
    expect([size, damage]).toEqual([32 * MIB, []]);
    expect(stored / packed.length).toBeCloseTo(1);
  });

  test('reports a bad checksum once, and gives the bytes', async () => {
    const packed = gzipSync(noise(9000));
    packed[packed.length - 6] ^= 1;
    const { texts, damage } = await open({ 'a.gz': packed });
    await texts();
    expect(await texts()).toEqual({ a: noise(9000) });
    expect(damage).toEqual([{ path: 'a', offset: 9000, cause: 'the unpacked data does not match its checksum' }]);
  });

  test('reports what follows the last member', async () => {
    const { texts, damage } = await open({ a: concat([gzipSync('one'), bytesOf('junk')]) });
    expect(await texts()).toEqual({ a: 'one' });
    expect(damage).toEqual([{ path: 'a', offset: 3, cause: 'other bytes follow the compressed data' }]);
  });
});

describe('tar', () => {
  const large = Object.fromEntries([1, 2, 3, 4, 5, 6].map((i) => [`f${i}`, noise(MIB + i, i)]));
  const inArchive = Object.fromEntries(Object.entries(large).map(([name, text]) => [`t/${name}`, text]));

  test('gives files and hard links under normal paths, and the last of one name', async () => {
    const long = `${'é'.repeat(120)}.prv`;
    const file = (name: string, body: string) => ({ header: { name, size: body.length }, body });
    const archive = await packTar([
      { header: { name: './d/', type: 'directory', size: 0 } },
      file('./d/a', 'old'),
      file('d/a', 'new'),
      file('d\\b', ''),
      file('../../c', 'c'),
      file(long, 'long'),
      file('d/._a', 'litter'),
      file('__MACOSX/d/a', 'litter'),
      { header: { name: 'hard', type: 'link', linkname: './d/a', size: 0 } },
      { header: { name: 'soft', type: 'symlink', linkname: 'd/a', size: 0 } },
    ]);
    const { texts, damage } = await open({ t: archive });
    expect(await texts()).toEqual({ 't/d/a': 'new', 't/d/b': '', 't/c': 'c', [`t/${long}`]: 'long', 't/hard': 'new' });
    expect(damage).toEqual([]);
  });

  test.each([
    { keptBytes: undefined, passes: 1 },
    { keptBytes: 0, passes: 2 },
  ])('takes $passes passes with a budget of $keptBytes', async ({ keptBytes, passes }) => {
    const packed = gzipSync(await tar(large), { level: 1 });
    const fractions: number[] = [];
    const { texts, read } = await open({ t: packed }, { keptBytes, onProgress: (done) => fractions.push(done) });
    expect(await texts()).toEqual(inArchive);
    expect(read.bytes / packed.length).toBeCloseTo(passes, 1);
    expect(fractions.length).toBeGreaterThan(3);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
  });

  test('gives entries that were not kept backwards, and all at once', async () => {
    const { sources } = await open({ t: gzipSync(await tar(large), { level: 1 }) }, { keptBytes: 0 });
    for (const source of sources.toReversed()) expect(await readText(source)).toBe(inArchive[source.path]);
    expect(await Promise.all(sources.map(readText))).toEqual(Object.values(large));
  });

  test('goes on after a corrupt header', async () => {
    const archive = await tar({ a: 'a', b: new Uint8Array(2048), c: 'c' });
    archive[1024] ^= 1;
    const { texts, damage } = await open({ t: archive });
    expect(await texts()).toEqual({ 't/a': 'a', 't/c': 'c' });
    expect(damage).toEqual([{ path: 't', offset: 1024, cause: 'the header of an entry is corrupt' }]);
  });

  test('stops listing when cancelled', async () => {
    const controller = new AbortController();
    let reports = 0;
    function onProgress(): void {
      reports++;
      controller.abort();
    }
    await expect(open({ t: await tar(large) }, { signal: controller.signal, onProgress })).rejects.toThrow(/abort/i);
    expect(reports).toBe(1);
  });
});

describe('zip', () => {
  test.each([{ level: 0 }, { level: 6 }, { zip64: true }])('is read with %o', async (options) => {
    const archive = await zip({ 'd/a': noise(20_000), empty: '', '__MACOSX/._a': 'litter' }, options);
    const { sources, texts, damage } = await open({ z: archive });
    expect(await texts()).toEqual({ 'z/d/a': noise(20_000), 'z/empty': '' });
    expect(sources[0].head).toEqual(bytesOf(noise(HEAD_BYTES)));
    expect(sources[0].slices !== undefined).toBe(options.level === 0);
    expect(damage).toEqual([]);
  });

  test('gives nothing if it is encrypted', async () => {
    const { sources, damage } = await open({ z: await zip({ a: 'a' }, { password: 'p' }) });
    expect([sources, damage]).toEqual([[], [{ path: 'z', offset: 0, cause: 'the zip archive is encrypted' }]]);
  });

  test('confines damage to its entry', async () => {
    const archive = await zip({ a: noise(50_000), b: 'b' });
    archive[20_000] ^= 0xff;
    const { texts, damage } = await open({ z: archive });
    const found = await texts();
    expect(found['z/a'].slice(0, 30_000)).toBe(noise(30_000));
    expect(found['z/b']).toBe('b');
    expect(damage.map(({ path }) => path)).toEqual(['z/a']);
  });

  test('does not take a failing read for damage', async () => {
    const read: ReadExtent = (extent) => (extent.offset ? Promise.reject(new Error('gone')) : readBlobExtent(extent));
    await expect(open({ z: await zip({ a: noise(200_000) }) }, { read })).rejects.toThrow('Cannot read z: gone');
  });
});

test.each([undefined, 0])('packings nest, with a budget of %s', async (keptBytes) => {
  const text = noise(30_000);
  const { texts, damage } = await open(
    {
      'a.zip': await zip({ 'b.tar.gz': gzipSync(await tar({ 'c.prv.gz': gzipSync(text) })) }),
      'd.tgz': gzipSync(await tar({ 'e.zip': await zip({ f: text }, { level: 0 }) })),
      'g.gz.gz': gzipSync(gzipSync(text)),
    },
    { keptBytes },
  );
  expect(await texts()).toEqual({ 'a.zip/b.tar/c.prv': text, 'd.tgz/e.zip/f': text, g: text });
  expect(damage).toEqual([]);
});

describe('limits', () => {
  test('on nesting', async () => {
    const packed = [1, 2, 3, 4, 5].reduce((bytes) => gzipSync(bytes), Buffer.from('x'));
    await expect(open({ deep: packed })).rejects.toThrow(/deep .* limit of 4/);
  });

  test('on unpacked bytes', async () => {
    const archive = await packTar([{ header: { name: 'a', size: 0, pax: { SIZE: String(2 ** 41) } } }]);
    archive.set(bytesOf('size'), Buffer.from(archive).indexOf('SIZE'));
    await expect(open({ huge: archive })).rejects.toThrow(/huge .* limit of 1 TiB/);
  });

  test('on entries', () => {
    const opening = new Opening(() => {}, 0);
    for (let i = 0; i < 1_000_000; i++) opening.countEntry('many');
    expect(() => opening.countEntry('many')).toThrow(/many .* limit of 1,000,000/);
  });
});

const files = { a: noise(9000, 1), ['n'.repeat(120)]: noise(100, 2), c: noise(6000, 3) };
const whole: Record<string, string> = { x: files.a };
for (const [name, text] of Object.entries(files)) whole[`x/${name}`] = text;
// Shorter than `signatureEnd`, a file cannot be told from a plain one.
const cases = [
  { name: 'gzip', bytes: gzipSync(files.a), signatureEnd: 3 },
  { name: 'tar', bytes: await tar(files), signatureEnd: 263 },
  { name: 'tar.gz', bytes: gzipSync(await tar(files)), signatureEnd: 400 },
  { name: 'zip', bytes: await zip(files), signatureEnd: 4 },
];
const budget = fc.constantFrom(undefined, 0);

describe('damage anywhere', () => {
  test.each(cases)('a cut $name gives prefixes and one report', async ({ bytes, signatureEnd }) => {
    const length = fc.integer({ min: signatureEnd, max: bytes.length - 1 });
    const property = fc.asyncProperty(length, budget, async (size, keptBytes) => {
      const { texts, damage } = await open({ x: bytes.subarray(0, size) }, { keptBytes });
      await texts();
      for (const [path, text] of Object.entries(await texts())) expect(whole[path].startsWith(text)).toBe(true);
      expect(damage).toHaveLength(1);
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test.each([undefined, 0])('a cut tar gives every byte it holds, with a budget of %s', async (keptBytes) => {
    const { texts } = await open({ x: cases[1].bytes.subarray(0, 512 + 7000) }, { keptBytes });
    expect(await texts()).toEqual({ 'x/a': files.a.slice(0, 7000) });
  });

  test.each(cases)('a changed byte in a $name never throws', async ({ bytes }) => {
    const change = [fc.nat(bytes.length - 1), fc.integer({ min: 1, max: 255 })] as const;
    const property = fc.asyncProperty(...change, budget, async (at, mask, keptBytes) => {
      const changed = bytesOf(bytes);
      changed[at] ^= mask;
      await (await open({ x: changed }, { keptBytes })).texts();
    });
    await fc.assert(property, { seed: 2, numRuns: 150 });
  });
});

test('packings that are not read have names', () => {
  const heads = ['\xfd7zXZ\0\0', 'BZh91AY&SY', '\x28\xb5\x2f\xfd', '7z\xbc\xaf\x27\x1c', 'BZh is a text', ''];
  const names = heads.map((head) => unsupportedPacking(Buffer.from(head, 'latin1')));
  expect(names).toEqual(['xz', 'bzip2', 'zstd', '7z', undefined, undefined]);
});
