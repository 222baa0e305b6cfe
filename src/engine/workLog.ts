/** What Strobe's own threads did to open a trace, for the Workers view and the benchmark. */

/** `plan`, `merge` and `finish` are the store's, and so serial. Only a system's trace is routed. */
export const WORK_STAGES = ['plan', 'read', 'merge', 'route', 'build', 'finish'] as const;

export type WorkStage = (typeof WORK_STAGES)[number];

export const STORE = -1;

/** The label of the store's work that grows with the number of workers. */
export const BRIEFING = 'Briefing the workers';

export interface WorkItem {
  stage: WorkStage;
  /** From 0, or `STORE`. */
  worker: number;
  startMs: number;
  endMs: number;
  /** What it worked on. */
  label?: string;
}

/** Times count from when the files were at hand. */
export interface Work {
  workers: number;
  totalMs: number;
  items: WorkItem[];
}

/** The same clock on every thread. */
export const nowMs = (): number => performance.timeOrigin + performance.now();

export class WorkLog {
  readonly items: WorkItem[] = [];
  private lastEndMs = 0;

  /** Notes work that ends now. Work that waited for its bytes while other work ran starts when that ended. */
  note(stage: WorkStage, sinceMs: number, label?: string): void {
    const startMs = Math.max(sinceMs, this.lastEndMs);
    this.lastEndMs = nowMs();
    this.items.push({ stage, worker: STORE, startMs, endMs: this.lastEndMs, label });
  }

  time<Result>(stage: WorkStage, work: () => Result, label?: string): Result {
    const sinceMs = nowMs();
    const result = work();
    this.note(stage, sinceMs, label);
    return result;
  }
}

export function joinWork(sinceMs: number, store: WorkItem[], pool: WorkItem[][]): Work {
  const items = [...store, ...pool.flatMap((own, worker) => own.map((item) => ({ ...item, worker })))];
  return {
    workers: pool.length,
    totalMs: nowMs() - sinceMs,
    items: items.map((item) => ({ ...item, startMs: item.startMs - sinceMs, endMs: item.endMs - sinceMs })),
  };
}
