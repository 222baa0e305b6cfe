/** Everything that can be asked of an open trace. A new analysis is one line here. */

import { messageDetails, spanDetails } from '../analysis/inspect/details';
import { eventsAt, nearestEdge, spanAt } from '../analysis/inspect/pointing';
import { neighbourSpan, type SpanRef, siteOfCall } from '../analysis/inspect/spanRef';
import type { TimelineIndex, ViewportRequest } from '../analysis/lod/viewport';
import { stepMatch } from '../analysis/search/stepMatch';
import type { Sharing } from '../analysis/sharing';
import { type Named, named } from '../model/naming';
import type { Task } from '../model/task';
import type { Trace } from '../model/trace';
import { heldMemory } from './heldMemory';
import { runInSlices } from './jobs';
import { type NamedAnalysis, takesNaming } from './namedAnalyses';

/**
 * Work that grows with the trace. It reports progress, can be cancelled, and runs in the pool where it can. Each is
 * loaded on first use, since every thread would otherwise pay for all of them as it starts.
 */
const ANALYSES = {
  summary: async () => (await import('../analysis/summary/summary')).summary,
  fingerprint: async () => (await import('../analysis/fingerprint/fingerprint')).fingerprint,
  shares: async () => (await import('../analysis/shares/shares')).shares,
  overview: async () => (await import('../analysis/shares/overview')).overview,
  eventDensity: async () => (await import('../analysis/events/eventDensity')).eventDensity,
  profile: async () => (await import('../analysis/profile/profile')).profile,
  callTree: async () => (await import('../analysis/callTree/callTree')).callTree,
  laneTable: async () => (await import('../analysis/profile/laneTable')).laneTable,
  occurrences: async () => (await import('../analysis/profile/occurrences')).occurrences,
  search: async () => (await import('../analysis/search/search')).search,
  resolveRules: async () => (await import('../analysis/search/resolveRules')).resolveRules,
  valueKeys: async () => (await import('../analysis/arguments/spanValues')).valueKeys,
  communicators: async () => (await import('../analysis/traffic/traffic')).communicatorChoices,
  matrix: async () => (await import('../analysis/matrix/matrix')).matrix,
  phases: async () => (await import('../analysis/phases/phases')).phases,
  structure: async () => (await import('../analysis/digest/runStructure')).runStructure,
  iterationMap: async () => (await import('../analysis/iterations/iterationMap')).iterationMap,
  fold: async () => (await import('../analysis/iterations/fold')).fold,
  unusualIterations: async () => (await import('../analysis/iterations/unusual')).unusualIterations,
  eventCounts: async () => (await import('../analysis/events/eventCounts')).eventCounts,
  sampleCounts: async () => (await import('../analysis/events/sampleCounts')).sampleCounts,
  findEvents: async () => (await import('../analysis/events/findEvents')).findEvents,
  cpuUse: async () => (await import('../analysis/system/cpuUse')).cpuUse,
  ioUse: async () => (await import('../analysis/system/ioUse')).ioUse,
  threadStates: async () => (await import('../analysis/system/threadStates')).threadStates,
  latencies: async () => (await import('../analysis/system/latencies')).latencies,
  latencyPlot: async () => (await import('../analysis/system/latencyPlot')).latencyPlot,
  wakePath: async () => (await import('../analysis/wakePath/wakePath')).pathOf,
  longWaits: async () => (await import('../analysis/wakePath/longWaits')).longWaits,
  clocks: async () => (await import('../analysis/clocks/clocks')).clocks,
  cell: async () => (await import('../analysis/cell/cell')).cell,
  gpuTime: async () => (await import('../analysis/gpu/gpuTime')).gpuTime,
  gpuCharges: async () => (await import('../analysis/gpu/charges')).gpuCharges,
  hostDelays: async () => (await import('../analysis/gpu/hostDelays')).hostDelays,
  traffic: async () => (await import('../analysis/traffic/traffic')).traffic,
  trafficDetail: async () => (await import('../analysis/traffic/trafficDetail')).trafficDetail,
  waits: async () => (await import('../analysis/waits/waits')).waits,
  waitMarks: async () => (await import('../analysis/waits/waitMarks')).waitMarks,
  criticalPath: async () => (await import('../analysis/waits/criticalPath')).criticalPath,
  efficiency: async () => (await import('../analysis/efficiency/efficiency')).efficiency,
  idealReplay: async () => (await import('../analysis/efficiency/idealReplay')).idealReplay,
  bursts: async () => (await import('../analysis/bursts/bursts')).bursts,
  burstCells: async () => (await import('../analysis/bursts/burstCells')).burstCells,
  measure: async () => (await import('../analysis/compare/measure')).measure,
  comparison: async () => (await import('../analysis/compare/compare')).comparison,
  treeChange: async () => (await import('../analysis/compare/treeChange')).treeChange,
  scaling: async () => (await import('../analysis/compare/scaling')).scaling,
  placement: async () => (await import('../analysis/placement/placement')).placement,
  lineCalls: async () => (await import('../analysis/sourceLines/lineCalls')).lineCalls,
  lineCells: async () => (await import('../analysis/sourceLines/lineCalls')).lineCells,
  link: async () => (await import('./makeLink')).makeLink,
  findings: async () => (await import('../analysis/digest/runFindings')).runFindings,
};

