import { proxy, type Remote, transfer, wrap } from 'comlink';
import type { PredictionSettings, SourceFile } from '../model/prediction';
import type { TimeRange } from '../model/scope';
import type { TableName } from '../model/tables/schema';
import type { Link } from '../writers/link/choices';
import type { AnalysisName, AnalysisRequest, AnalysisResult, QueryName, QueryRequest, QueryResult } from './analyses';
import { unlessAborted } from './jobs';
import type { Input, LoadOptions, Progress } from './load';
import type { LinkRequest } from './makeLink';
import { crashError, inPlainWords } from './mishaps';
import type { Counted, NoPrediction, PredictionProgress, SourceInput, SweepPoint } from './predict/results';
import type { SlicerWorker } from './predict/slicerWorker';
import type { SqlResult, TableRequest } from './sql/results';
import { type SqlOptions, SqlSession } from './sql/sqlSession';
import type { Handle, OpenTrace, Predicted, Store } from './store';
import type { Work } from './workLog';
import type { WriteRequest } from './writeTrace';

export type Role = 'store' | 'pool';

export interface StartedWorker {
  /** To the `Store` or `PoolWorker` that it runs. */
  port: MessagePort;
  end(): void;
}

/** What differs between the browser and Node. */
export interface Host {
  cores: number;
  canShareMemory: boolean;
  start(role: Role, onCrash: (cause: string) => void): StartedWorker;
  /** Starts a `SlicerWorker`. The one-file viewer has none. */
  startSlicer?(onCrash: (cause: string) => void): StartedWorker;
  /** Starts a `Database`. Only the served app has one. */
  startSql?(onCrash: (cause: string) => void): StartedWorker;
}

export interface OpenOptions extends LoadOptions {
  workers?: number;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

export interface SlicerOptions {
  /** Aborting ends the slicer's worker. */
  signal?: AbortSignal;
  onProgress?(progress: PredictionProgress): void;
}

type ChunkTaker = (fileName: string, bytes: Uint8Array) => void | Promise<void>;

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

/**
 * The one API of the page and the CLI. It starts every worker and ends them too: an idle worker would keep the shared
 * memory of a closed trace alive.
 */
export class Engine {
  private store?: { worker: StartedWorker; remote: Remote<Store> };
  private readonly sessions = new Map<Handle, Session>();
  private readonly databases = new Map<Handle, SqlSession>();
  private lastNumber = 0;
  /** Hears of each handle that a dead worker took with it. */
  onLoss?: (handle: Handle, reason: Error) => void;

  constructor(private readonly host: Host) {}

  /** Starts the store ahead of need. */
  warmUp(): void {
    this.remote();
  }

  /** If the files are a program's source, it fails with an error that `isSourceNotTrace`. */
  open(inputs: Input[], { workers, signal, onProgress, ...options }: OpenOptions = {}): Promise<OpenTrace> {
    return this.startSession({ inputs, options }, { workers, signal, onProgress }, (handle, ports, shared, report) =>
      this.remote().open(handle, transfer({ ...options, inputs, ports, shared }, ports), report),
    );
  }

  /** Another window of a streamed trace, under a handle of its own. It takes one pass over the input. */
  openWindow(
    { handle: windowOf }: OpenTrace,
    window: TimeRange,
    { workers, signal, onProgress }: Pick<OpenOptions, 'workers' | 'signal' | 'onProgress'> = {},
  ): Promise<OpenTrace> {
    const session = this.sessions.get(windowOf);
    if (!session) return Promise.reject(new Error('That trace is no longer open.'));
    const [inputs, options] = [session.inputs, { ...session.options, window }];
    return this.startSession({ inputs, options }, { workers, signal, onProgress }, (handle, ports, shared, report) =>
      this.remote().open(handle, transfer({ ...options, inputs: [], windowOf, ports, shared }, ports), report),
    );
  }

  get canPredict(): boolean {
    return this.host.startSlicer !== undefined;
  }

  /** The trace of the program among the inputs, or why there is none. It fails only if they cannot be read. */
  predict(
    inputs: SourceInput[],
    settings: PredictionSettings,
    { signal, onProgress, forTimeline }: SlicerOptions & Pick<LoadOptions, 'forTimeline'> = {},
  ): Promise<Predicted | NoPrediction> {
    return this.withSlicer(signal, async ({ port: slicerPort, end }, stopped) => {
      const follow = (progress: PredictionProgress) => {
        // Its memory is better spent on the trace.
        if (progress.stage === 'building') end();
        onProgress?.(progress);
      };
      const session = { inputs: [], options: { forTimeline } };
      const { handle, result } = await this.startSession(
        session,
        { signal: stopped, onProgress: follow },
        async (handle, ports, shared, report) => {
          const request = transfer({ slicerPort, inputs, settings, forTimeline, ports, shared }, [
            slicerPort,
            ...ports,
          ]);
          const result = await this.remote().predict(handle, request, report);
          return { handle, result };
        },
      );
      if ('refusal' in result) this.close(handle);
      return result;
    });
  }

