/** What the GPU analyses give, and what the page and the report both say of it. */
import type { Scope, TimeRange } from '../../model/scope';
import { NONE, type Trace } from '../../model/trace';
import type { SpanRef } from '../inspect/spanRef';

/** A GPU is in one of these at each moment, from the start of its first kernel or copy to the end of its last. */
export const GPU_STATES = [
  'compute',
  'overlap',
  'communication',
  'copy',
  'awaitingHost',
  'queued',
  'unexplained',
] as const;

export type GpuState = (typeof GPU_STATES)[number];

export const GPU_STATE_WORDS: Record<GpuState, { label: string; about: string }> = {
  compute: { label: 'Compute', about: 'Kernels compute, and none communicates' },
  overlap: { label: 'Overlap', about: 'Kernels compute and communicate at once' },
  communication: { label: 'Communication', about: 'Kernels communicate, and none computes' },
  copy: { label: 'Copy', about: 'Memory is copied or filled, and no kernel runs' },
  awaitingHost: { label: 'Idle: host', about: 'Idle, since the host has not launched more work yet' },
  queued: { label: 'Idle: queued', about: 'Idle, though work has been launched: latency, or a wait for an event' },
  unexplained: { label: 'Idle: unknown', about: 'Idle, and the trace lacks the launch of the next work' },
};

/** Nanoseconds in each state. */
export type GpuSplit = Record<GpuState, number>;

export const splitOf = (amount: (state: GpuState, code: number) => number): GpuSplit =>
  Object.fromEntries(GPU_STATES.map((state, code) => [state, amount(state, code)])) as GpuSplit;

export const meanSplit = (splits: GpuSplit[]): GpuSplit =>
  splitOf((state) => splits.reduce((sum, split) => sum + split[state], 0) / (splits.length || 1));

export const tracedNs = (split: GpuSplit): number => GPU_STATES.reduce((sum, state) => sum + split[state], 0);

export const idleNs = ({ awaitingHost, queued, unexplained }: GpuSplit): number => awaitingHost + queued + unexplained;

/** The share of communication that compute hides. NaN if there is none. */
export const hiddenShare = ({ overlap, communication }: GpuSplit): number => overlap / (overlap + communication);

export interface GpuTimeRequest {
  scope: Scope;
  /** Where each iteration starts, and where the last one ends. The scope's ranges do not limit them. */
  boundariesNs?: Float64Array;
}

export interface GpuRow {
  /** Its first stream. */
  lane: number;
  split: GpuSplit;
  /** The part of `communication` in which a collective waits for its last rank. */
  waitingNs: number;
}

export interface GpuTime {
  gpus: GpuRow[];
  /** By state, then by iteration: the mean of the GPUs. */
  iterations?: Record<GpuState, Float64Array>;
}

export const OPERATOR_LEVELS = ['innermost', 'outermost'] as const;

export type OperatorLevel = (typeof OPERATOR_LEVELS)[number];

/** The runs of one kernel or copy that one operator launched. */
export interface Charge {
  /** `NONE` if the trace lacks the launch, or no operator or annotation is around it. */
  operator: number;
  kernel: number;
  count: number;
  ns: number;
  longest: SpanRef;
}

/** Charges summed by the name of their operator, or of their kernel. */
export interface ChargeGroup extends Omit<Charge, 'operator' | 'kernel'> {
  label: string;
  /** Most time first. */
  charges: Charge[];
}

const lengthOf = ({ startNs, endNs }: TimeRange): number => endNs - startNs;

/** `charges` has most time first, and so has the result. */
export function groupCharges(
  { names }: Pick<Trace, 'names'>,
  charges: Charge[],
  by: 'operator' | 'kernel',
): ChargeGroup[] {
  const groups = new Map<string, ChargeGroup>();
  for (const charge of charges) {
    const label = charge[by] === NONE ? 'No operator' : names[charge[by]].text;
    const group = groups.get(label) ?? { label, count: 0, ns: 0, longest: charge.longest, charges: [] };
    groups.set(label, group);
    group.count += charge.count;
    group.ns += charge.ns;
    group.charges.push(charge);
    if (lengthOf(charge.longest) > lengthOf(group.longest)) group.longest = charge.longest;
  }
  return [...groups.values()].sort((a, b) => b.ns - a.ns);
}

/** What the thread that launches next was in, while a GPU waited for it. */
export interface HostDelay {
  /** `NONE` outside every operator, annotation and call of the runtime. */
  name: number;
  /** Summed over the GPUs. */
  ns: number;
  /** The wait of which it has the longest piece, with the thread, and the stream that got the work. */
  longest: TimeRange & { thread: number; stream: number };
}

export const hostDelayText = ({ names }: Pick<Trace, 'names'>, name: number): string =>
  name === NONE ? 'Code between operators' : names[name].text;
