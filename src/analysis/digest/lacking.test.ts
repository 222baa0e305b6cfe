/** What was left out of an excerpt is never taken for something that did not happen. */
import { expect, test } from 'vitest';
import { makeLink } from '../../engine/makeLink';
import { cutTrace } from '../../model/cut/cutTrace';
import { describeExcerpt } from '../../model/describeExcerpt';
import { caveatsOf, refusalOf, whyNoFindings } from '../../model/excerptLimits';
import { runToEnd } from '../../model/task';
import { makeTrace } from '../../testing/makeTrace';
import { engineHere, readTrace } from '../../testing/openHere';
import { efficiency } from '../efficiency/efficiency';
import { idealReplay } from '../efficiency/idealReplay';
import { caveats } from '../efficiency/tree';
import { spanDetails } from '../inspect/details';
import { MessageIndex } from '../lod/arrows';
import { pathOf } from '../wakePath/wakePath';
import { makeExcerpt } from './makeExcerpt';
import { runFindings } from './runFindings';
import { runStructure } from './runStructure';

/** Twenty iterations of 1 ms, of which rank r computes (r + 1) × 200 µs. */
const run = makeTrace(4, ({ call }) => {
  for (let rank = 0; rank < 4; rank++) {
    call(rank, 'main', 0, 20e6, () => {
      for (let ns = 0; ns < 20e6; ns += 1e6) {
        call(rank, 'work', ns, ns + (rank + 1) * 2e5);
        call(rank, 'MPI_Barrier', ns + (rank + 1) * 2e5, ns + 1e6);
      }
    });
  }
});
const range = { startNs: 5e6, endNs: 7e6 };
const part = runToEnd(makeExcerpt(run, { range }));
const half = runToEnd(makeExcerpt(run, { range, lanes: [0, 1] }));
const structureOf = (trace) => runToEnd(runStructure(trace, { scope: {} }));
const findingsOf = (trace) => runToEnd(runFindings(trace, { scope: {}, structure: structureOf(trace) }));

test('an excerpt is named by its iterations if they fill it, and else by its times', () => {
  const words = (trace) => describeExcerpt(trace, structureOf(trace).loops);
  expect(words(half)).toBe('Iterations 6–7 of 20: 2.00 ms of a 20.0 ms run. Left out: ranks 2 and 3.');
  expect(words(runToEnd(makeExcerpt(run, { range: { startNs: 5.5e6, endNs: 6.5e6 } })))).toBe(
    'From 5.5 ms to 6.5 ms: 1.00 ms of a 20.0 ms run.',
  );
});

test('ranks that were left out do not count as idle', () => {
  const times = runToEnd(efficiency(half, { scope: {} }));
  expect(times.useful).toEqual({ meanNs: 6e5, maxNs: 8e5 });
  expect(caveats(times)).toEqual([]);
  expect(runToEnd(idealReplay(half, { scope: {} })).idealNs).toBeUndefined();
});

test('what takes all ranks is refused only where some are missing, also in an excerpt of that', () => {
  const again = runToEnd(makeExcerpt(half, { range: { startNs: 5e6, endNs: 6e6 } }));
  const refused = (trace) => ['clocks', 'criticalPath', 'placement'].filter((topic) => refusalOf(trace, topic));
  expect([run, part, half, again].map((trace) => refused(trace).length)).toEqual([0, 1, 3, 3]);
  expect([run, part, half].map((trace) => caveatsOf(trace, 'traffic').length)).toEqual([0, 0, 1]);
});

test('findings are those of the run, and a cut that lacks ranks has none and says why', () => {
  const titles = (trace) => findingsOf(trace).map(({ title }) => title);
  expect(titles(half)).toEqual(titles(run));
  expect(titles(run).length).toBeGreaterThan(1);
  const cut = runToEnd(cutTrace(half, range));
  expect(cut.diagnostics.map(({ message }) => message)).toEqual(['This cut lacks ranks 2 and 3.']);
  expect(findingsOf(cut)).toEqual([]);
  expect(whyNoFindings(cut)).toContain('left out');
  expect(runToEnd(efficiency(cut, { scope: {} })).useful).toEqual({ meanNs: 6e5, maxNs: 8e5 });
});

test('a link tells its receiver of each reduction that changes figures', async () => {
  const choice = { range, view: '', lanes: [0, 1], depth: 1, resolutionNs: 3e4, asAsked: true };
  const { payload } = runToEnd(makeLink(run, choice));
  const { info } = await engineHere().open([{ link: payload ?? '' }]);
  expect(info.excerpt?.lacks).toEqual(['ranks', 'depth', 'times']);
});

test('a span that reaches out of the excerpt has no self time', () => {
  const main = { lane: 0, track: run.batches[0].rows[0].track, depth: 0, startNs: 0, endNs: 20e6 };
  const selfNs = (trace) => spanDetails(trace, new MessageIndex(trace), main)?.selfNs;
  expect([selfNs(run), selfNs(part)]).toEqual([0, Number.NaN]);
});

test('a wake path stays within the excerpt, and a loss of events outside it is no warning', async () => {
  const shop = await readTrace('public/samples/simulated-shop.tar.gz');
  const within = { startNs: 300e6, endNs: 320e6 };
  const own = runToEnd(makeExcerpt(shop, { range: within }));
  const lane = shop.lanes.findIndex(({ name }) => name.startsWith('shop-worker'));
  expect(runToEnd(pathOf(own, { lane, startNs: 0, endNs: shop.durationNs }))).toMatchObject(within);
  expect([shop, own].map(({ diagnostics }) => diagnostics.length)).toEqual([1, 0]);
});
