import { Tiler, type Tiles } from '../analysis/lod/tiles';
import { TimelineIndex } from '../analysis/lod/viewport';
import { type TraceInfo, traceInfo } from '../analysis/summary/traceInfo';
import type { ReadExtent } from '../io/source';
import { laneActivity, traceCategories } from '../model/activity';
import { Arena } from '../model/columns';
import type { TableName } from '../model/tables/schema';
import type { Task } from '../model/task';
import type { Trace } from '../model/trace';
import { type FileChunk, untilChunk, type Writing } from '../writers/writing';
import { type AnalysisName, QUERIES, type QueryName, runAnalysis } from './analyses';
import { Jobs, runInSlices } from './jobs';
import { type Input, type Loaded, type LoadOptions, load, type Progress } from './load';
import { crashError } from './mishaps';
import { Pool } from './pool';
import { loadPredicted, type SlicerRequest } from './predict/loadPredicted';
import type { Counted, NoPrediction, PredictionProgress } from './predict/results';
import { MOST_TABLE_ROWS, type TableRequest, tooManyRows } from './sql/results';
import type { Stream, Streamed } from './stream/results';
import { moving } from './transfer';
import type { Work } from './workLog';
import type { WriteRequest } from './writeTrace';

/** Names an open trace. */
export type Handle = number;

export interface OpenTrace {
  handle: Handle;
  info: TraceInfo;
  /** The path of this run, and those of all that the input holds. */
  run: string;
  runs: string[];
  work: Work;
  /** If its clocks were aligned: the trace as it was read. */
  recorded?: OpenTrace;
  /** If it is a window of a trace that was past the memory budget: what is known of the whole. */
  streamed?: Streamed;
}

export interface OpenRequest extends LoadOptions {
  inputs: Input[];
  /** In place of inputs: a streamed trace, of which another `window` is to be opened. */
  windowOf?: Handle;
  /** To the workers of this trace's pool. */
  ports: MessagePort[];
  /** Whether workers can share memory. If so, the pool stays to run analyses. */
  shared: boolean;
}

/** `prediction` is also in the trace's `info`. */
export interface Predicted extends Counted {
  trace: OpenTrace;
}

export type PredictRequest = SlicerRequest & Pick<OpenRequest, 'ports' | 'shared' | 'forTimeline'>;

interface Held {
  trace: Trace;
  index(): TimelineIndex;
  pool?: Pool;
  /** Of a streamed trace: what it takes to open another window. */
  source?: Pick<Loaded, 'run' | 'runs'> & { stream: Stream; title: string };
}

const PROGRESS_EVERY_MS = 50;
/** About a pixel of the bar. Each report costs the page a frame, on cores that the load needs. */
const PROGRESS_STEP = 0.005;

function* activityTiles(trace: Trace): Task<Tiles[]> {
  const [tiler, arena] = [new Tiler(traceCategories(trace), trace.durationNs), new Arena(false)];
  const tiles: Tiles[] = [];
  for (const lane of trace.lanes.keys()) {
    tiles.push(tiler.build(laneActivity(trace, lane), arena));
    yield lane / trace.lanes.length;
  }
  return tiles;
}

/** Owns the columns and indexes of every open trace. It is the one object that the page and the CLI talk to. */
export class Store {
  private readonly held = new Map<Handle, Held>();
  /** By job. */
  private readonly writings = new Map<number, Writing>();
  private readonly jobs = new Jobs();

  constructor(private readonly readExtent: ReadExtent) {}

  /** The handle is also the number of the job. */
  open(handle: Handle, request: OpenRequest, report: (progress: Progress) => void): Promise<OpenTrace> {
    const { inputs, windowOf, ports, shared, ...options } = request;
    let nextReportAt = 0;
    let last: Progress | undefined;
    const onProgress = (progress: Progress) => {
      const isAlike = last?.stage === progress.stage && Math.abs(progress.fraction - last.fraction) < PROGRESS_STEP;
      if (isAlike || performance.now() < nextReportAt) return;
      last = progress;
      nextReportAt = performance.now() + PROGRESS_EVERY_MS;
      report(progress);
    };
    return this.jobs.run(handle, async (signal) => {
      const pool = new Pool(ports);
      try {
        const context = { pool, shared, readExtent: this.readExtent, signal, onProgress };
        const source = windowOf === undefined ? undefined : this.find(windowOf).source;
        const loaded = source
          ? await (await import('./stream/streamTrace')).loadWindow(source, options, context)
          : await load(inputs, options, context);
        const read = loaded.trace;
        const trace = read.excerpt ? (await import('../analysis/digest/checkDigest')).withCheckedDigest(read) : read;
        signal.throwIfAborted();
        return this.hold(handle, { ...loaded, trace }, shared ? pool : undefined);
      } finally {
        if (!this.held.get(handle)?.pool) pool.close();
      }
    });
  }

