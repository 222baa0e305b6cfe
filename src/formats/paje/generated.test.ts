import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arbitraryRun, listPlainSpans } from '../../testing/arbitraryRun';
import { listCounters, listMessages, listSpans } from '../../testing/listings';
import { readTrace } from '../../testing/openHere';
import { PajeWriter } from '../../testing/paje';

const arbitraryFile = fc.record({
  run: arbitraryRun,
  messages: fc.array(fc.record({ from: fc.nat(2), to: fc.nat(2), send: fc.nat(99), receive: fc.nat(99) })),
  style: fc.record({ reversed: fc.boolean(), separator: fc.constantFrom(' ', '\t', '  ') }),
});

/** A variable follows the depth of the calls. A value is defined only just before its first use. */
function write({ run, messages, style }) {
  const paje = new PajeWriter(style);
  const timed = run.flatMap(({ records }, rank) =>
    records.flatMap(({ kind, ns, span }) => {
      const where = ['S', `p${rank}`];
      if (kind === 'state') return [];
      const step = paje.line(kind === 'enter' ? 'AddVariable' : 'SubVariable', ns, 'V', `p${rank}`, 1);
      if (kind !== 'enter') return { ns, lines: [paje.line('PopState', ns, ...where), step] };
      const value = paje.line('DefineEntityValue', `=${span.name}`, 'S', span.name, '0 0 0');
      return { ns, lines: [value, paje.line('PushState', ns, ...where, `=${span.name}`), step] };
    }),
  );
  for (const [key, { from, to, send, receive }] of messages.entries()) {
    timed.push({ ns: send, lines: [paje.line('StartLink', send, 'L', '0', 'PTP', `p${from}`, key, key)] });
    timed.push({ ns: receive, lines: [paje.line('EndLink', receive, 'L', '0', 'PTP', `p${to}`, key)] });
  }
  const lines = timed.sort((a, b) => a.ns - b.ns).flatMap((record) => record.lines);
  return {
    'run.trace': [...paje.smpiPreamble(3), paje.line('DefineVariableType', 'V', 'MPI', 'depth'), ...lines].join('\n'),
  };
}

test('a generated run is read back as it was written', () =>
  fc.assert(
    fc.asyncProperty(arbitraryFile, async (file) => {
      const trace = await readTrace(write(file));
      expect(trace.diagnostics).toEqual([]);
      file.run.forEach(({ calls, records }, rank) => {
        expect(listSpans(trace, `r${rank}`)).toEqual(listPlainSpans(calls));
        let depth = 0;
        const depths = records.flatMap(({ kind, ns }) => {
          if (kind === 'state') return [];
          depth += kind === 'enter' ? 1 : -1;
          return `${depth}@${ns}`;
        });
        expect(listCounters(trace, `r${rank}`).depth ?? '').toBe(depths.join(' '));
      });
      const sent = file.messages.map(
        ({ from, to, send, receive }, key) => `r${from}@${send} > r${to}@${receive} ${key}B`,
      );
      expect(listMessages(trace).sort()).toEqual(sent.sort());
    }),
    { seed: 1, numRuns: 50 },
  ));

test('the trace is the same for any size of part and any number of workers', () =>
  fc.assert(
    fc.asyncProperty(
      arbitraryFile,
      fc.integer({ min: 1, max: 900 }),
      fc.integer({ min: 1, max: 4 }),
      async (file, partBytes, workers) => {
        expect(await readTrace(write(file), { partBytes, workers })).toEqual(await readTrace(write(file)));
      },
    ),
    { seed: 2, numRuns: 15 },
  ));
