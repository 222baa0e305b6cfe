/** Finds the call of the runtime that launched each kernel and copy. */
import { isGpuWork } from '../../model/gpu';
import { argumentReader } from '../../model/spanArguments';
import type { Task } from '../../model/task';
import { LAUNCH, NONE, type Trace } from '../../model/trace';

/** By span of one stream. `lane` is `NONE` where the launch is not known, and `span` also where a cut has lost the call. */
export interface Launches {
  lane: Int32Array;
  span: Int32Array;
  ns: Float64Array;
}

/** CUPTI and ROCTracer give a call and its work the same number, under this key. */
const CORRELATION = 'correlation';

/** Some files have no arrows from calls to their work, and none is drawn to work that seems to start before its call. */
function* correlate(trace: Trace, threads: number[], streams: Map<number, Launches>): Task<void> {
  const { batches, names } = trace;
  const read = argumentReader(CORRELATION);
  for (const lane of threads) {
    const { spans } = batches[lane];
    const calls = new Map<unknown, number>();
    for (let span = 0; spans.args && span < spans.name.length; span++) {
      if (names[spans.name[span]].role === 'runtime') calls.set(read(spans, span), span);
    }
    calls.delete(undefined);
    for (const [stream, launches] of calls.size > 0 ? streams : []) {
      const work = batches[stream].spans;
      for (let span = 0; span < work.name.length; span++) {
        if (launches.lane[span] !== NONE || !isGpuWork(names[work.name[span]])) continue;
        const call = calls.get(read(work, span));
        if (call === undefined) continue;
        launches.lane[span] = lane;
        launches.span[span] = call;
        launches.ns[span] = spans.startNs[call];
      }
      yield 0;
    }
  }
}

/** For the `streams` of one process, whose `threads` launch their work. It yields 0. */
export function* findLaunches(trace: Trace, threads: number[], streams: number[]): Task<Map<number, Launches>> {
  const found = new Map<number, Launches>();
  for (const stream of streams) {
    const { length } = trace.batches[stream].spans.name;
    const [lane, span] = [new Int32Array(length).fill(NONE), new Int32Array(length).fill(NONE)];
    found.set(stream, { lane, span, ns: new Float64Array(length).fill(Number.NaN) });
  }
  for (const lane of threads) {
    const { kind, peer, sendNs, sendSpan, receiveSpan } = trace.batches[lane].sent;
    for (let row = 0; row < kind.length; row++) {
      const launches = kind[row] === LAUNCH && receiveSpan[row] !== NONE && found.get(peer[row]);
      if (!launches) continue;
      launches.lane[receiveSpan[row]] = lane;
      launches.span[receiveSpan[row]] = sendSpan[row];
      launches.ns[receiveSpan[row]] = sendNs[row];
    }
    yield 0;
  }
  const lacksSome = [...found].some(([stream, { lane }]) =>
    trace.batches[stream].spans.name.some((name, span) => lane[span] === NONE && isGpuWork(trace.names[name])),
  );
  if (lacksSome) yield* correlate(trace, threads, found);
  return found;
}
