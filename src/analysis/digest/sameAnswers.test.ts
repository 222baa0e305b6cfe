/** The receiver of an excerpt gets the answers that its sender had with the excerpt's range as the scope. */

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Scope, TimeRange } from '../../model/scope';
import { runToEnd } from '../../model/task';
import type { Trace } from '../../model/trace';
import { fixturePath } from '../../testing/fixtures';
import { makeTrace } from '../../testing/makeTrace';
import { readTrace } from '../../testing/openHere';
import { headerLines, stateLine } from '../../testing/paraver';
import { seededRandom } from '../../testing/random';
import { checkSound } from '../../testing/soundness';
import { ANY_GAPS, profileByName, windowedTraces } from '../../testing/writtenTraces';
import { bursts } from '../bursts/bursts';
import { cell } from '../cell/cell';
import { efficiency } from '../efficiency/efficiency';
import { idealReplay } from '../efficiency/idealReplay';
import { caveats } from '../efficiency/tree';
import { eventCounts } from '../events/eventCounts';
import { summary } from '../summary/summary';
import { cpuUse } from '../system/cpuUse';
import { ioUse } from '../system/ioUse';
import { latencies } from '../system/latencies';
import { threadStates } from '../system/threadStates';
import { traffic } from '../traffic/traffic';
import { criticalPath } from '../waits/criticalPath';
import { randomRun } from '../waits/testRuns';
import { waits } from '../waits/waits';
import { longWaits } from '../wakePath/longWaits';
import { studyRun } from './makeDigest';
import { makeExcerpt } from './makeExcerpt';

type Answers = (trace: Trace, scope: Scope) => unknown;

/** Names are renumbered, so answers are compared by their texts. */
function anyAnswers(trace: Trace, scope: Scope) {
  return { profile: profileByName(trace, scope), summary: runToEnd(summary(trace, { scope })) };
}

function mpiAnswers(trace: Trace, scope: Scope) {
  const { total, patterns, lanes, gaps } = runToEnd(waits(trace, { scope }));
  const path = runToEnd(criticalPath(trace, { scope }));
  // The ends of start-up are of the whole run, whatever the scope.
  const { initToFinalize: _, initEndNs: _end, ...times } = runToEnd(efficiency(trace, { scope }));
  const { communicators: __, ...pairs } = runToEnd(
    traffic(trace, { scope, kinds: ['p2p', 'collective'], withWaits: true }),
  );
  const { extent, all } = runToEnd(bursts(trace, { scope, measure: 'duration' }));
  return {
    ...anyAnswers(trace, scope),
    waits: [total, ...patterns].map(({ ns, count }) => [ns, count]),
    waitsByLane: lanes.filter(({ count }) => count > 0).map(({ lane, ns }) => [lane, ns]),
    gaps,
    path: path.lanes,
    pathRegions: Object.fromEntries(path.regions.map(({ name, ns }) => [trace.names[name]?.text, ns])),
    times,
    replay: runToEnd(idealReplay(trace, { scope })),
    pairs,
    bursts: { extent, all },
  };
}

function systemAnswers(trace: Trace, scope: Scope) {
  const withTexts = (key: string, value: unknown) => (key === 'name' ? trace.names[value as number]?.text : value);
  return {
    ...anyAnswers(trace, scope),
    cpu: JSON.stringify(runToEnd(cpuUse(trace, { scope })), withTexts),
    wakeups: runToEnd(latencies(trace, { scope, of: 'wakeups' })).rows.map(({ label, count }) => [label, count]),
    io: runToEnd(ioUse(trace, { scope })),
    longWaits: runToEnd(longWaits(trace, scope)).map(({ lane, waitingNs }) => [lane, waitingNs]),
    states: runToEnd(threadStates(trace, { scope })),
    events: runToEnd(eventCounts(trace, { scope })),
  };
}

const cellAnswers: Answers = (trace, scope) => ({
  ...anyAnswers(trace, scope),
  cell: runToEnd(cell(trace, { scope })),
});

