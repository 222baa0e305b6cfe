/** What a simulated system is and runs. */
import type { Steps } from './machine';
import type { SystemCalls } from './systemCalls';

/** A thread's code. The thread exits when it returns. */
export type Program = (os: SystemCalls) => Steps;

export interface ThreadSpec {
  name: string;
  program: Program;
  /** By default they count up from 1000. */
  tid?: number;
  /** Where it may run, the preferred CPUs first. By default anywhere. */
  cpus?: number[];
  /** As LTTng counts: 20 by default. A thread that wakes takes the CPU from one with a higher number. */
  priority?: number;
}

export interface Workload {
  /** The threads of each process, the main one first. It is called for each run, so they can share fresh state. */
  processes(): ThreadSpec[][];
  seed?: number;
  cpus?: number;
  /** The trace ends at whichever comes first. */
  durationNs?: number;
  maxEvents?: number;
  /** How long the system has run when the tracer starts, at time 0. */
  warmUpNs?: number;
  /** Idle CPUs do not tick. */
  tickNs?: number;
  sliceNs?: number;
  /** The median time of a disk request that is not given one. */
  diskNs?: number;
  /** The mean number of memory events in a system call. With 0, RCU and power events are left out too. */
  noise?: number;
}

export const withDefaults = (workload: Workload): Required<Workload> => ({
  seed: 1,
  cpus: 4,
  durationNs: workload.maxEvents ? Number.POSITIVE_INFINITY : 100e6,
  maxEvents: Number.POSITIVE_INFINITY,
  warmUpNs: 2e6,
  tickNs: 4e6,
  sliceNs: 3e6,
  diskNs: 200e3,
  noise: 1,
  ...workload,
});