export type AnalysisName = keyof typeof ANALYSES;
type Analysis<Name extends AnalysisName> = Awaited<ReturnType<(typeof ANALYSES)[Name]>>;
type OwnRequest<Name extends AnalysisName> =
  Parameters<Analysis<Name>> extends [Trace] ? null : Parameters<Analysis<Name>>[1];
export type AnalysisRequest<Name extends AnalysisName> = Name extends NamedAnalysis
  ? OwnRequest<Name> & Named
  : OwnRequest<Name>;
export type AnalysisResult<Name extends AnalysisName> =
  ReturnType<Analysis<Name>> extends Task<infer Result> ? Result : never;

/** Those that the pool may share out among its workers. The result is the same. */
const SHARINGS: Partial<Record<AnalysisName, () => Promise<Sharing>>> = {
  callTree: async () => (await import('../analysis/callTree/callTree')).sharedCallTree,
  search: async () => (await import('../analysis/search/sharedSearch')).sharedSearch,
  cpuUse: async () => (await import('../analysis/system/cpuUse')).sharedCpuUse,
  latencies: async () => (await import('../analysis/system/latencies')).sharedLatencies,
};

export const sharingOf = async (name: AnalysisName): Promise<Sharing | undefined> => SHARINGS[name]?.();

const ON_WAIT_TABLE = new Set<AnalysisName>(['waits', 'waitMarks', 'criticalPath', 'findings', 'link']);

/** A worker keeps the table of waits, which can be a quarter of the trace's size, so these all go to the same one. */
export const usesWaitTable = (name: AnalysisName, request: unknown): boolean =>
  name === 'traffic' ? Boolean((request as AnalysisRequest<'traffic'>).withWaits) : ON_WAIT_TABLE.has(name);

export async function runAnalysis(
  trace: Trace,
  name: AnalysisName,
  request: unknown,
  signal: AbortSignal,
): Promise<unknown> {
  const analysis = await ANALYSES[name]();
  signal.throwIfAborted();
  const shown = takesNaming(name) ? named(trace, (request as Named).naming) : trace;
  return runInSlices<unknown>(analysis(shown, request as never), signal);
}

const onTrace =
  <Request, Result>(query: (trace: Trace, request: Request) => Result) =>
  (index: TimelineIndex, request: Request): Result =>
    query(index.trace, request);

/** Look-ups through the indexes, which the store answers at once. */
export const QUERIES = {
  viewport: (index: TimelineIndex, request: ViewportRequest) => index.viewport(request),
  spanDetails: (index: TimelineIndex, span: SpanRef) => spanDetails(index.trace, index.messages, span),
  messageDetails: onTrace(messageDetails),
  spanAt: onTrace((trace, pixel: Parameters<typeof spanAt>[1] & Named) => spanAt(named(trace, pixel.naming), pixel)),
  stepMatch: onTrace(stepMatch),
  eventsAt: onTrace(eventsAt),
  nearestEdge: onTrace(nearestEdge),
  neighbourSpan: onTrace(neighbourSpan),
  siteOfCall: onTrace(siteOfCall),
  heldMemory: (index: TimelineIndex, _: null) => heldMemory(index),
};

export type QueryName = keyof typeof QUERIES;
export type QueryRequest<Name extends QueryName> = Parameters<(typeof QUERIES)[Name]>[1];
export type QueryResult<Name extends QueryName> = ReturnType<(typeof QUERIES)[Name]>;