function checkRanges(trace: Trace, answers: Answers, seed: number, count: number): void {
  const random = seededRandom(seed);
  const within = ({ startNs, endNs }: TimeRange): TimeRange => {
    const [from, to] = [random(), random()].sort().map((part) => Math.floor(startNs + part * (endNs - startNs - 1)));
    return { startNs: from, endNs: to + 1 };
  };
  const study = runToEnd(studyRun(trace));
  for (let i = 0; i < count; i++) {
    const range = within({ startNs: 0, endNs: trace.durationNs });
    const part = runToEnd(makeExcerpt(trace, { range }, study));
    checkSound(part);
    expect(answers(part, {})).toEqual(answers(trace, { ranges: [range] }));
    const inner = within(range);
    expect(answers(runToEnd(makeExcerpt(part, { range: inner })), {})).toEqual(answers(trace, { ranges: [inner] }));
  }
}

describe('an excerpt, and an excerpt of that, answer as the whole trace does in their range', () => {
  test.each([1, 2, 3, 4, 5, 6, 7, 8])('on planted waits, seed %i', async (seed) => {
    checkRanges(await readTrace(randomRun(seed).files()), mpiAnswers, seed, 8);
  });

  test('on a ring with spans of no length and fractional times', () => {
    const property = fc.property(windowedTraces(ANY_GAPS), ([trace, range]) => {
      fc.pre(range.startNs < range.endNs);
      const part = runToEnd(makeExcerpt(trace, { range }));
      checkSound(part);
      expect(anyAnswers(part, {})).toEqual(anyAnswers(trace, { ranges: [range] }));
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test('after a rank has finished, whose time is then not called untraced', () => {
    const trace = makeTrace(2, ({ call }) => {
      for (const [rank, doneNs] of [200, 900].entries()) {
        call(rank, 'MPI_Init', 0, 10);
        call(rank, 'MPI_Finalize', doneNs, doneNs + 10);
      }
    });
    const part = runToEnd(makeExcerpt(trace, { range: { startNs: 400, endNs: 500 } }));
    const times = runToEnd(efficiency(part, { scope: {} }));
    expect(times.useful).toEqual({ meanNs: 50, maxNs: 100 });
    expect(caveats(times)).toEqual([]);
  });

  test('in a gap between the states of a rank, which is then not called useful', async () => {
    const lines = [
      ...headerLines({ endNs: 1000, cpusOfNodes: [1], tasks: [{ threads: 1, node: 1 }] }),
      stateLine({ task: 1 }, 0, 100, 1),
      stateLine({ task: 1 }, 900, 1000, 1),
    ];
    const trace = await readTrace({ 'gap.prv': `${lines.join('\n')}\n` });
    const part = runToEnd(makeExcerpt(trace, { range: { startNs: 400, endNs: 500 } }));
    expect(runToEnd(efficiency(part, { scope: {} })).useful).toEqual({ meanNs: 0, maxNs: 0 });
  });

  test('from the end of one collective to the start of another, which then lack no records', async () => {
    const trace = await readTrace(fixturePath('otf2/waits'));
    const { spans, collectives } = trace.batches[trace.lanes.findIndex(({ rank }) => rank === 0)];
    const study = runToEnd(studyRun(trace));
    for (let call = 0; call < 6; call++) {
      const [before, after] = collectives.span.subarray(call);
      const range = { startNs: spans.endNs[before], endNs: spans.startNs[after] };
      for (const lanes of [undefined, [trace.lanes.findIndex(({ rank }) => rank === 0)]]) {
        const { gaps } = runToEnd(waits(runToEnd(makeExcerpt(trace, { range, lanes }, study)), { scope: {} }));
        expect(gaps.map(({ code }) => code)).not.toContain('no-collectives');
      }
    }
  });

  test('between a DMA command and the wait for it', async () => {
    const trace = await readTrace('public/samples/simulated-cell-starved.cell.gz');
    const { examples } = runToEnd(cell(trace, { scope: {} })).dma.bareWaits;
    const range = { startNs: examples[0].startNs, endNs: examples[0].endNs + 1000 };
    const bareWaits = (of: Trace) => runToEnd(cell(of, { scope: { ranges: [range] } })).dma.bareWaits;
    expect(bareWaits(trace).count).toBeGreaterThan(0);
    expect(bareWaits(runToEnd(makeExcerpt(trace, { range })))).toEqual(bareWaits(trace));
  });

  test.each([
    ['lammps-demo.tar.gz', mpiAnswers],
    ['simulated-shop.tar.gz', systemAnswers],
    ['simulated-cell-starved.cell.gz', cellAnswers],
  ])('on %s', async (sample, answers) => {
    checkRanges(await readTrace(`public/samples/${sample}`), answers, 1, 3);
  });
});
