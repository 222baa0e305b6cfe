import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasRole, rowsOfRole } from '../../model/system';
import { listEventLines } from '../../testing/eventLines';
import { fixturePath } from '../../testing/fixtures';
import { Dice } from '../../testing/fuzz/mutate/dice';
import { mutateText } from '../../testing/fuzz/mutate/text';
import { readTrace } from '../../testing/openHere';
import { seededRandom } from '../../testing/random';
import { traceOrRefusal } from '../../testing/soundness';
import { listEvents } from '../../testing/system/eventList';
import { oracle } from '../../testing/system/oracle';
import { simulate } from '../../testing/system/simulate';
import { quietProcesses } from '../../testing/system/workloads';
import { ftraceText, isInFtrace } from '../../testing/system/writeFtrace';
import { ByteTable } from './byteTable';
import { findFar, viewOf } from './scan';

const FIXTURES = ['ftrace/trace.txt', 'perf/script.txt'].map((name) => readFileSync(fixturePath(name), 'utf8'));
const recordingOf = (seed) => simulate({ seed, maxEvents: 600, processes: () => quietProcesses({ pauseNs: 5e5 }) });

/** The same records as perf prints them, with a stack under some and a sample after others. */
const asPerf = (text, random) =>
  text
    .replace(/^(#|CPU).*\n/gm, '')
    .replace(/sys_(\w+)\((.*)\)$/gm, 'syscalls:sys_enter_$1: $2')
    .replace(/sys_(\w+) -> /g, 'syscalls:sys_exit_$1: ')
    .replace(/^ *(.*)-(\d+) +(\[\d+\]) \S+ (\S+) (\S+)(.*)\n/gm, (_, name, tid, cpu, time, event, rest) => {
      const head = `${name} ${tid} ${cpu} ${time}`;
      const stack = () => `\t10 f${Math.floor(4 * random())}+0x1 (app)\n\t20 main (app)\n\n`;
      const subsystem = event.startsWith('sys') ? '' : (/^(sched|irq|block)/.exec(event)?.[0] ?? 'irq').concat(':');
      const record = `${head} ${subsystem}${event}${rest}\n${random() < 0.3 ? stack() : ''}`;
      return random() < 0.2 ? `${record}${head} 1 cycles:\n${stack()}` : record;
    });

function wholeSpans(trace, role) {
  const lengths = trace.batches.flatMap((batch) =>
    rowsOfRole(trace, batch, role).flatMap(({ first, end }) =>
      Array.from({ length: end - first }, (_, i) => first + i)
        .filter((span) => !trace.names[batch.spans.name[span]].partial)
        .map((span) => batch.spans.endNs[span] - batch.spans.startNs[span]),
    ),
  );
  return { count: lengths.length, totalNs: lengths.reduce((a, b) => a + b, 0) };
}

test.each([1, 2, 3])('simulated system %i reads as it ran, from both formats', async (seed) => {
  const recording = recordingOf(seed);
  const events = listEvents(recording).filter(isInFtrace);
  const expected = oracle(events, 'text');
  const text = ftraceText(recording);
  for (const content of [text, asPerf(text, seededRandom(seed))]) {
    const trace = await readTrace({ content });
    expect(trace.diagnostics).toEqual([]);
    expect(hasRole(trace, 'occupant')).toBe(true);
    expect(listEventLines(trace).filter((line) => !line.includes(' cycles '))).toHaveLength(events.length);
    expect(wholeSpans(trace, 'hardIrq')).toEqual(expected.irq.hard);
    expect(wholeSpans(trace, 'softIrq')).toEqual(expected.irq.soft);
    expect(wholeSpans(trace, 'request')).toEqual(expected.block);
    const calls = Object.values(expected.syscalls);
    expect(wholeSpans(trace, 'syscall').totalNs).toBe(calls.reduce((sum, { totalNs }) => sum + totalNs, 0));
  }
});

test('the result does not depend on the parts, the workers or the packing', () =>
  fc.assert(
    fc.asyncProperty(
      fc.nat(),
      fc.nat(2),
      fc.integer({ min: 50, max: 9000 }),
      fc.boolean(),
      async (seed, form, partBytes, isPacked) => {
        const random = seededRandom(seed);
        const text = ftraceText(recordingOf(seed), { digits: 6, discards: () => random() < 0.03 });
        const perf = asPerf(text, random);
        const content = [text.replace(/switch\n/g, '$& and more\n'), perf, perf.replace(/ \d+\.\d+:/g, '')][form];
        const files = isPacked ? { 'trace.gz': gzipSync(content) } : { trace: content };
        expect(await readTrace(files, { partBytes, workers: 3 })).toEqual(await readTrace({ trace: content }));
      },
    ),
    { seed: 1, numRuns: 15 },
  ));

test.each([0, 1])('damaged text %i gives a sound trace, the same for any parts, or a refusal', async (which) => {
  for (let seed = 0; seed < 60; seed++) {
    const dice = new Dice([seed]);
    const trace = mutateText(mutateText(FIXTURES[which], dice), dice);
    const whole = await traceOrRefusal(readTrace({ trace }));
    if (whole) expect(await readTrace({ trace }, { partBytes: 1 + 5 * seed }), `seed ${seed}`).toEqual(whole);
  }
});

test('stretches of bytes are equal exactly if their numbers are, and bytes are found where they are', () =>
  fc.assert(
    fc.property(fc.uint8Array({ min: 0, max: 1, minLength: 80 }), fc.uint8Array({ minLength: 20 }), (bits, bytes) => {
      const seen = [];
      const table = new ByteTable(bits, (from, to) => seen.push(bits.subarray(from, to).join()) - 1);
      for (let from = 0; from < 60; from++) {
        for (let to = from; to < from + 14; to++)
          expect(seen[table.get(from, to)]).toBe(bits.subarray(from, to).join());
      }
      expect(new Set(seen).size).toBe(seen.length);
      for (const byte of bytes) expect(findFar(viewOf(bytes), byte, 0, bytes.length)).toBe(bytes.indexOf(byte));
    }),
    { seed: 1, numRuns: 20 },
  ));
