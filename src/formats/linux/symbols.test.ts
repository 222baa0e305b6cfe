import { expect, test } from 'vitest';
import { FaultLog } from '../../model/diagnostics';
import { seededRandom } from '../../testing/random';
import { isSymbolListing, symbolNamer } from './symbols';

const encode = (text) => new TextEncoder().encode(text);

async function name(listings, labels) {
  const sources = listings.map((text, i) => ({
    path: `${i}.nm`,
    companion: false,
    head: encode(text).subarray(0, 2048),
    storedSize: text.length,
    async *stream() {
      yield { bytes: encode(text), storedBytes: text.length };
    },
  }));
  const faults = new FaultLog();
  const names = (await symbolNamer(sources, faults))?.(labels);
  return { names, warnings: faults.diagnostics().map(({ message }) => message) };
}

/** Functions of random sizes, aligned as an optimising compiler does. */
function program(seed, count, prefix = 'f') {
  const random = seededRandom(seed);
  let at = 0x1000;
  const starts = Array.from({ length: count }, () => {
    at += 16 * Math.ceil(30 * random());
    return at;
  });
  const listing = starts.map((start, i) => `${start.toString(16).padStart(16, '0')} T ${prefix}${i}\n`).join('');
  const called = [...starts.keys()].filter(() => random() < 0.4);
  return {
    listing,
    names: called.map((i) => `${prefix}${i}`),
    labelsAt: (base) => called.map((i) => `0x${(base + starts[i]).toString(16)}`),
  };
}

test.each([
  ['0000000000401136 T run\n                 U puts@GLIBC_2.2.5\n0000000000404000 D data\n', 'run'],
  ['\ufeff\r\napp:\r\n00401136 0000002a t run\r\n', 'run'],
  ['0000000000401136 W Grid<int>::run(int, char const*)\t/src/grid.h:12\n', 'Grid<int>::run(int, char const*)'],
  ['0000000000401136 t $x\n0000000000401136 T __run\n0000000000401136 T run@@V_1.0\n0000000000401136 t local\n', 'run'],
  ['app:0000000000401136 T run\n', 'run'],
])('%j', async (listing, expected) => {
  const labels = ['0x401136', '0x404000', 'kept'];
  expect(await name([listing], labels)).toEqual({ names: [expected, '0x404000', 'kept'], warnings: [] });
});

test('kernel addresses are exact', async () => {
  const listing = 'ffffffff81000000 T a\nffffffff81000001 t b\t[ext4]\n';
  expect((await name([listing], ['0xffffffff81000001'])).names).toEqual(['b']);
  const hidden = await name([listing.replace(/^\w+/gm, '0'.repeat(16))], ['0xffffffff81000001']);
  expect(hidden.warnings).toEqual([expect.stringMatching(/unless root/)]);
});

test('other text is no listing', async () => {
  expect(['', '12 T main\n', 'deadbeef a commit\nsome words\nmore words\n'].map(encode).some(isSymbolListing)).toBe(
    false,
  );
  expect((await name(['words\n'], [])).names).toBeUndefined();
});

test('each listing finds its own bases', async () => {
  for (let seed = 0; seed < 20; seed++) {
    const [app, library] = [program(seed, 40), program(100 + seed, 3000, 'lib')];
    const labels = [
      ...app.labelsAt(0x55d0c8a4e000),
      ...library.labelsAt(0x7f3a12345000),
      ...app.labelsAt(0x5611aa001000),
    ];
    const names = [...app.names, ...library.names, ...app.names];
    expect(await name([library.listing, app.listing], labels)).toEqual({ names, warnings: [] });
  }
});

test("another program's listing names nothing, and says so", async () => {
  for (let seed = 0; seed < 90; seed++) {
    const labels = program(seed, [12, 100, 1000][seed % 3]).labelsAt(0x55d0c8a4e000);
    const { names, warnings } = await name([program(500 + seed, [20, 2000][seed % 2]).listing], labels);
    expect(names).toEqual(labels);
    expect(warnings).toEqual([expect.stringMatching(/names no function.*0\.nm/)]);
  }
});
