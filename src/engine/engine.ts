import { type Remote, transfer } from 'comlink';
import type { PredictionSettings, SourceFile } from '../model/prediction';
import type { TimeRange } from '../model/scope';
import type { TableName } from '../model/tables/schema';
import type { Link } from '../writers/link/choices';
import type { AnalysisName, AnalysisRequest, AnalysisResult, QueryName, QueryRequest, QueryResult } from './analyses';
import { unlessAborted } from './jobs';
import type { Input, LoadOptions, Progress } from './load';
import type { LinkRequest } from './makeLink';
import { askSlicer, type SlicerOptions, withSlicer } from './predict/askSlicer';
import type { Counted, NoPrediction, PredictionProgress, SourceInput, SweepPoint } from './predict/results';
import { Sessions } from './sessions';
import type { SqlResult, TableRequest } from './sql/results';
import { type SqlOptions, SqlSession } from './sql/sqlSession';
import type { Handle, OpenTrace, Predicted, Store } from './store';
import type { Host } from './workers';
import type { Work } from './workLog';
import type { WriteRequest } from './writeTrace';

export interface OpenOptions extends LoadOptions {
  workers?: number;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

type ChunkTaker = (fileName: string, bytes: Uint8Array) => void | Promise<void>;

/** The one API of the page and the CLI. */
export class Engine {
  private readonly sessions: Sessions;
  private readonly databases = new Map<Handle, SqlSession>();
  /** Hears of each handle that a dead worker took with it. */
  onLoss?: (handle: Handle, reason: Error) => void;

  constructor(private readonly host: Host) {
    this.sessions = new Sessions(host, {
      onClose: (handle, reason) => {
        this.databases.get(handle)?.end(reason);
        this.databases.delete(handle);
      },
      onLoss: (handle, reason) => this.onLoss?.(handle, reason),
    });
  }

  /** Starts the store ahead of need. */
  warmUp(): void {
    this.sessions.remote();
  }

  /** If the files are a program's source, it fails with an error that `isSourceNotTrace`. */
  open(inputs: Input[], { workers, signal, onProgress, ...options }: OpenOptions = {}): Promise<OpenTrace> {
    return this.sessions.start({ inputs, options }, { workers, signal, onProgress }, (handle, ports, shared, report) =>
      this.sessions.remote().open(handle, transfer({ ...options, inputs, ports, shared }, ports), report),
    );
  }

  /** Another window of a streamed trace, under a handle of its own. It takes one pass over the input. */
  async openWindow(
    { handle: windowOf }: OpenTrace,
    window: TimeRange,
    { workers, signal, onProgress }: Pick<OpenOptions, 'workers' | 'signal' | 'onProgress'> = {},
  ): Promise<OpenTrace> {
    const session = this.sessions.of(windowOf);
    const [inputs, options] = [session.inputs, { ...session.options, window }];
    return this.sessions.start({ inputs, options }, { workers, signal, onProgress }, (handle, ports, shared, report) =>
      this.sessions.remote().open(handle, transfer({ ...options, inputs: [], windowOf, ports, shared }, ports), report),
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
    return withSlicer(this.host, signal, async ({ port: slicerPort, end }, stopped) => {
      const follow = (progress: PredictionProgress) => {
        // Its memory is better spent on the trace.
        if (progress.stage === 'building') end();
        onProgress?.(progress);
      };
      const session = { inputs: [], options: { forTimeline } };
      const { handle, result } = await this.sessions.start(
        session,
        { signal: stopped, onProgress: follow },
        async (handle, ports, shared, report) => {
          const request = transfer({ slicerPort, inputs, settings, forTimeline, ports, shared }, [
            slicerPort,
            ...ports,
          ]);
          const result = await this.sessions.remote().predict(handle, request, report);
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
    return askSlicer(this.host, inputs, options, async (slicer, report) => slicer.count(settings, report));
  }

  /** The traffic for each number of ranks, one after the other. `onPoint` hears of each as it is known. */
  sweep(
    inputs: SourceInput[],
    settings: Omit<PredictionSettings, 'ranks'>,
    rankCounts: number[],
    options: SlicerOptions & { onPoint?(point: SweepPoint): void } = {},
  ): Promise<SweepPoint[]> {
    return askSlicer(this.host, inputs, options, async (slicer, report) => {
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
    return askSlicer(this.host, inputs, { signal }, (slicer) => slicer.files());
  }

  /** Reads an open trace's input again on that many workers, once they have started, only to time it. */
  async timeOpening(handle: Handle, workers: number, signal?: AbortSignal): Promise<Work> {
    const session = this.sessions.of(handle);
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
    const session = this.sessions.of(trace.handle);
    const derive = async () => {
      const handle = this.sessions.derive(trace.handle);
      const info = await this.sessions.ask(handle, (store) =>
        store.align(trace.handle, handle, this.host.canShareMemory, session.options.forTimeline),
      );
      return info ? { ...trace, handle, info, recorded: trace } : trace;
    };
    session.aligned ??= derive().catch((error) => {
      session.aligned = undefined;
      throw error;
    });
    return session.aligned;
  }

  async analyse<Name extends AnalysisName>(
    handle: Handle,
    name: Name,
    request: AnalysisRequest<Name>,
    signal?: AbortSignal,
  ): Promise<AnalysisResult<Name>> {
    signal?.throwIfAborted();
    const job = this.sessions.newNumber();
    const cancel = () => this.sessions.cancel(job);
    signal?.addEventListener('abort', cancel);
    try {
      return (await this.sessions.ask(handle, (store) =>
        store.analyse(job, handle, name, request),
      )) as AnalysisResult<Name>;
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** The payload of a link that carries a window of the trace. `share/link.ts` makes an address of it. */
  link(handle: Handle, request: LinkRequest, signal?: AbortSignal): Promise<Link> {
    return this.analyse(handle, 'link', request, signal);
  }

  query<Name extends QueryName>(handle: Handle, name: Name, request: QueryRequest<Name>): Promise<QueryResult<Name>> {
    return this.sessions.ask(handle, (store) => store.query(handle, name, request)) as Promise<QueryResult<Name>>;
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
    this.sessions.of(handle);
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
  close(handle: Handle, reason?: Error): void {
    this.sessions.close(handle, reason);
  }

  private async takeChunks(
    handle: Handle,
    start: (store: Remote<Store>, job: number) => Promise<void>,
    onChunk: ChunkTaker,
    signal: AbortSignal = new AbortController().signal,
  ): Promise<void> {
    signal.throwIfAborted();
    const job = this.sessions.newNumber();
    try {
      await this.sessions.ask(handle, (store) => start(store, job));
      for (;;) {
        const next = this.sessions.ask(handle, (store) => store.nextChunk(job));
        const chunk = await unlessAborted(next, signal);
        if (!chunk) return;
        await onChunk(chunk.fileName, chunk.bytes);
      }
    } finally {
      this.sessions.cancel(job);
    }
  }
}
