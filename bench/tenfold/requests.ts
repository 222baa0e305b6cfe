/** What each analysis is asked, as the page would ask it of a whole trace. */
import { traceInfo } from '../../src/analysis/summary/traceInfo';
import { type AnalysisName, type AnalysisRequest, type AnalysisResult, runAnalysis } from '../../src/engine/analyses';
import { callTracks, canWait, levelFor, type Structure, stretchOf } from '../../src/engine/api';
import { hasGpuWork } from '../../src/model/gpu';
import { hasRole } from '../../src/model/system';
import type { Trace } from '../../src/model/trace';
import { TRAFFIC_KINDS } from '../../src/model/traffic';

const PIXELS = 1500;
const STRIPS = 400;
const NEVER = new AbortController().signal;

/** On a copy of the trace, since analyses keep what they share with it. */
export const analyse = <Name extends AnalysisName>(trace: Trace, name: Name, request: AnalysisRequest<Name>) =>
  runAnalysis({ ...trace, batches: [...trace.batches] }, name, request, NEVER) as Promise<AnalysisResult<Name>>;

type Lacking = false | undefined;

/** An analysis that the trace cannot feed has no request. */
export type Requests = {
  [Name in AnalysisName]: () => AnalysisRequest<Name> | Lacking | Promise<AnalysisRequest<Name> | Lacking>;
};

function once<T>(work: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => (result ??= work());
}

export function requestsFor(trace: Trace): Requests {
  const info = traceInfo(trace);
  const { durationNs, rankCount, lanes, counts } = info;
  const scope = {};
  const [hasSpans, hasRanks, hasEvents] = [counts.spans > 0, rankCount > 0, counts.events > 0];
  const [waits, gpus, threads] = [canWait(info), hasGpuWork(info), hasRole(info, 'threadState')];
  const traffic = { scope, kinds: TRAFFIC_KINDS };
  const [track] = callTracks(info);

  const together = Math.ceil(lanes.length / STRIPS);
  const all = [...lanes.keys()];
  const strips = all.flatMap((lane) => (lane % together === 0 ? [all.slice(lane, lane + together)] : []));
  const level = levelFor(durationNs / PIXELS, durationNs);
  const grid = { strips, startNs: 0, cellNs: durationNs / PIXELS, cells: PIXELS };
  const frame = trace.sites.flat().find(({ file, line }) => file && line);
  const at = frame && { file: frame.file as string, line: 1, lastLine: 1000 };

  const structure = once((): Promise<Structure> => analyse(trace, 'structure', { scope }));
  const mainLoop = async () => (await structure()).loops.toSorted((a, b) => b.iterations - a.iterations).at(0);
  const iterations = async () => {
    const loop = hasSpans && (await mainLoop());
    return loop && { boundariesNs: loop.boundariesNs };
  };
  const perIteration = async () => ({ scope, ...(await iterations()) });
  const stretch = async () =>
    stretchOf(info, await structure(), (await mainLoop()) ? { kind: 'loop', loop: 0 } : { kind: 'trace' });
  const measured = once(async () => analyse(trace, 'measure', { stretch: await stretch() }));

  return {
    summary: () => ({ scope }),
    fingerprint: () => null,
    shares: () => hasSpans && { scope },
    overview: () => hasSpans && {},
    eventDensity: () => info.counts.events > 0 && { binCount: 256 },
    profile: () => hasSpans && { scope, by: 'site' },
    callTree: () => track !== undefined && { scope, track },
    laneTable: () => hasSpans && { scope },
    async occurrences() {
      if (!hasSpans) return false;
      const rows = await analyse(trace, 'profile', { scope, by: 'name' });
      const { name, minNs, maxNs } = rows.reduce((a, b) => (b.count > a.count ? b : a));
      return { scope, name, minNs, maxNs };
    },
    search: () => hasSpans && { query: 'wait' },
    resolveRules: () => hasSpans && { rules: [{ action: 'hide', pattern: 'a' }] },
    valueKeys: () => hasSpans && null,
    communicators: () => hasRanks && null,
    matrix: () => hasRanks && { scope },
    phases: () => hasSpans && { scope, signal: 'duration' },
    structure: () => hasSpans && { scope },
    iterationMap: () => iterations().then((asked) => asked && { ...asked, measure: 'compute' }),
    fold: iterations,
    unusualIterations: iterations,
    eventCounts: () => hasEvents && { scope },
    sampleCounts: () => hasRole(info, 'sampled') && { scope },
    findEvents: () => hasEvents && { scope, filter: 'e', from: Math.floor(counts.events / 4), count: 100 },
    cpuUse: () => hasRole(info, 'occupant') && { scope, columns: PIXELS },
    ioUse: () => hasRole(info, 'syscall') && { scope, columns: PIXELS },
    threadStates: () => threads && { scope },
    latencies: () => hasRole(info, 'syscall') && { scope, of: 'syscalls' },
    latencyPlot: () => hasRole(info, 'syscall') && { scope, of: 'syscalls', floorNs: 100, maxNs: 1e9 },
    async wakePath() {
      const waiter = threads && (await analyse(trace, 'longWaits', scope)).at(0);
      return waiter && { lane: waiter.lane, ...waiter.life };
    },
    longWaits: () => threads && scope,
    clocks: () => counts.messages > 0 && { repair: true },
    cell: () => info.cell && { scope },
    gpuTime: () => gpus && perIteration(),
    gpuCharges: () => gpus && { scope, level: 'outermost' },
    hostDelays: () => gpus && { scope },
    traffic: () => hasRanks && { ...traffic, withWaits: waits, columns: PIXELS },
    trafficDetail: () => hasRanks && { ...traffic, source: 0, target: 1, order: 'bytes' },
    waits: () => waits && { scope },
    waitMarks: () => waits && { ...grid, path: true },
    criticalPath: () => waits && { scope },
    efficiency: () => waits && perIteration(),
    idealReplay: () => waits && perIteration(),
    bursts: () => waits && { scope, measure: 'duration', weight: 'time' },
    burstCells: () => waits && { strips, level, firstCell: 0, cellCount: PIXELS, measure: 'duration' },
    measure: async () => ({ stretch: await stretch() }),
    comparison: async () => ({ before: await measured(), after: await measured() }),
    async treeChange() {
      if (track === undefined) return false;
      const side = { tree: await analyse(trace, 'callTree', { scope, track }), shares: 1, durationNs };
      return { sides: [side, side] };
    },
    scaling: async () => waits && { runs: [await measured(), await measured()] },
    placement: () =>
      (waits || info.totals) && { traffic, topology: `${Math.ceil(rankCount / 16)}x2x8`, method: 'multilevel' },
    lineCalls: () => at && { at, scope },
    lineCells: () => at && { at, ...grid },
    async link() {
      const { startNs, endNs } = (hasSpans && (await mainLoop())?.representative) || { startNs: 0, endNs: durationNs };
      return { range: { startNs, endNs }, view: '' };
    },
    findings: async () => ({ scope, structure: await structure() }),
  };
}
