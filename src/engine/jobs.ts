import type { Task } from '../model/task';

/** Short enough that a viewport asked for in the meantime is still answered within a frame. */
const SLICE_MS = 8;

/** Lets waiting messages in. A timer would do, but browsers hold nested timers back by 4 ms each. */
function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

export async function runInSlices<Result>(
  task: Task<Result>,
  signal: AbortSignal,
  onProgress?: (fraction: number) => void,
): Promise<Result> {
  for (let pauseAt = performance.now() + SLICE_MS; ; ) {
    const step = task.next();
    if (step.done) return step.value;
    if (performance.now() < pauseAt) continue;
    onProgress?.(step.value);
    await nextTurn();
    signal.throwIfAborted();
    pauseAt = performance.now() + SLICE_MS;
  }
}

/** Work in progress, by the number that its caller gave it, so that a later message can cancel it. */
export class Jobs {
  private readonly running = new Map<number, AbortController>();

  async run<Result>(job: number, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const controller = new AbortController();
    this.running.set(job, controller);
    try {
      return await work(controller.signal);
    } finally {
      this.running.delete(job);
    }
  }

  cancel(job: number): void {
    this.running.get(job)?.abort(new Error('Cancelled.'));
  }
}

/** Settles as `promise` does, or rejects once `signal` aborts: a worker that was ended never answers. */
export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
