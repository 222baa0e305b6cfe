/** All that a comparison needs of one run, small enough to keep once the run is closed. */
import { joinRanges, type TimeRange } from '../../model/scope';
import { firstAtLeast } from '../../model/search';
import { stage, type Task } from '../../model/task';
import { NONE, P2P, type Trace } from '../../model/trace';
import { hasEfficiency } from '../efficiency/model';
import { flushedIterations, laneFlushes } from '../iterations/flushed';
import { loopLanes } from '../iterations/laneRows';
import { median } from '../iterations/robust';
import { consecutiveRuns, iterationsOfKind } from '../iterations/sampling';
import { timingRhythms } from '../loops/rhythms';
import { matrix } from '../matrix/matrix';
import { measureActivity } from './activity';
import { Layout, Sums } from './amounts';
import type { Amount, Measured, Stretch } from './results';
import { measureUsefulWork } from './usefulWork';

export interface MeasureRequest {
  stretch: Stretch;
  /** Whether to split communication into serialisation and transfer, which takes a replay of the run. */
  withReplay?: boolean;
}

/** Iterations with a flush, unless most have one. */
function* disturbed(trace: Trace, edgesNs: Float64Array): Task<Uint8Array> {
  const flushed = flushedIterations(edgesNs, yield* laneFlushes(trace));
  return 2 * flushed.reduce((a, b) => a + b, 0) > flushed.length ? flushed.fill(0) : flushed;
}

function* measureTraffic(trace: Trace, edgesNs: Float64Array, layout: Layout): Task<Amount[]> {
  const sums = new Sums(layout, 2);
  for (const { kind, messages, bytes } of trace.totals ?? []) {
    if (kind !== 'p2p') continue;
    for (const [row, column] of [messages, bytes].entries()) for (const amount of column) sums.add(row, 0, amount);
  }
  const lastNs = edgesNs[edgesNs.length - 1];
  for (const [lane, { sent }] of trace.batches.entries()) {
    yield lane / trace.batches.length;
    if (trace.lanes[lane].repeats) continue;
    const { sendNs, kind, bytes } = sent;
    for (let row = firstAtLeast(sendNs, edgesNs[0]), iteration = 0; sendNs[row] < lastNs; row++) {
      if (kind[row] !== P2P) continue;
      while (edgesNs[iteration + 1] <= sendNs[row]) iteration++;
      sums.add(0, iteration, 1);
      sums.add(1, iteration, bytes[row]);
    }
  }
  return [sums.take(0), sums.take(1)];
}

function countedRanges(edgesNs: Float64Array, { blockOf }: Layout): TimeRange[] {
  const runs = consecutiveRuns(
    iterationsOfKind(
      Uint8Array.from(blockOf, (block) => Number(block !== NONE)),
      1,
    ),
  );
  return joinRanges(runs.map(({ first, end }) => ({ startNs: edgesNs[first], endNs: edgesNs[end] })));
}

export function* measure(trace: Trace, { stretch, withReplay = false }: MeasureRequest): Task<Measured> {
  const { loop } = stretch;
  const edgesNs = loop?.boundariesNs ?? Float64Array.of(stretch.startNs, stretch.endNs);
  const leftOut = loop ? yield* stage(disturbed(trace, edgesNs), 0, 0.05) : new Uint8Array(1);
  // A loop that was found by its calls has only their rhythms.
  const rhythms = [...(loop?.rhythms ?? []), ...timingRhythms(edgesNs)];
  const layout = new Layout(leftOut, rhythms, loop?.only);
  const iterations = layout.counted;
  const ranges = countedRanges(edgesNs, layout);
  const durationsNs = edgesNs.subarray(1).map((endNs, i) => endNs - edgesNs[i]);
  const durations = new Sums(layout, 1);
  for (let i = 0; i < durationsNs.length; i++) durations.add(0, i, durationsNs[i]);

  const lanes = trace.timeAxis === 'none' ? [] : loopLanes(trace, edgesNs);
  const activity = yield* stage(measureActivity(trace, lanes, edgesNs, layout), 0.05, 0.5);
  const [messages, bytes] = yield* stage(measureTraffic(trace, edgesNs, layout), 0.5, 0.55);
  const pairs = yield* stage(matrix(trace, { scope: { ranges } }), 0.55, 0.6);
  const work = hasEfficiency(trace)
    ? yield* stage(measureUsefulWork(trace, ranges, iterations, withReplay), 0.6, 1)
    : { workers: trace.rankCount };
  const each = (column: Float64Array) => column.map((amount) => amount / iterations);
  const isLoop = loop !== undefined && loop.only === undefined;
  return {
    stretch,
    ranges,
    iterations,
    flushed: isLoop ? leftOut.length - iterations : 0,
    group: 1,
    hasTime: trace.timeAxis === 'real',
    runNs: trace.durationNs,
    ranks: trace.rankCount,
    periodNs: isLoop ? median(durationsNs) : stretch.endNs - stretch.startNs,
    durationNs: durations.take(0),
    ...activity,
    messages,
    bytes,
    matrix: { ...pairs, messages: each(pairs.messages), bytes: each(pairs.bytes) },
    ...work,
  };
}
