import { proxy, type Remote, transfer, wrap } from 'comlink';
import { unlessAborted } from './jobs';
import type { Input, LoadOptions } from './load';
import { crashError, inPlainWords } from './mishaps';
import type { Handle, OpenTrace, Store } from './store';
import type { Host, StartedWorker } from './workers';

interface Session {
  inputs: Input[];
  options: LoadOptions;
  aligned?: Promise<OpenTrace>;
  pool: StartedWorker[];
  /** Aborts, with the reason, when the trace is closed or lost. */
  alive: AbortController;
  /** How many more of its workers may be replaced. None while it opens, since each then holds a part of the trace. */
  spareWorkers: number;
}

const MOST_DEFAULT_WORKERS = 32;
const SPARE_WORKERS = 8;

const notOpen = (): Error => new Error('That trace is no longer open.');

type Hook = (handle: Handle, reason: Error) => void;

/**
 * The store, and a pool for each open trace. It starts their workers and ends them too: an idle worker would keep the
 * shared memory of a closed trace alive.
 */
export class Sessions {
  private store?: { worker: StartedWorker; remote: Remote<Store> };
  private readonly sessions = new Map<Handle, Session>();
  private lastNumber = 0;

  /** `onLoss` follows `onClose` for each handle that a dead worker took with it. */
  constructor(
    private readonly host: Host,
    private readonly hooks: { onClose: Hook; onLoss: Hook },
  ) {}

  /** For a handle or a job. */
  newNumber(): number {
    return ++this.lastNumber;
  }

  of(handle: Handle): Session {
    const session = this.sessions.get(handle);
    if (!session) throw notOpen();
    return session;
  }

  /** One more handle, which shares the workers of `handle` and is closed with it. */
  derive(handle: Handle): Handle {
    const derived = this.newNumber();
    this.sessions.set(derived, this.of(handle));
    return derived;
  }

  cancel(job: number): void {
    void this.store?.remote.cancel(job);
  }

  /** Calls that are still waiting fail with `reason`. */
  close(handle: Handle, reason = notOpen()): void {
    const session = this.sessions.get(handle);
    if (!session) return;
    session.alive.abort(reason);
    for (const worker of session.pool) worker.end();
    for (const [each, its] of this.sessions) {
      if (its !== session) continue;
      this.sessions.delete(each);
      this.hooks.onClose(each, reason);
      void this.store?.remote.close(each);
    }
    if (this.sessions.size === 0) this.endStore();
  }

  /** Starts a pool, and lets `fill` make a trace with it. */
  async start<Result, Step>(
    session: Pick<Session, 'inputs' | 'options'>,
    { workers, signal, onProgress }: { workers?: number; signal?: AbortSignal; onProgress?(progress: Step): void },
    fill: (handle: Handle, ports: MessagePort[], shared: boolean, report: (progress: Step) => void) => Promise<Result>,
  ): Promise<Result> {
    const handle = this.newNumber();
    const alive = new AbortController();
    const size = workers ?? Math.min(this.host.cores, MOST_DEFAULT_WORKERS);
    const pool = Array.from({ length: size }, (_, index) => this.startPoolWorker(handle, index));
    const own = { ...session, pool, alive, spareWorkers: 0 };
    this.sessions.set(handle, own);
    const ports = pool.map(({ port }) => port);
    const shared = this.host.canShareMemory;
    // Progress travels on a port of its own, so it can arrive after the result.
    let isOpening = true;
    const report = proxy((progress: Step) => void (isOpening && !alive.signal.aborted && onProgress?.(progress)));
    try {
      const opening = unlessAborted(fill(handle, ports, shared, report), alive.signal);
      const opened = await (signal ? unlessAborted(opening, signal) : opening);
      isOpening = false;
      own.spareWorkers = SPARE_WORKERS;
      if (!shared) for (const worker of pool.splice(0)) worker.end();
      return opened;
    } catch (error) {
      this.close(handle);
      throw inPlainWords(error);
    }
  }

  /** The store holds an open trace, so a worker that dies fails only the analyses that it was running. */
  private startPoolWorker(handle: Handle, index: number): StartedWorker {
    return this.host.start('pool', (cause) => {
      const session = this.sessions.get(handle);
      if (!session) return;
      if (session.spareWorkers-- === 0) return this.lose(session, crashError(cause));
      session.pool[index].end();
      session.pool[index] = this.startPoolWorker(handle, index);
      const { port } = session.pool[index];
      void this.store?.remote.replaceWorker(handle, index, transfer(port, [port]), cause);
    });
  }

  private lose(session: Session, reason: Error): void {
    const handles = [...this.sessions].flatMap(([handle, its]) => (its === session ? [handle] : []));
    for (const handle of handles) this.close(handle, reason);
    for (const handle of handles) this.hooks.onLoss(handle, reason);
  }

  async ask<T>(handle: Handle, call: (store: Remote<Store>) => Promise<T>): Promise<T> {
    const session = this.of(handle);
    // A signal of its own, since Node warns of a leak once more than ten calls listen to one.
    return unlessAborted(call(this.remote()), AbortSignal.any([session.alive.signal])).catch((error) => {
      throw inPlainWords(error);
    });
  }

  remote(): Remote<Store> {
    if (!this.store) {
      const worker = this.host.start('store', (cause) => {
        for (const session of new Set(this.sessions.values())) this.lose(session, crashError(cause));
        this.endStore();
      });
      this.store = { worker, remote: wrap<Store>(worker.port) };
    }
    return this.store.remote;
  }

  private endStore(): void {
    this.store?.worker.end();
    this.store = undefined;
  }
}
