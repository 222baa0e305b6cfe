/** What the measured pieces of work would take on more workers than this machine has. */
import { BRIEFING, STORE, type Work, type WorkItem, type WorkStage } from '../src/engine/workLog';

export const PROJECTED_WORKERS = 32;

export interface Timing {
  wallMs: number;
  /** All that the store's thread did meanwhile, messages and garbage collection included. */
  storeMs: number;
}

/** Of a run on one worker that was cut as for `PROJECTED_WORKERS`. */
export interface ScalingReport {
  work: Work;
  opening: Timing;
  analyses: (Timing & { shares: number })[];
}

export interface Projection {
  /** Reading the metadata and the index, which goes on while the workers start. It is in none of the other three. */
  planMs: number;
  oneWorkerMs: number;
  serialMs: number;
  projectedMs: number;
}

const total = (lengths: number[]): number => lengths.reduce((a, b) => a + b, 0);
const lengthMs = ({ startMs, endMs }: WorkItem): number => endMs - startMs;

/** From each piece's start to the next one's, so that a piece includes its worker's handling of messages. */
function piecesOf({ items }: Work, stage: WorkStage): number[] {
  const own = items.filter((item) => item.stage === stage);
  return own.map(({ startMs, endMs }, i) => (own[i + 1]?.startMs ?? endMs) - startMs);
}

/** By piece, its worker, if each goes to the one that is free first. */
function handOut(piecesMs: number[], workers: number): number[] {
  const freeMs = new Array<number>(workers).fill(0);
  return piecesMs.map((ms) => {
    const worker = freeMs.indexOf(Math.min(...freeMs));
    freeMs[worker] += ms;
    return worker;
  });
}

const longestMs = (piecesMs: number[], workerOf: number[]): number =>
  Math.max(0, ...[...new Set(workerOf)].map((worker) => total(piecesMs.filter((_, i) => workerOf[i] === worker))));

/**
 * Each stage waits for the one before. All time in which the one worker had no piece is serial, and briefing is paid
 * for every worker. What the store does beside the workers' pieces must fit in their time, or sets the pace.
 */
export function project({ work, opening, analyses }: ScalingReport, workers: number): Projection {
  const ofStore = work.items.filter(({ worker }) => worker === STORE);
  const planMs = lengthMs(ofStore[0]);
  const [read, route, build] = (['read', 'route', 'build'] as const).map((stage) => piecesOf(work, stage));
  const readers = handOut(read, workers);
  const piecesMs = longestMs(read, readers) + longestMs(route, readers) + longestMs(build, handOut(build, workers));
  const betweenMs = opening.wallMs - planMs - total([...read, ...route, ...build]);
  const besideMs = opening.storeMs - planMs - betweenMs;
  const briefingMs = total(ofStore.filter(({ label }) => label === BRIEFING).map(lengthMs));
  const serialMs = betweenMs + (workers - 1) * briefingMs + total(analyses.map(({ storeMs }) => storeMs));
  const analysingMs = Math.max(
    ...analyses.map(({ wallMs, storeMs, shares }) => (shares > 1 ? wallMs / shares : wallMs - storeMs)),
  );
  return {
    planMs,
    oneWorkerMs: opening.wallMs - planMs + total(analyses.map(({ wallMs }) => wallMs)),
    serialMs,
    projectedMs: serialMs + Math.max(piecesMs, besideMs) + analysingMs,
  };
}
