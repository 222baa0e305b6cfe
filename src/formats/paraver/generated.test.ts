import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arbitraryRun, listPlainSpans } from '../../testing/arbitraryRun';
import { fixturePath } from '../../testing/fixtures';
import { listCounters, listMessages, listSpans } from '../../testing/listings';
import { readTrace } from '../../testing/openHere';
import { eventLine, headerLines, messageLine, pcfText, stateLine } from '../../testing/paraver';
import { traceOrRefusal } from '../../testing/soundness';

const STATE_IDS = { Running: 1, 'I/O': 12 };
const arbitraryMessages = fc.array(
  fc.record({ from: fc.nat(2), to: fc.nat(2), send: fc.nat(99), receive: fc.nat(99) }),
);

/** Every entry and exit reads a counter, whose value is the number of the record. */
function write(run, messages) {
  const names = [...new Set(run.flatMap(({ calls }) => calls.map(({ name }) => name)))];
  const timed = run.flatMap(({ records }, rank) =>
    records.map(({ kind, ns, span }, i) => {
      const thread = { task: rank + 1 };
      if (kind === 'state') return { ns, line: stateLine(thread, ns, span.endNs, STATE_IDS[span.name]) };
      const value = kind === 'enter' ? names.indexOf(span.name) + 1 : 0;
      return { ns, line: eventLine(thread, ns, [60000019, value, 42000050, i]) };
    }),
  );
  // As in real traces, a message's line is not where its send time would put it.
  for (const [bytes, { from, to, send, receive }] of messages.entries()) {
    const times = { logicalSend: send, physicalSend: send, logicalReceive: receive, physicalReceive: receive };
    timed.push({
      ns: receive,
      line: messageLine({ from: { task: from + 1 }, to: { task: to + 1 }, ...times, bytes, tag: 0 }),
    });
  }
  const header = headerLines({ endNs: 1, cpusOfNodes: [3], tasks: Array(3).fill({ threads: 1, node: 1 }) });
  const lines = timed.sort((a, b) => a.ns - b.ns).map(({ line }) => line);
  const values = Object.fromEntries(names.map((name, i) => [i + 1, name]));
  return {
    'run.prv': [...header, eventLine({ task: 1 }, 0, [40000001, 1]), ...lines].join('\n'),
    'run.pcf': pcfText({ 1: 'Running', 12: 'I/O' }, [{ types: { 60000019: 'User function' }, values }]),
  };
}

test('a generated run is read back as it was written', () =>
  fc.assert(
    fc.asyncProperty(arbitraryRun, arbitraryMessages, async (run, messages) => {
      const trace = await readTrace(write(run, messages));
      expect(trace.diagnostics).toEqual([]);
      run.forEach(({ calls, states, records }, rank) => {
        expect(listSpans(trace, `r${rank}`, 'Calls')).toEqual(listPlainSpans(calls));
        expect(listSpans(trace, `r${rank}`, 'State')).toEqual(listPlainSpans(states));
        const samples = records.flatMap(({ kind, ns }, i) => (kind === 'state' ? [] : `${i}@${ns}`));
        expect(listCounters(trace, `r${rank}`).PAPI_TOT_INS ?? '').toBe(samples.join(' '));
      });
      const sent = messages.map(
        ({ from, to, send, receive }, bytes) => `r${from}@${send} > r${to}@${receive} ${bytes}B`,
      );
      expect(listMessages(trace).sort()).toEqual(sent.sort());
    }),
    { seed: 1, numRuns: 60 },
  ));

test('the trace is the same for any size of part and any number of workers', () =>
  fc.assert(
    fc.asyncProperty(
      arbitraryRun,
      arbitraryMessages,
      fc.integer({ min: 1, max: 900 }),
      fc.integer({ min: 1, max: 4 }),
      async (run, messages, partBytes, workers) => {
        const files = write(run, messages);
        expect(await readTrace(files, { partBytes, workers })).toEqual(await readTrace(files));
      },
    ),
    { seed: 2, numRuns: 25 },
  ));

const PING_PONG = readFileSync(fixturePath('paraver/ping-pong.prv'));

test('a file that is cut off at any byte gives a sound trace, once its header is whole', async () => {
  for (let size = 0; size <= PING_PONG.length; size += size < 100 ? 1 : 3) {
    const trace = await traceOrRefusal(readTrace({ 'run.prv': PING_PONG.subarray(0, size) }));
    if (size >= PING_PONG.indexOf('\n')) expect(trace).toBeDefined();
  }
});