  /** As `predict`, but it only counts the traffic, which takes less time and memory. */
  count(
    inputs: SourceInput[],
    settings: PredictionSettings,
    options: SlicerOptions = {},
  ): Promise<Counted | NoPrediction> {
    return this.askSlicer(inputs, options, async (slicer, report) => slicer.count(settings, report));
  }

  /** The traffic for each number of ranks, one after the other. `onPoint` hears of each as it is known. */
  sweep(
    inputs: SourceInput[],
    settings: Omit<PredictionSettings, 'ranks'>,
    rankCounts: number[],
    options: SlicerOptions & { onPoint?(point: SweepPoint): void } = {},
  ): Promise<SweepPoint[]> {
    return this.askSlicer(inputs, options, async (slicer, report) => {
      const points: SweepPoint[] = [];
      for (const ranks of rankCounts) {
        points.push(await slicer.summarize({ ...settings, ranks }, report));
        options.onPoint?.(points[points.length - 1]);
      }
      return points;
    });
  }

  /** The text files among the inputs, as the slicer would get them. They can be given to it in their place. */
  readSources(inputs: SourceInput[], signal?: AbortSignal): Promise<SourceFile[]> {
    return this.askSlicer(inputs, { signal }, (slicer) => slicer.files());
  }

  /** Reads an open trace's input again on that many workers, once they have started, only to time it. */
  async timeOpening(handle: Handle, workers: number, signal?: AbortSignal): Promise<Work> {
    const session = this.sessions.get(handle);
    if (!session) throw new Error('That trace is no longer open.');
    if (session.inputs.length === 0) throw new Error('A predicted trace has no files to read again.');
    const again = await this.open(session.inputs, { ...session.options, workers, afterStartUp: true, signal });
    this.close(again.handle);
    return again.work;
  }

  /**
   * The trace with its clocks aligned, under a handle of its own; or the trace itself, if no time would change. The two
   * share their workers and all columns but the times, and closing either closes both.
   */
  async align(trace: OpenTrace): Promise<OpenTrace> {
    const session = this.sessions.get(trace.handle);
    if (!session) throw new Error('That trace is no longer open.');
    const derive = async () => {
      const handle = ++this.lastNumber;
      this.sessions.set(handle, session);
      const info = await this.ask(handle, (store) =>
        store.align(trace.handle, handle, this.host.canShareMemory, session.options.forTimeline),
      );
      return info ? { ...trace, handle, info, recorded: trace } : trace;
    };
    session.aligned ??= derive();
    return session.aligned;
  }

