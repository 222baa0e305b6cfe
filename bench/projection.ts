/** What the measured pieces of work would take on more workers than this machine has. */
import { BRIEFING, STORE, type Work, type WorkItem } from '../src/engine/workLog';

export const PROJECTED_WORKERS = 32;

/** Of a run on one worker that was cut as for `PROJECTED_WORKERS`. */
export interface ScalingReport {
  work: Work;
  /** All that the store's thread did: planning, merging, and sending and taking every message. */
  storeMs: number;
  analysesMs: number[];
}

export interface Projection {
  oneWorkerMs: number;
  serialMs: number;
  projectedMs: number;
}

const lengthMs = ({ startMs, endMs }: WorkItem): number => endMs - startMs;
const total = (lengths: number[]): number => lengths.reduce((a, b) => a + b, 0);

/** When the last piece ends, if each goes to the worker that is free first. */
export function scheduleMs(lengthsMs: number[], workers: number): number {
  const freeMs = new Array<number>(workers).fill(0);
  for (const ms of lengthsMs) freeMs[freeMs.indexOf(Math.min(...freeMs))] += ms;
  return Math.max(...freeMs);
}

/** Each stage waits for the one before, and none of the store's work overlaps the workers'. */
export function project({ work, storeMs, analysesMs }: ScalingReport, workers: number): Projection {
  const ofWorkers = work.items.filter(({ worker }) => worker !== STORE);
  const lengthsOf = (stage: string) => ofWorkers.filter((item) => item.stage === stage).map(lengthMs);
  const stages = [...['read', 'route', 'build'].map(lengthsOf), analysesMs];
  const briefingMs = total(work.items.filter(({ label }) => label === BRIEFING).map(lengthMs));
  const serialMs = storeMs + (workers - 1) * briefingMs;
  return {
    oneWorkerMs: storeMs + total(stages.flat()),
    serialMs,
    projectedMs: serialMs + total(stages.map((lengths) => scheduleMs(lengths, workers))),
  };
}
