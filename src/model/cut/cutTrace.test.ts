import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { makeTrace } from '../../testing/makeTrace';
import { profileByName, ringTrace, WHOLE_GAPS, windowedTraces } from '../../testing/writtenTraces';
import type { TimeRange } from '../scope';
import { runToEnd } from '../task';
import { type Counter, NONE, type Trace } from '../trace';
import { cutTrace } from './cutTrace';

const cut = (trace: Trace, startNs: number, endNs: number): Trace => runToEnd(cutTrace(trace, { startNs, endNs }));

function forAllCuts(check: (part: Trace, trace: Trace, range: TimeRange) => void): void {
  const property = fc.property(windowedTraces(WHOLE_GAPS), ([trace, range]) => {
    check(cut(trace, range.startNs, range.endNs), trace, range);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
}

describe('a cut', () => {
  it('has the profile of its window', () => {
    forAllCuts((part, trace, range) => expect(profileByName(part)).toEqual(profileByName(trace, { ranges: [range] })));
  });

  it('has the messages with both ends inside, tied to their calls', () => {
    forAllCuts((part, trace, { startNs, endNs }) => {
      part.batches.forEach(({ sent }, lane) => {
        const all = trace.batches[lane].sent;
        const inside = (ns: number) => ns >= startNs && ns <= endNs;
        const isKept = (row: number) =>
          inside(all.sendNs[row]) && all.sendNs[row] !== endNs && inside(all.receiveNs[row]);
        expect(sent.tag).toEqual(all.tag.filter((_, row) => isKept(row)));
        sent.peer.forEach((peer, row) => {
          const call = (on: number, span: number) => part.names[part.batches[on].spans.name[span]]?.text;
          expect(call(lane, sent.sendSpan[row])).toBe('MPI_Send');
          expect(['MPI_Irecv', undefined]).toContain(call(peer, sent.postSpan[row]));
          expect(['MPI_Wait', undefined]).toContain(call(peer, sent.receiveSpan[row]));
        });
      });
    });
  });

  it('has the same collectives on all ranks, numbered from 0', () => {
    forAllCuts(({ batches, names }) => {
      for (const { collectives, spans } of batches) {
        expect(collectives.receivedBytes).toEqual(batches[0].collectives.receivedBytes);
        expect([...collectives.instance]).toEqual([...collectives.instance.keys()]);
        for (const span of collectives.span) expect(names[spans.name[span]].text).toBe('MPI_Bcast');
      }
    });
  });

  it('shares out a count with the rest of the run, and loses none of it', () => {
    const total = ({ batches }: Trace) =>
      batches.flatMap(({ counters }) => [...(counters[0]?.value ?? [])]).reduce((a, b) => a + b, 0);
    forAllCuts((_, trace, { startNs }) => {
      if (startNs === 0) return;
      expect(total(cut(trace, 0, startNs)) + total(cut(trace, startNs, Infinity))).toBe(total(trace));
    });
  });

  it.each<[Counter['mode'], number[]]>([
    ['delta', [0, 50, 75]],
    ['total', [55, 100, 150]],
    ['level', [10, 100, 100]],
  ])('gives a %s counter a sample at each edge', (mode, values) => {
    const trace = makeTrace(1, ({ sink, lane }) => {
      const reading = sink.defineReading({ counters: [{ name: 'c', mode }] });
      for (const [i, value] of [10, 100, 300].entries()) lane(0).read(100 * i, reading, Float64Array.of(value), 1);
    });
    const [{ timeNs, value }] = cut(trace, 50, 125).batches[0].counters;
    expect([[...timeNs], [...value]]).toEqual([[0, 50, 75], values]);
  });

  it('keeps an end whose partner the trace lacks', () => {
    const trace = makeTrace(2, ({ lane }) => {
      for (const ns of [0, 50, 100]) {
        lane(0).send(ns, 1, 0, 1, 8, Number.NaN);
        lane(1).receive(ns, 0, 0, 2, 8, Number.NaN);
      }
    });
    const [{ sent }, { unmatched }] = cut(trace, 40, 60).batches;
    expect([...sent.sendNs, ...sent.receiveNs, ...unmatched.receiveNs]).toEqual([10, Number.NaN, 10]);
  });

  it('says which part of the run it is, also when cut again', () => {
    const trace = ringTrace(2, 20, [100]);
    const part = cut(cut(trace, 1000.5, 9000), 500, 700);
    expect(part.cutOf).toEqual({ startNs: 1500, endNs: 1700, runDurationNs: trace.durationNs });
    expect([part.originNs, part.durationNs]).toEqual([1500n, 200]);
  });

  it('keeps only the texts and sites that it uses', () => {
    const part = cut(ringTrace(1, 50, [10]), 110, 220);
    expect(part.texts).toEqual(['note 1']);
    expect(part.sites).toEqual([[{ function: 'exchange', file: 'ring.c', line: 11 }]]);
  });

  it('empties a lane that has ended', () => {
    const trace = makeTrace(2, ({ call }) => {
      call(0, 'short', 0, 10);
      call(1, 'long', 0, 100);
    });
    expect(cut(trace, 50, 60).lanes[0]).toMatchObject({ firstNs: Number.NaN, restName: NONE });
  });

  it('is the trace itself if it covers all of it, and is refused if it covers none', () => {
    const trace = ringTrace(1, 1, [10]);
    expect(cut(trace, 0, Infinity)).toBe(trace);
    expect(() => cut(trace, 1e6, 2e6)).toThrow('holds none of the trace');
  });
});
