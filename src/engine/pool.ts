import { type Remote, wrap } from 'comlink';
import { shareOut } from '../analysis/sharing';
import type { Trace } from '../model/trace';
import { type AnalysisName, sharingOf, usesWaitTable } from './analyses';
import { unlessAborted } from './jobs';
import { failOnLostMessage } from './mishaps';
import type { PoolWorker } from './poolWorker';

/** A second item waits at each worker, so that none idles while the store handles its answer. */
const ITEMS_PER_WORKER = 2;

function connect(port: MessagePort): Remote<PoolWorker> {
  failOnLostMessage(port);
  return wrap<PoolWorker>(port);
}

/** The store's side of one trace's workers. */
export class Pool {
  private readonly workers: Remote<PoolWorker>[];
  private readonly analysesRunning: number[];
  /** By worker: the recorded trace or the aligned one, whichever it was last given. */
  private readonly adopted: (Trace | undefined)[] = [];
  /** By worker. It aborts when the worker is found dead. */
  private readonly lives: AbortController[];

  constructor(private readonly ports: MessagePort[]) {
    this.workers = ports.map(connect);
    this.lives = ports.map(() => new AbortController());
    this.analysesRunning = ports.map(() => 0);
  }

  get size(): number {
    return this.workers.length;
  }

  /** Messages arrive in order, so what follows need not wait for this. */
  tellAll<Answer>(tell: (worker: Remote<PoolWorker>) => Promise<Answer>): Promise<Answer[]> {
    return Promise.all(this.workers.map(tell));
  }

  /** Hands out items as workers come free, and passes the results to `take` in the items' order. */
  async each<Item, Result>(
    items: AsyncIterable<Item> | Iterable<Item>,
    work: (worker: Remote<PoolWorker>, item: Item) => Promise<Result>,
    take: (result: Result) => void,
    signal: AbortSignal,
  ): Promise<void> {
    const iterator = Symbol.asyncIterator in items ? items[Symbol.asyncIterator]() : items[Symbol.iterator]();
    const early = new Map<number, Result>();
    let handedOut = 0;
    let taken = 0;
    let failed = false;
    const serve = async (worker: Remote<PoolWorker>) => {
      while (!failed && !signal.aborted) {
        const index = handedOut++;
        const next = await iterator.next();
        if (next.done) return;
        early.set(index, await work(worker, next.value));
        for (; early.has(taken); early.delete(taken++)) take(early.get(taken) as Result);
      }
    };
    try {
      const turns = Array.from({ length: ITEMS_PER_WORKER }, () => this.workers).flat();
      await unlessAborted(Promise.all(turns.map(serve)), signal);
    } finally {
      failed = true;
    }
  }

  /**
   * Runs an analysis on the least busy worker, or shares it out among up to `cutFor` of them. The trace's columns must
   * be shared, or they would be copied.
   */
  async analyse(
    trace: Trace,
    job: number,
    name: AnalysisName,
    request: unknown,
    signal: AbortSignal,
    cutFor = this.size,
  ): Promise<unknown> {
    const sharing = await sharingOf(name);
    const lanes = sharing?.lanes(trace, request);
    const shares = lanes ? shareOut(trace, lanes, cutFor, { withEvents: sharing?.withEvents }) : [];
    signal.throwIfAborted();
    signal.addEventListener('abort', () => void this.tellAll((worker) => worker.cancel(job)));
    if (sharing && shares.length > 1) {
      const mapped = shares.map((share) =>
        this.on(this.freest(), (worker) => worker.analyseShare(job, name, request, share)),
      );
      return sharing.merge(trace, request, await unlessAborted(Promise.all(mapped), signal));
    }
    const chosen = usesWaitTable(name, request) ? this.size - 1 : this.freest();
    const answer = this.on(chosen, (worker, index) => {
      if (this.adopted[index] !== trace) void worker.adopt(trace);
      this.adopted[index] = trace;
      return worker.analyse(job, name, request);
    });
    return unlessAborted(answer, signal);
  }

  /** Puts a new worker in the place of a dead one, whose analyses fail with `reason`. */
  replace(index: number, port: MessagePort, reason: Error): void {
    this.lives[index].abort(reason);
    this.ports[index].close();
    this.lives[index] = new AbortController();
    this.ports[index] = port;
    this.workers[index] = connect(port);
    this.adopted[index] = undefined;
  }

  close(): void {
    for (const port of this.ports) port.close();
  }

  private freest(): number {
    return this.analysesRunning.indexOf(Math.min(...this.analysesRunning));
  }

  private async on(
    index: number,
    work: (worker: Remote<PoolWorker>, index: number) => Promise<unknown>,
  ): Promise<unknown> {
    const worker = this.workers[index];
    this.analysesRunning[index]++;
    try {
      return await unlessAborted(work(worker, index), AbortSignal.any([this.lives[index].signal]));
    } finally {
      this.analysesRunning[index]--;
    }
  }
}
