import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cpuUse } from '../analysis/system/cpuUse';
import { ioUse } from '../analysis/system/ioUse';
import { latencies } from '../analysis/system/latencies';
import { threadStates } from '../analysis/system/threadStates';
import { runToEnd } from '../model/task';
import { inputsOf, readTrace } from '../testing/openHere';
import { checkSound } from '../testing/soundness';
import { simulatedEvents, thinnedEvents, unrulyEvents } from '../testing/system/arbitraryEvents';
import { recordingOf } from '../testing/system/eventList';
import { oracle } from '../testing/system/oracle';
import { ctfFiles } from '../testing/system/writeCtf';
import { ftraceText, isInFtrace } from '../testing/system/writeFtrace';
import { readExtent } from './host/node/readFile';
import { load } from './load';
import { Pool } from './pool';
import { serveHere } from './serve';

const SEED = 4;
const scope = {};

async function readSplit(files, { partBytes, workers, shared }) {
  const pool = new Pool(Array.from({ length: workers }, () => serveHere('pool', readExtent).port));
  const context = { pool, shared, readExtent, signal: new AbortController().signal, onProgress: () => {} };
  return (await load(inputsOf(files), { partBytes }, context).finally(() => pool.close())).trace;
}

/** The product's answers, in the oracle's terms. */
function analysed(trace) {
  const idOf = (lane) => trace.lanes[lane].id;
  const total = ({ count, totalNs }) => ({ count, totalNs });
  const timed = (of, role?) => runToEnd(latencies(trace, { scope, of, role }));
  const { cpus, threads } = runToEnd(cpuUse(trace, { scope }));
  const { calls } = runToEnd(ioUse(trace, { scope }));
  const states = runToEnd(threadStates(trace, { scope }));
  const wakeups = timed('wakeups').all;
  return {
    cpu: {
      busyNsByCpu: Object.fromEntries(cpus.map(({ lane, busyNs }) => [idOf(lane), busyNs])),
      headNsByCpu: Object.fromEntries(cpus.filter((cpu) => cpu.headNs).map(({ lane, headNs }) => [idOf(lane), headNs])),
      topThreads: threads.slice(0, 10).map(({ lane, ns }) => ({ tid: idOf(lane), ns })),
    },
    io: {
      readBytes: calls.readBytes,
      writeBytes: calls.writeBytes,
      topThreads: calls.lanes.slice(0, 10).map(({ lane, read, write }) => ({ tid: idOf(lane), read, write })),
    },
    syscalls: Object.fromEntries(timed('syscalls').rows.map((row) => [row.label, total(row)])),
    irq: { hard: total(timed('interrupts', 'hardIrq').all), soft: total(timed('interrupts', 'softIrq').all) },
    block: total(timed('requests').all),
    threadStates: {
      runningNs: states.runningNs,
      runnableNs: states.runnableNs,
      blockedNs: states.blockedNs,
      threads: states.threads.length,
      wakeups: { ...total(wakeups), maxNs: wakeups.maxNs },
    },
  };
}

const isCall = ({ name }) => name.startsWith('syscall_');
const ctfLayout = fc.record({
  header: fc.constantFrom('large', 'compact'),
  packetBytes: fc.constantFrom(128, 256, 1024),
  index: fc.boolean(),
});

/** Each gives the files for a list of events, and the oracle's answers for what they hold. */
const FORMATS = {
  CTF: (events, layout, discards) => ({
    files: ctfFiles(recordingOf(events), { ...layout, discards }),
    expected: oracle(events.filter((event) => !discards(event))),
  }),
  'CTF with system calls in a second channel': (events, layout, discards) => ({
    files: ctfFiles(recordingOf(events), { ...layout, discards, callChannel: true }),
    // Within one instant of one CPU, the first channel comes first.
    expected: oracle(events.filter((event) => !discards(event)).sort((a, b) => +isCall(a) - +isCall(b))),
  }),
  ftrace: (events, _, discards) => ({
    files: { 'trace.txt': ftraceText(recordingOf(events), { discards }) },
    expected: oracle(
      events.filter((event) => isInFtrace(event) && !discards(event)),
      'text',
    ),
  }),
};

/** From where to where CPU 1 loses events, in percent of the list. */
const anyLoss = fc.option(fc.tuple(fc.nat(99), fc.nat(99)), { freq: 2 });

const anySplit = fc.record({
  partBytes: fc.constantFrom(1, 300, 1000, 5000),
  workers: fc.integer({ min: 1, max: 4 }),
  shared: fc.boolean(),
});

describe.each(Object.entries(FORMATS))('%s', (_, write) => {
  test.each([
    ['a simulated run', simulatedEvents, 6],
    ['a run with holes and a coarse clock', thinnedEvents, 6],
    ['events that no kernel would emit', unrulyEvents, 30],
  ])('%s gives one trace however it is split, and the answers of one plain pass', async (_, anyEvents, numRuns) => {
    const property = fc.asyncProperty(anyEvents, ctfLayout, anyLoss, anySplit, async (events, layout, loss, split) => {
      const [fromNs, toNs] = loss?.map((percent) => events[Math.floor((events.length * percent) / 100)]?.ns) ?? [];
      const discards = ({ cpu, ns }) => cpu === 1 && ns > fromNs && ns < toNs;
      fc.pre(events.some(isInFtrace));
      const { files, expected } = write(events, layout, discards);
      const whole = await readTrace(files);
      checkSound(whole);
      expect(analysed(whole)).toEqual(expected);
      expect(await readSplit(files, split)).toEqual(whole);
    });
    await fc.assert(property, { seed: SEED, numRuns });
  });
});
