/** Turns a scope of a trace into signals. Each runs from the scope's first instant to its last, which must differ. */
import { type Scope, scopeLanes, scopeRanges, type TimeRange } from '../../model/scope';
import { firstAbove } from '../../model/search';
import { SPANS_PER_SLICE, stage, type Task } from '../../model/task';
import type { Counter, CounterSeries, Messages, Trace } from '../../model/trace';
import { eachBurst, eachStretch } from './bursts';
import type { SignalKind } from './phaseResult';
import { hull } from './ranges';
import { Signal } from './signal';
import { SignalBuilder } from './signalBuilder';
import { WAVELET_SAMPLES } from './waveletRegions';

const MIN_BINS = 1 << 16;
const MAX_BINS = 1 << 21;
/** An iteration may be a single span, and needs several bins to show. */
const BINS_PER_SPAN = 8;
const MB_PER_S_IN_BYTES_PER_NS = 1e3;

/** The most spans that one row of one lane has in the scope: a bound on the number of iterations. */
export function busiestRow(trace: Trace, scope: Scope): number {
  const { startNs, endNs } = hull(scopeRanges(trace, scope));
  let most = 0;
  for (const lane of scopeLanes(trace, scope)) {
    const { rows, spans } = trace.batches[lane];
    for (const { first, end } of rows) {
      const from = firstAbove(spans.endNs, startNs, first, end);
      most = Math.max(most, firstAbove(spans.startNs, endNs, from, end) - from);
    }
  }
  return most;
}

/** A power of two that resolves the shortest loop the scope can hold, within limits. */
export function binCountFor(trace: Trace, scope: Scope, atLeast = MIN_BINS): number {
  const wanted = Math.max(atLeast, BINS_PER_SPAN * busiestRow(trace, scope));
  return Math.min(MAX_BINS, 2 ** Math.ceil(Math.log2(wanted)));
}

/** A message adds its bytes over its flight, or over one bin if it is faster or its clocks disagree. */
function addMessages(builder: SignalBuilder, sent: Messages, from: number, ranges: TimeRange[], scope: Scope): void {
  const end = Math.min(sent.sendNs.length, from + SPANS_PER_SLICE);
  for (const range of ranges) {
    for (let message = from; message < end; message++) {
      const sendNs = sent.sendNs[message];
      if (sendNs >= range.endNs) break;
      if (scope.communicator !== undefined && sent.communicator[message] !== scope.communicator) continue;
      const flightNs = Math.max(builder.binNs, sent.receiveNs[message] - sendNs || 0);
      const startNs = Math.max(range.startNs, sendNs);
      const endNs = Math.min(range.endNs, sendNs + flightNs);
      const rate = (MB_PER_S_IN_BYTES_PER_NS * sent.bytes[message]) / flightNs;
      if (startNs < endNs && rate > 0) builder.add(startNs, endNs, rate);
    }
  }
}

function* bandwidth(trace: Trace, scope: Scope, builder: SignalBuilder): Task<void> {
  const lanes = scopeLanes(trace, scope);
  const ranges = scopeRanges(trace, scope);
  for (const [done, lane] of lanes.entries()) {
    const { sent } = trace.batches[lane];
    for (let from = 0; from < sent.sendNs.length; from += SPANS_PER_SLICE) {
      yield done / lanes.length;
      addMessages(builder, sent, from, ranges, scope);
    }
  }
}

/** Adds a counter's rate over the steps that end at samples `from` to `end`. */
function addRates(
  builder: SignalBuilder,
  { timeNs, value }: CounterSeries,
  { mode }: Counter,
  range: TimeRange,
  from: number,
  end: number,
): void {
  for (let sample = from; sample < end; sample++) {
    const increase = value[sample] - (mode === 'total' ? value[sample - 1] : 0);
    const startNs = Math.max(range.startNs, timeNs[sample - 1]);
    const endNs = Math.min(range.endNs, timeNs[sample]);
    if (startNs < endNs && increase > 0 && Number.isFinite(increase)) {
      builder.add(startNs, endNs, increase / (timeNs[sample] - timeNs[sample - 1]));
    }
  }
}

