/** Opens the trace again on more and more workers. The runs outlast the tab, and end with the trace. */
import { create } from 'zustand';
import type { OpenTrace, Work } from '../../../engine/api';
import { engine, useApp } from '../../state/store';

interface ScalingRuns {
  /** By rising number of workers. */
  runs: Work[];
  /** The workers of the run that is under way. */
  running?: number;
  error?: string;
  /** The run that the chart shows in place of the trace's own opening. */
  shown?: Work;
}

const NO_RUNS: ScalingRuns = { runs: [] };
const MOST_SINGLE_STEPS = 8;
/** A run this short is mostly noise, so it is repeated and the fastest counts. */
const SHORT_RUN_MS = 500;
const SHORT_RUN_REPEATS = 3;

export const useScalingRuns = create<ScalingRuns>(() => NO_RUNS);

let measuring: AbortController | undefined;

/** Every count up to eight, and then in doubling steps. */
export function workerCounts(most: number): number[] {
  const counts: number[] = [];
  for (let count = 1; count < most; count += count < MOST_SINGLE_STEPS ? 1 : count) counts.push(count);
  return [...counts, most];
}

export function stopMeasuring(): void {
  measuring?.abort();
  useScalingRuns.setState({ running: undefined });
}

export async function measureScaling({ handle, work }: OpenTrace): Promise<void> {
  stopMeasuring();
  measuring = new AbortController();
  const { signal } = measuring;
  const runs: Work[] = [];
  try {
    for (const workers of workerCounts(Math.max(2, work.workers))) {
      useScalingRuns.setState({ runs: [...runs], running: workers }, true);
      let best = await engine.timeOpening(handle, workers, signal);
      for (let repeat = 1; repeat < SHORT_RUN_REPEATS && best.totalMs < SHORT_RUN_MS; repeat++) {
        const again = await engine.timeOpening(handle, workers, signal);
        if (again.totalMs < best.totalMs) best = again;
      }
      runs.push(best);
    }
    useScalingRuns.setState({ runs }, true);
  } catch (error) {
    if (!signal.aborted) useScalingRuns.setState({ runs, error: (error as Error).message }, true);
  }
}

useApp.subscribe(({ trace }, before) => {
  if (trace?.work === before.trace?.work) return;
  stopMeasuring();
  useScalingRuns.setState(NO_RUNS, true);
});
