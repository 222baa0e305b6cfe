/** For the tests of cuts and writers: traces with something in every table, and the files written from them. */
import fc from 'fast-check';
import { profile } from '../analysis/profile/profile';
import { concat } from '../io/bytes';
import { collectiveOperation } from '../model/mpi';
import type { Scope, TimeRange } from '../model/scope';
import { runToEnd } from '../model/task';
import { NONE, type Trace } from '../model/trace';
import { type WriteRequest, writeFiles } from '../writers/writeFiles';
import { makeTrace } from './makeTrace';

const BLOCKING = Number.NaN;

/** A ring exchange and a broadcast in each step. Records are `gaps` apart, taken in turn. */
export function ringTrace(ranks: number, steps: number, gaps: number[]): Trace {
  return makeTrace(ranks, ({ sink, lane, region }) => {
    const counters = sink.defineReading({
      counters: [
        { name: 'PAPI_TOT_INS', mode: 'delta', role: 'instructions' },
        { name: 'PAPI_TOT_CYC', mode: 'total', role: 'cycles' },
        { name: 'Power', mode: 'level' },
      ],
    });
    const note = sink.defineReading({
      event: {
        name: 'Note',
        fields: [
          { name: 'step', type: 'number' },
          { name: 'text', type: 'text' },
        ],
      },
    });
    const phase = (text: string) =>
      sink.defineRegion({ name: { text, category: 'unknown' }, track: { name: 'Phase', kind: 'values' } });
    let turn = 0;
    for (let rank = 0; rank < ranks; rank++) {
      const out = lane(rank);
      let ns = 0;
      const tick = () => (ns += gaps[turn++ % gaps.length]);
      const call = (text: string, inside: () => void) => {
        out.enter(tick(), region(text));
        inside();
        out.leave(tick(), region(text));
      };
      out.touch(0);
      for (let step = 0; step < steps; step++) {
        const value = phase(step % 2 === 0 ? 'even' : '7');
        out.enter(ns, value);
        call('step', () => {
          out.read(ns, counters, Float64Array.of(1000 + step, 5000 * step, step / 4), 3);
          call('MPI_Irecv', () => out.post(ns, step));
          call('MPI_Send', () => {
            out.site(ns, sink.defineSite([{ function: 'exchange', file: 'ring.c', line: 10 + (step % 3) }]));
            out.send(ns, (rank + 1) % ranks, 0, step, 100 * step, BLOCKING);
          });
          call('MPI_Wait', () => out.receive(tick(), (rank + ranks - 1) % ranks, 0, step, 100 * step, step));
          out.read(ns, note, Float64Array.of(-step, step % 3 === 2 ? NONE : sink.defineText(`note ${step}`)), 2);
          call('MPI_Bcast', () => {
            out.collective(ns, collectiveOperation('MPI_Bcast'));
            out.describeCollective(ns, 0, step % ranks, 8, 1 + step);
          });
        });
        out.leave(ns, value);
      }
      out.touch(ns + 10);
    }
  });
}

export const WHOLE_GAPS = fc.constantFrom(0, 0, 1, 7, 300, 70_000, 5e9);
export const ANY_GAPS = fc.oneof(WHOLE_GAPS, fc.constantFrom(0.25, 1 / 3, 123.456));

/** A trace, and a window of it. */
export const windowedTraces = (gap: fc.Arbitrary<number>): fc.Arbitrary<[Trace, TimeRange]> =>
  fc
    .tuple(fc.nat(3), fc.nat(6), fc.array(gap, { minLength: 1, maxLength: 23 }), fc.nat(9), fc.nat(9))
    .map(([ranks, steps, gaps, a, b]) => {
      const trace = ringTrace(ranks + 1, steps + 1, gaps);
      const [startNs, endNs] = [Math.min(a, b), Math.max(a, b) + 1].map((n) => Math.floor((n * trace.durationNs) / 10));
      return [trace, { startNs, endNs }];
    });

/** By file name. */
export function written(trace: Trace, format: WriteRequest['format'], range?: TimeRange): Record<string, Uint8Array> {
  const files: Record<string, Uint8Array[]> = {};
  for (const chunk of writeFiles(trace, { format, name: 'cut', range })) {
    if (typeof chunk !== 'number') files[chunk.fileName] = [...(files[chunk.fileName] ?? []), chunk.bytes];
  }
  return Object.fromEntries(Object.entries(files).map(([name, chunks]) => [name, concat(chunks)]));
}

/** Count and total time, by track and name. */
export function profileByName(trace: Trace, scope: Scope = {}): Record<string, [number, number]> {
  const rows = runToEnd(profile(trace, { scope, by: 'name' }));
  return Object.fromEntries(
    rows.map((row) => [`${trace.tracks[row.track].name}: ${trace.names[row.name].text}`, [row.count, row.totalNs]]),
  );
}
