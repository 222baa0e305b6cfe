import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { likeness, readFingerprint, writeFingerprint } from '../../model/fingerprint';
import { runToEnd } from '../../model/task';
import { fixturePath } from '../../testing/fixtures';
import { makeTrace } from '../../testing/makeTrace';
import { IN_BLOCKS, pairedMonitorFile } from '../../testing/misplacedRun';
import { readTrace } from '../../testing/openHere';
import { jittered, seededRandom } from '../../testing/random';
import { fingerprint } from './fingerprint';

const printOf = (trace) => runToEnd(fingerprint(trace, null));

function run({ seed = 1, calls = 500, name = 'work', inner = '' } = {}) {
  return makeTrace(2, ({ call }) => {
    for (const rank of [0, 1]) {
      const random = seededRandom(seed, rank);
      for (let i = 0; i < calls; i++) {
        const [startNs, endNs] = [i * 1e4, i * 1e4 + Math.round(jittered(random, 5e3))];
        call(rank, name, startNs, endNs, () => inner && call(rank, inner, startNs, endNs));
      }
    }
  });
}

// Links hold these. If one changes, every link that has a view alone says that its trace differs.
test.each([
  ['paraver/ping-pong.prv', '2.0jpw2l3jlbqb5qm60t33edot7ea5fff'],
  ['otf2/waits', '4.0pfyxdjhvwa25fc86bgpwef8qlqh71r'],
])('the fingerprint of %s is %s', async (path, text) => {
  for (const workers of [1, 3]) {
    const print = printOf(await readTrace(fixturePath(path), { workers }));
    expect(writeFingerprint(print)).toBe(text);
    expect(readFingerprint(text)).toEqual(print);
  }
});

test('a renamed, compressed file without its names is the same trace', async () => {
  const path = fixturePath('paraver/ping-pong.prv');
  const packed = await readTrace({ 'other.prv.gz': gzipSync(readFileSync(path)) });
  expect(printOf(packed)).toEqual(printOf(await readTrace(path)));
});

test('names, and spans that a reader derives from the same records, count for nothing', () => {
  expect(printOf(run({ name: 'MPI_Wait', inner: 'waiting' }))).toEqual(printOf(run()));
});

test('a trace that lost its last calls is similar, and another run of the program is different', () => {
  const own = printOf(run());
  expect(likeness(own, printOf(run({ calls: 499 })))).toBe('similar');
  expect(likeness(own, printOf(run({ calls: 200 })))).toBe('different');
  for (let seed = 2; seed < 12; seed++) expect(likeness(own, printOf(run({ seed })))).toBe('different');
});

test('traces with no time axis are told apart by their traffic', async () => {
  const trace = await readTrace({ 'run.prof': pairedMonitorFile(IN_BLOCKS) });
  const doubled = trace.totals.map((kind) => ({ ...kind, bytes: kind.bytes.map((bytes) => 2 * bytes) }));
  expect(likeness(printOf(trace), printOf({ ...trace, totals: doubled }))).toBe('different');
});