  /** The handle is also the number of the job. */
  predict(
    handle: Handle,
    { ports, shared, forTimeline, ...request }: PredictRequest,
    report: (progress: PredictionProgress) => void,
  ): Promise<Predicted | NoPrediction> {
    return this.jobs.run(handle, async (signal) => {
      const pool = new Pool(ports);
      try {
        const loaded = await loadPredicted(request, { pool, shared, forTimeline, signal }, report);
        signal.throwIfAborted();
        if ('refusal' in loaded) return loaded;
        const { prediction, traffic } = loaded;
        return { trace: this.hold(handle, loaded, shared ? pool : undefined), prediction, traffic };
      } finally {
        request.slicerPort.close();
        if (!this.held.get(handle)?.pool) pool.close();
      }
    });
  }

  /** Holds the aligned trace as `aligned`, which is also the number of the job. Gives nothing if no time would change. */
  align(handle: Handle, aligned: Handle, shared: boolean, forTimeline?: boolean): Promise<TraceInfo | undefined> {
    const { trace: recorded, pool } = this.find(handle);
    return this.jobs.run(aligned, async (signal) => {
      // Its range and its digest are in the times that it was made with.
      if (recorded.excerpt) return undefined;
      const { align } = await import('../analysis/clocks/align');
      const trace = await runInSlices(align(recorded, new Arena(shared)), signal);
      if (trace === recorded) return undefined;
      const tiles = forTimeline ? await runInSlices(activityTiles(trace), signal) : [];
      signal.throwIfAborted();
      let index: TimelineIndex | undefined;
      this.held.set(aligned, { trace, index: () => (index ??= new TimelineIndex(trace, tiles)), pool });
      return traceInfo(trace);
    });
  }

  analyse(job: number, handle: Handle, name: AnalysisName, request: unknown): Promise<unknown> {
    const { trace, pool } = this.find(handle);
    return this.jobs.run(job, (signal) =>
      pool ? pool.analyse(trace, job, name, request, signal) : runAnalysis(trace, name, request, signal),
    );
  }

  query(handle: Handle, name: QueryName, request: unknown): unknown {
    const result = QUERIES[name](this.find(handle).index(), request as never);
    return name === 'viewport' ? moving(result) : result;
  }

  async startTable(job: number, handle: Handle, name: TableName, choice: TableRequest): Promise<void> {
    const { trace } = this.find(handle);
    const { arrowStreams } = await import('../model/arrow');
    const { countSpanRows } = await import('../model/tables/spanRows');
    if (choice.isForSql && name === 'spans' && countSpanRows(trace, choice) > MOST_TABLE_ROWS) throw tooManyRows(name);
    function* parts(): Writing {
      for (const bytes of arrowStreams(trace, name, choice)) yield { fileName: name, bytes };
    }
    this.writings.set(job, parts());
  }

  async startWriting(job: number, handle: Handle, request: WriteRequest): Promise<void> {
    const { writeTrace } = await import('./writeTrace');
    this.writings.set(job, writeTrace(this.find(handle).trace, request));
  }

  /** `undefined` after the last. The job lasts until it is cancelled. */
  nextChunk(job: number): Promise<FileChunk | undefined> {
    const writing = this.writings.get(job);
    return this.jobs.run(job, async (signal) => {
      const chunk = writing && (await runInSlices(untilChunk(writing), signal));
      return chunk && moving(chunk);
    });
  }

  replaceWorker(handle: Handle, index: number, port: MessagePort, cause: string): void {
    this.held.get(handle)?.pool?.replace(index, port, crashError(cause));
  }

  cancel(job: number): void {
    this.writings.delete(job);
    this.jobs.cancel(job);
  }

  close(handle: Handle): void {
    this.jobs.cancel(handle);
    this.held.get(handle)?.pool?.close();
    this.held.delete(handle);
  }

  private hold(handle: Handle, loaded: Loaded, pool?: Pool): OpenTrace {
    const { trace, tiles, namesInUse, run, runs, work, stream, streamed } = loaded;
    const source = stream && { stream, run, runs, title: trace.title };
    let index: TimelineIndex | undefined;
    this.held.set(handle, { trace, index: () => (index ??= new TimelineIndex(trace, tiles)), pool, source });
    const opened = { handle, info: traceInfo(trace, namesInUse), run, runs, work };
    return streamed ? { ...opened, info: { ...opened.info, isStreamed: true }, streamed } : opened;
  }

  private find(handle: Handle): Held {
    const held = this.held.get(handle);
    if (!held) throw new Error('That trace is no longer open.');
    return held;
  }
}
