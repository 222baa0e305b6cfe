import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { rowsOfRole } from '../../model/system';
import { runToEnd } from '../../model/task';
import { readTrace } from '../../testing/openHere';
import { listEvents } from '../../testing/system/eventList';
import { oracle } from '../../testing/system/oracle';
import { simulate } from '../../testing/system/simulate';
import { cpuHogs, quietProcesses, slowDisk } from '../../testing/system/workloads';
import { ftraceText, isInFtrace } from '../../testing/system/writeFtrace';
import { findSpan } from '../inspect/spanRef';
import { cpuUse } from './cpuUse';
import { ioUse } from './ioUse';
import { latencies } from './latencies';
import { latencyPlot } from './latencyPlot';
import { LATENCY_ROLES } from './results';
import { threadStates } from './threadStates';

const KINDS = Object.keys(LATENCY_ROLES);
const processes = () => [
  ...quietProcesses({ pauseNs: 1e6 }),
  cpuHogs({ cpu: 1, endNs: 20e6 }),
  slowDisk({ slowNs: 4e6, oneIn: 5 }),
];
const sum = (values) => [...values].reduce((total, value) => total + value, 0);

describe.each([1, 2])('a simulated system, seed %i', async (seed) => {
  const recording = simulate({ seed, cpus: 3, durationNs: 40e6, noise: 0, processes });
  const trace = await readTrace({ 'trace.txt': ftraceText(recording) });
  const run = (analysis, request) => runToEnd(analysis(trace, { scope: {}, ...request }));
  const lanesOf = (...kinds) => [...trace.lanes.keys()].filter((lane) => kinds.includes(trace.lanes[lane].kind));
  const [cpus, threads] = [lanesOf('cpu'), lanesOf('process', 'thread')];

  /** Every figure of a scope that can be added up, by a name of its own. */
  function figures(scope) {
    const [cpu, io, states] = [cpuUse, ioUse, threadStates].map((analysis) => run(analysis, { scope }));
    const entries = (what, rows, keys) =>
      rows.flatMap((row) => keys.map((key) => [`${what} ${row.label ?? row.lane} ${key}`, row[key]]));
    return [
      ...entries('cpu', cpu.cpus, ['busyNs', 'headNs']),
      ...entries('idle', cpu.cpus, ['idleNs', 'switches']),
      ...entries('thread', cpu.threads, ['ns', 'turns']),
      ...entries('io', io.calls.lanes, ['read', 'write']),
      ...entries('disks', io.disks.lanes, ['read', 'write']),
      ...entries('states', states.threads, ['runningNs', 'runnableNs', 'blockedNs']),
      ...KINDS.flatMap((of) => entries(of, run(latencies, { scope, of }).rows, ['count', 'totalNs'])),
    ];
  }

  function added(scopes, which = /./) {
    const totals = {};
    for (const [key, value] of scopes.flatMap(figures))
      if (value && which.test(key)) totals[key] = (totals[key] ?? 0) + value;
    return totals;
  }

  test('the whole agrees with a plain replay of the events', () => {
    const want = oracle(listEvents(recording).filter(isInFtrace), 'text');
    const id = (lane) => trace.lanes[lane].id;
    const [cpu, { calls }, states] = [cpuUse, ioUse, threadStates].map((analysis) => run(analysis));
    const all = (of, role?) => run(latencies, { of, role }).all;
    expect({
      cpu: {
        busyNsByCpu: Object.fromEntries(cpu.cpus.map(({ lane, busyNs }) => [id(lane), busyNs])),
        headNsByCpu: Object.fromEntries(cpu.cpus.map(({ lane, headNs }) => [id(lane), headNs])),
        topThreads: cpu.threads.slice(0, 10).map(({ lane, ns }) => ({ tid: id(lane), ns })),
      },
      io: { ...calls, topThreads: calls.lanes.slice(0, 10).map((bytes) => ({ ...bytes, tid: id(bytes.lane) })) },
      syscalls: Object.fromEntries(run(latencies, { of: 'syscalls' }).rows.map((row) => [row.label, row])),
      irq: { hard: all('interrupts', 'hardIrq'), soft: all('interrupts', 'softIrq') },
      block: all('requests'),
      threadStates: { ...states, threads: states.threads.length, wakeups: all('wakeups') },
    }).toMatchObject(want);
  });

  test('adjoining windows add up to the whole, on any lanes, also when cut at the edge of a span', () => {
    const edges = trace.batches.flatMap(({ spans }) => [...spans.startNs]);
    const cut = fc.oneof(
      fc.nat(trace.durationNs),
      fc.nat(edges.length - 1).map((i) => edges[i]),
    );
    const property = fc.property(
      fc.array(cut, { maxLength: 4 }),
      fc.subarray([...trace.lanes.keys()]),
      (cuts, lanes) => {
        const bounds = [0, ...cuts.toSorted((a, b) => a - b), trace.durationNs];
        const ranges = bounds.slice(1).map((endNs, i) => ({ startNs: bounds[i], endNs }));
        // Which threads ran on the chosen CPUs depends on the window.
        const which = cpus.some((cpu) => lanes.includes(cpu)) ? /^(?!states)/ : /./;
        const whole = added([{ lanes }], which);
        expect(
          added(
            ranges.map((range) => ({ ranges: [range], lanes })),
            which,
          ),
        ).toEqual(whole);
        expect(added([{ ranges, lanes }], which)).toEqual(whole);
      },
    );
    fc.assert(property, { seed, numRuns: 20 });
  });

  test('single CPUs add up to the whole, and so do single threads', () => {
    const ofCpus = /^(cpu|idle|thread|io|syscalls|interrupts|wakeups) /;
    expect(
      added(
        cpus.map((lane) => ({ lanes: [lane] })),
        ofCpus,
      ),
    ).toEqual(added([{}], ofCpus));
    const ofThreads = /^(cpu|thread|io|syscalls|states|wakeups) /;
    expect(
      added(
        threads.map((lane) => ({ lanes: [lane] })),
        ofThreads,
      ),
    ).toEqual(added([{}], ofThreads));
  });

  test('a thread that is pinned to a CPU has its interrupts and its waits there alone', () => {
    const hog = threads.find((lane) => trace.lanes[lane].name.includes('hog-0'));
    const count = (of, lanes) => run(latencies, { of, scope: { lanes } }).all.count;
    for (const of of ['interrupts', 'wakeups']) {
      expect(count(of, [hog])).toBeLessThan(count(of, undefined));
      expect(cpus.map((cpu) => count(of, [hog, cpu]))).toEqual([0, count(of, [hog]), 0]);
    }
    expect(count('interrupts', [hog])).toBeGreaterThan(0);
    const listed = (cpu) => run(threadStates, { scope: { lanes: [cpu] } }).threads.some(({ lane }) => lane === hog);
    expect(cpus.map(listed)).toEqual([false, true, false]);
  });

  test('columns over time add up to the totals', () => {
    const request = { scope: { ranges: [{ startNs: 3e6, endNs: 31e6 }] }, columns: 70 };
    const { overTime, busyNs, threads: times } = run(cpuUse, request);
    expect(sum([...overTime.top, overTime.others].map(sum)) * 4e5).toBeCloseTo(busyNs, 2);
    expect(sum(overTime.top[0]) * 4e5).toBeCloseTo(times[0].ns, 2);
    const { calls, disks } = run(ioUse, request);
    for (const { overTime, readBytes, writeBytes } of [calls, disks]) {
      expect([sum(overTime.read), sum(overTime.write)]).toEqual([readBytes, writeBytes]);
      expect(readBytes).toBeGreaterThan(0);
    }
  });

  test.each(KINDS)('plots of %s hold every span of a row, and their points are real spans', (of) => {
    const { all, rows } = run(latencies, { of });
    for (const { label, floorNs, maxNs, count } of [all, ...rows]) {
      const { counts, edgesNs, points, slowest } = run(latencyPlot, { of, label, floorNs, maxNs });
      const durations = slowest.map(({ startNs, endNs }) => endNs - startNs);
      expect([sum(counts), sum(points.count), durations.length, durations[0]]).toEqual([
        count,
        count,
        Math.min(100, count),
        maxNs,
      ]);
      const spans = [...points.count.keys()].map((i) =>
        Object.fromEntries(Object.entries(points).map(([key, column]) => [key, column[i]])),
      );
      expect(spans.filter((span) => findSpan(trace, span) < 0)).toEqual([]);
      expect(Math.max(...spans.map(({ startNs, endNs }) => endNs - startNs))).toBe(maxNs);

      const bar = counts.indexOf(Math.max(...counts));
      const listed = run(latencyPlot, { of, label, floorNs, maxNs, bar }).slowest;
      expect(listed).toHaveLength(Math.min(100, counts[bar]));
      expect(listed[0].endNs - listed[0].startNs).toBeLessThan(edgesNs[bar + 1] + 0.001);
    }
  });

  test('the slowest are the slowest of all', () => {
    const every = trace.batches.flatMap((batch) =>
      rowsOfRole(trace, batch, 'syscall').flatMap(({ first, end }) => {
        const { startNs, endNs, name } = batch.spans;
        return [...name.keys()]
          .slice(first, end)
          .flatMap((span) => (trace.names[name[span]].partial ? [] : [endNs[span] - startNs[span]]));
      }),
    );
    const { slowest } = run(latencyPlot, { of: 'syscalls', ...run(latencies, { of: 'syscalls' }).all });
    expect(every.length).toBeGreaterThan(400);
    expect(slowest.map(({ startNs, endNs }) => endNs - startNs)).toEqual(every.sort((a, b) => b - a).slice(0, 100));
  });
});