  async analyse<Name extends AnalysisName>(
    handle: Handle,
    name: Name,
    request: AnalysisRequest<Name>,
    signal?: AbortSignal,
  ): Promise<AnalysisResult<Name>> {
    signal?.throwIfAborted();
    const job = ++this.lastNumber;
    const cancel = () => void this.store?.remote.cancel(job);
    signal?.addEventListener('abort', cancel);
    try {
      return (await this.ask(handle, (store) => store.analyse(job, handle, name, request))) as AnalysisResult<Name>;
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** The payload of a link that carries a window of the trace. `share/link.ts` makes an address of it. */
  link(handle: Handle, request: LinkRequest, signal?: AbortSignal): Promise<Link> {
    return this.analyse(handle, 'link', request, signal);
  }

  query<Name extends QueryName>(handle: Handle, name: Name, request: QueryRequest<Name>): Promise<QueryResult<Name>> {
    return this.ask(handle, (store) => store.query(handle, name, request)) as Promise<QueryResult<Name>>;
  }

  /** One of the trace's tables, in parts that are each a whole stream in Arrow's IPC format. */
  table(
    handle: Handle,
    name: TableName,
    choice: TableRequest,
    onPart: (bytes: Uint8Array) => void | Promise<void>,
    signal?: AbortSignal,
  ): Promise<void> {
    const start = (store: Remote<Store>, job: number) => store.startTable(job, handle, name, choice);
    return this.takeChunks(handle, start, (_, bytes) => onPart(bytes), signal);
  }

  get canRunSql(): boolean {
    return this.host.startSql !== undefined;
  }

  /** What a query creates is there for later ones, until one is aborted. */
  async sql(handle: Handle, query: string, options?: SqlOptions): Promise<SqlResult> {
    const { startSql } = this.host;
    if (!startSql) throw new Error('This copy of Strobe has no SQL.');
    if (!this.sessions.has(handle)) throw new Error('That trace is no longer open.');
    let database = this.databases.get(handle);
    if (!database || database.hasEnded) {
      database = new SqlSession((...args) => this.table(handle, ...args), startSql);
      this.databases.set(handle, database);
    }
    return database.run(query, options);
  }

  /**
   * Writes the trace, or a window of it, one file after the other. `onChunk` owns the bytes, and the next chunk is not
   * made until it has settled.
   */
  write(handle: Handle, request: WriteRequest, onChunk: ChunkTaker, signal?: AbortSignal): Promise<void> {
    return this.takeChunks(handle, (store, job) => store.startWriting(job, handle, request), onChunk, signal);
  }

  /** Calls that are still waiting fail with `reason`. */
  close(handle: Handle, reason = new Error('That trace is no longer open.')): void {
    const session = this.sessions.get(handle);
    if (!session) return;
    session.alive.abort(reason);
    for (const worker of session.pool) worker.end();
    for (const [each, its] of this.sessions) {
      if (its !== session) continue;
      this.sessions.delete(each);
      this.databases.get(each)?.end(reason);
      this.databases.delete(each);
      void this.store?.remote.close(each);
    }
    if (this.sessions.size === 0) this.endStore();
  }

  private async takeChunks(
    handle: Handle,
    start: (store: Remote<Store>, job: number) => Promise<void>,
    onChunk: ChunkTaker,
    signal: AbortSignal = new AbortController().signal,
  ): Promise<void> {
    signal.throwIfAborted();
    const job = ++this.lastNumber;
    try {
      await this.ask(handle, (store) => start(store, job));
      for (;;) {
        const next = this.ask(handle, (store) => store.nextChunk(job));
        const chunk = await unlessAborted(next, signal);
        if (!chunk) return;
        await onChunk(chunk.fileName, chunk.bytes);
      }
    } finally {
      void this.store?.remote.cancel(job);
    }
  }

  /** Starts a pool, and lets `fill` make a trace with it. */
  private async startSession<Result, Step>(
    session: Pick<Session, 'inputs' | 'options'>,
    { workers, signal, onProgress }: { workers?: number; signal?: AbortSignal; onProgress?(progress: Step): void },
    fill: (handle: Handle, ports: MessagePort[], shared: boolean, report: (progress: Step) => void) => Promise<Result>,
  ): Promise<Result> {
    const handle = ++this.lastNumber;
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
    for (const handle of handles) this.onLoss?.(handle, reason);
  }

  /** `stopped` aborts with `signal`, and if the worker dies. */
  private async withSlicer<Result>(
    signal: AbortSignal | undefined,
    use: (worker: StartedWorker, stopped: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    signal?.throwIfAborted();
    const crashed = new AbortController();
    const worker = this.host.startSlicer?.((cause) => crashed.abort(crashError(cause)));
    if (!worker) throw new Error('This file holds only the viewer. Predicting from source needs the whole app.');
    try {
      return await use(worker, AbortSignal.any([crashed.signal, ...(signal ? [signal] : [])]));
    } catch (error) {
      throw inPlainWords(error);
    } finally {
      worker.end();
    }
  }

  private askSlicer<Result>(
    inputs: SourceInput[],
    { signal, onProgress }: SlicerOptions,
    ask: (slicer: Remote<SlicerWorker>, report: (progress: PredictionProgress) => void) => Promise<Result>,
  ): Promise<Result> {
    return this.withSlicer(signal, ({ port }, stopped) => {
      const slicer = wrap<SlicerWorker>(port);
      let isAsking = true;
      const report = proxy((progress: PredictionProgress) => void (isAsking && onProgress?.(progress)));
      const answer = slicer.read(inputs).then(() => ask(slicer, report));
      return unlessAborted(answer, stopped).finally(() => {
        isAsking = false;
      });
    });
  }

  private async ask<T>(handle: Handle, call: (store: Remote<Store>) => Promise<T>): Promise<T> {
    const session = this.sessions.get(handle);
    if (!session) throw new Error('That trace is no longer open.');
    // A signal of its own, since Node warns of a leak once more than ten calls listen to one.
    return unlessAborted(call(this.remote()), AbortSignal.any([session.alive.signal])).catch((error) => {
      throw inPlainWords(error);
    });
  }

  private remote(): Remote<Store> {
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
