/** Cuts a GPU's time into stretches of one state. */
import type { TimeRange } from '../../model/scope';
import { firstAbove } from '../../model/search';
import { NONE, type Trace } from '../../model/trace';
import type { Gpu, Work } from './gpus';
import { GPU_STATES, type GpuSplit, splitOf } from './results';

export const [COMPUTING, OVERLAPPING, COMMUNICATING, COPYING, AWAITING_HOST, QUEUED, UNEXPLAINED] = GPU_STATES.keys();

/** Stretch `i` runs from `edgesNs[i]` to the next edge. */
export interface States {
  edgesNs: Float64Array;
  state: Uint8Array;
  /** For a stretch that awaits the host: the work whose launch it waits for. */
  awaited: Int32Array;
}

/** When work was in the GPU's queue: at the end of its call, or at its start if the call went on. NaN if unknown. */
function queueTimes({ batches }: Trace, { startNs, launchLane, launchSpan, launchNs }: Work): Float64Array {
  const queuedNs = new Float64Array(startNs.length);
  for (let i = 0; i < startNs.length; i++) {
    const doneNs = launchSpan[i] === NONE ? launchNs[i] : batches[launchLane[i]].spans.endNs[launchSpan[i]];
    queuedNs[i] = Math.min(doneNs, startNs[i]);
  }
  return queuedNs;
}

/** By work: of it and all that starts later, which was queued first. Streams overtake each other. */
function firstQueued(queuedNs: Float64Array): Int32Array {
  const first = new Int32Array(queuedNs.length);
  for (let i = first.length - 1, best = NONE; i >= 0; i--) {
    if (queuedNs[i] <= (best === NONE ? Infinity : queuedNs[best])) best = i;
    first[i] = best;
  }
  return first;
}

function cutStates(trace: Trace, work: Work): States {
  const { startNs, endNs, name } = work;
  const queuedNs = queueTimes(trace, work);
  const first = firstQueued(queuedNs);
  // Each work adds at most an edge at its start, one at its end, and one in the gap before it.
  const most = 3 * name.length + 1;
  const [edgesNs, state, awaited] = [new Float64Array(most), new Uint8Array(most), new Int32Array(most)];
  let count = 0;
  let nowNs = startNs[0];
  edgesNs[0] = nowNs;
  const extend = (toNs: number, code: number, waitsFor = NONE) => {
    if (!(toNs > nowNs)) return;
    if (count === 0 || state[count - 1] !== code || awaited[count - 1] !== waitsFor) count++;
    state[count - 1] = code;
    awaited[count - 1] = waitsFor;
    edgesNs[count] = nowNs = toNs;
  };
  let [computeEndNs, communicationEndNs, copyEndNs] = [nowNs, nowNs, nowNs];
  const runUntil = (limitNs: number) => {
    extend(Math.min(limitNs, computeEndNs, communicationEndNs), OVERLAPPING);
    extend(Math.min(limitNs, computeEndNs), COMPUTING);
    extend(Math.min(limitNs, communicationEndNs), COMMUNICATING);
    extend(Math.min(limitNs, copyEndNs), COPYING);
  };
  for (let i = 0; i < name.length; i++) {
    runUntil(startNs[i]);
    const launchedNs = first[i] === NONE ? startNs[i] : Math.min(startNs[i], queuedNs[first[i]]);
    if (Number.isNaN(queuedNs[i])) extend(launchedNs, UNEXPLAINED);
    else extend(launchedNs, AWAITING_HOST, first[i]);
    extend(startNs[i], QUEUED);
    const { role, category } = trace.names[name[i]];
    if (role === 'copy') copyEndNs = Math.max(copyEndNs, endNs[i]);
    else if (category === 'collective' || category === 'p2p')
      communicationEndNs = Math.max(communicationEndNs, endNs[i]);
    else computeEndNs = Math.max(computeEndNs, endNs[i]);
  }
  runUntil(Infinity);
  return { edgesNs: edgesNs.slice(0, count + 1), state: state.slice(0, count), awaited: awaited.slice(0, count) };
}

const known = new WeakMap<Gpu, States>();

export function statesOf(trace: Trace, gpu: Gpu): States {
  const states = known.get(gpu) ?? cutStates(trace, gpu.work);
  known.set(gpu, states);
  return states;
}

/** Visits the part of each stretch that lies between two times. */
export function eachStretch(
  { edgesNs, state }: States,
  fromNs: number,
  toNs: number,
  visit: (stretch: number, startNs: number, endNs: number) => void,
): void {
  if (!(fromNs < toNs)) return;
  for (let i = Math.max(0, firstAbove(edgesNs, fromNs) - 1); i < state.length && edgesNs[i] < toNs; i++) {
    visit(i, Math.max(fromNs, edgesNs[i]), Math.min(toNs, edgesNs[i + 1]));
  }
}

export function splitIn(states: States, ranges: TimeRange[]): GpuSplit {
  const sums = new Float64Array(GPU_STATES.length);
  for (const range of ranges) {
    eachStretch(states, range.startNs, range.endNs, (i, startNs, endNs) => {
      sums[states.state[i]] += endNs - startNs;
    });
  }
  return splitOf((_, code) => sums[code]);
}

/** The longest run of stretches whose states count. */
export function longestRun(states: States, ranges: TimeRange[], counts: (code: number) => boolean): TimeRange {
  const longest = { startNs: 0, endNs: 0 };
  for (const range of ranges) {
    let sinceNs = Number.NaN;
    eachStretch(states, range.startNs, range.endNs, (i, startNs, endNs) => {
      if (!counts(states.state[i])) sinceNs = Number.NaN;
      else if (Number.isNaN(sinceNs)) sinceNs = startNs;
      if (!(endNs - sinceNs > longest.endNs - longest.startNs)) return;
      longest.startNs = sinceNs;
      longest.endNs = endNs;
    });
  }
  return longest;
}