/** Less than this share of the highest cycle rate is what rounding leaves where no counter runs. */
const NO_CYCLES = 1e-9;

/** All lanes' instructions over all their cycles. */
function* ipc(trace: Trace, scope: Scope, binCount: number): Task<Signal> {
  const lanes = scopeLanes(trace, scope);
  const ranges = scopeRanges(trace, scope);
  const builders = [new SignalBuilder(hull(ranges), binCount), new SignalBuilder(hull(ranges), binCount)];
  for (const [done, lane] of lanes.entries()) {
    const pair = ['instructions', 'cycles'].flatMap(
      (role) => trace.batches[lane].counters.find(({ counter }) => trace.counters[counter].role === role) ?? [],
    );
    if (pair.length < 2) continue;
    for (const [which, series] of pair.entries()) {
      for (const range of ranges) {
        const end = Math.min(series.timeNs.length, firstAbove(series.timeNs, range.endNs) + 1);
        for (let from = Math.max(1, firstAbove(series.timeNs, range.startNs)); from < end; from += SPANS_PER_SLICE) {
          yield done / lanes.length;
          const to = Math.min(end, from + SPANS_PER_SLICE);
          addRates(builders[which], series, trace.counters[series.counter], range, from, to);
        }
      }
    }
  }
  const [instructions, cycles] = builders.map((builder) => builder.values());
  const least = NO_CYCLES * cycles.reduce((most, rate) => Math.max(most, rate), 0);
  return new Signal(
    hull(ranges),
    instructions.map((rate, bin) => (cycles[bin] > least ? rate / cycles[bin] : 0)),
  );
}

export interface PublishedSignals {
  /** The kind that was asked for. */
  chosen: Signal;
  /** The number of lanes computing. */
  running: Signal;
}

export function* publishedSignals(
  trace: Trace,
  scope: Scope,
  kind: SignalKind,
  binCount: number,
): Task<PublishedSignals> {
  const range = hull(scopeRanges(trace, scope));
  const isDuration = kind === 'duration' || kind === 'rootDuration';
  // Beside a duration signal only the wavelet step reads it, and fewer bins stay in the cache.
  const lanes = new SignalBuilder(range, isDuration ? Math.min(binCount, WAVELET_SAMPLES) : binCount);
  const chosen = kind === 'running' ? lanes : new SignalBuilder(range, binCount);
  const bursts = eachBurst(trace, scope, (edgesNs) => {
    lanes.addAll(edgesNs, 'one');
    if (isDuration) chosen.addAll(edgesNs, kind);
  });
  const share = isDuration || kind === 'running' ? 1 : 0.5;
  yield* stage(bursts, 0, share);
  yield share;
  const running = lanes.finish();
  if (kind === 'running') return { chosen: running, running };
  if (kind === 'ipc') return { chosen: yield* stage(ipc(trace, scope, binCount), share, 1), running };
  if (kind === 'bandwidth') yield* stage(bandwidth(trace, scope, chosen), share, 1);
  if (kind === 'p2p') {
    const calls = eachStretch(trace, scope, ['p2p', 'wait'], (edgesNs) => chosen.addAll(edgesNs, 'one'));
    yield* stage(calls, share, 1);
  }
  yield 1;
  return { chosen: chosen.finish(), running };
}

export interface TrackingSignals {
  rootDuration: Signal;
  /** How many bursts end in each bin: a measure of the program's progress that stands still while it stalls. */
  ends: Signal;
}

export function* trackingSignals(trace: Trace, scope: Scope, binCount: number): Task<TrackingSignals> {
  const range = hull(scopeRanges(trace, scope));
  const [rootDuration, ends] = [new SignalBuilder(range, binCount), new SignalBuilder(range, binCount)];
  yield* eachBurst(trace, scope, (edgesNs) => {
    rootDuration.addAll(edgesNs, 'rootDuration');
    ends.countEnds(edgesNs);
  });
  yield 1;
  const finished = rootDuration.finish();
  yield 1;
  return { rootDuration: finished, ends: ends.finish() };
}
