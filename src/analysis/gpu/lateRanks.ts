/**
 * How long collectives on GPUs wait for their last rank. All ranks end one at about the same time, so the shortest
 * kernel is the last to start, and any other waits for as long as it is longer. No two clocks are compared.
 */
import { pushTo } from '../../model/lists';
import { COLLECTIVE_OPERATIONS } from '../../model/mpi';
import type { TimeRange } from '../../model/scope';
import type { Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { oncePerTrace } from '../waits/oncePerTrace';
import { allGpus, type Gpu } from './gpus';
import { COMMUNICATING, eachStretch, statesOf } from './states';

/** No rank can end these before all have begun. An all-to-all may leave some pairs with nothing to exchange. */
const OF_ALL = new Set<string>(['barrier', 'allreduce', 'allgather', 'reduce_scatter', 'reduce_scatter_block']);

export const needsAllRanks = (operation: number): boolean => OF_ALL.has(COLLECTIVE_OPERATIONS[operation]);

/** One GPU's wait in one collective. */
export interface LateWait extends TimeRange {
  stream: number;
  /** The GPU that came last. */
  last: Gpu;
}

interface Part extends TimeRange {
  gpu: Gpu;
  stream: number;
  operation: number;
}

/** By start, for each GPU. */
const lateWaits = oncePerTrace(function* (trace): Task<Map<Gpu, LateWait[]>> {
  const meetings = new Map<number, Part[]>();
  for (const gpu of yield* allGpus(trace)) {
    for (const stream of gpu.streams) {
      const { collectives, spans } = trace.batches[stream];
      collectives.span.forEach((span, row) => {
        const [communicator, instance] = [collectives.communicator[row], collectives.instance[row]];
        if (span === NONE || communicator === NONE || instance < 0) return;
        const part = { gpu, stream, startNs: spans.startNs[span], endNs: spans.endNs[span] };
        const meeting = instance * trace.communicators.length + communicator;
        pushTo(meetings, meeting, { ...part, operation: collectives.operation[row] });
      });
    }
    yield 1;
  }
  const waits = new Map<Gpu, LateWait[]>();
  for (const parts of meetings.values()) {
    if (!parts.every(({ operation }) => operation === parts[0].operation && needsAllRanks(operation))) continue;
    const last = parts.reduce((a, b) => (b.endNs - b.startNs < a.endNs - a.startNs ? b : a));
    for (const { gpu, stream, startNs, endNs } of parts.filter((part) => part !== last)) {
      const times = { startNs, endNs: endNs - (last.endNs - last.startNs) };
      pushTo(waits, gpu, { ...times, stream, last: last.gpu });
    }
  }
  for (const list of waits.values()) list.sort((a, b) => a.startNs - b.startNs);
  return waits;
});

export interface ExposedWait extends LateWait {
  /** Its part in the ranges that neither compute hides nor an earlier wait covers. */
  ns: number;
}

export function* exposedWaits(trace: Trace, gpu: Gpu, ranges: TimeRange[]): Task<ExposedWait[]> {
  const states = statesOf(trace, gpu);
  const exposed: ExposedWait[] = [];
  let [coveredNs, first] = [-Infinity, 0];
  for (const wait of (yield* lateWaits(trace)).get(gpu) ?? []) {
    let ns = 0;
    while (ranges[first]?.endNs <= wait.startNs) first++;
    for (let range = first; ranges[range]?.startNs < wait.endNs; range++) {
      const fromNs = Math.max(coveredNs, wait.startNs, ranges[range].startNs);
      eachStretch(states, fromNs, Math.min(wait.endNs, ranges[range].endNs), (i, startNs, endNs) => {
        if (states.state[i] === COMMUNICATING) ns += endNs - startNs;
      });
    }
    coveredNs = Math.max(coveredNs, wait.endNs);
    if (ns > 0) exposed.push({ ...wait, ns });
  }
  return exposed;
}

export const sumNs = (items: { ns: number }[]): number => items.reduce((sum, { ns }) => sum + ns, 0);
