/** Everything that can be asked of an open trace. A new analysis is one line here. */

import { findings } from '../analysis/findings/findings';
import { messageDetails, spanDetails } from '../analysis/inspect/details';
import { eventsAt, nearestEdge, spanAt } from '../analysis/inspect/pointing';
import { neighbourSpan, type SpanRef, siteOfCall } from '../analysis/inspect/spanRef';
import { fold } from '../analysis/iterations/fold';
import { iterationMap } from '../analysis/iterations/iterationMap';
import { unusualIterations } from '../analysis/iterations/unusual';
import type { TimelineIndex, ViewportRequest } from '../analysis/lod/viewport';
import { findStructure } from '../analysis/loops/findStructure';
import { matrix } from '../analysis/matrix/matrix';
import { phases } from '../analysis/phases/phases';
import { laneTable } from '../analysis/profile/laneTable';
import { occurrences } from '../analysis/profile/occurrences';
import { profile } from '../analysis/profile/profile';
import { shares } from '../analysis/shares/shares';
import { summary } from '../analysis/summary/summary';
import type { Task } from '../model/task';
import type { Trace } from '../model/trace';
import { heldMemory } from './heldMemory';

/** Work that grows with the trace. It reports progress, can be cancelled, and runs in the pool where it can. */
export const ANALYSES = {
  summary,
  shares,
  profile,
  laneTable,
  occurrences,
  matrix,
  phases,
  structure: findStructure,
  iterationMap,
  fold,
  unusualIterations,
  findings,
};

export type AnalysisName = keyof typeof ANALYSES;
export type AnalysisRequest<Name extends AnalysisName> = Parameters<(typeof ANALYSES)[Name]>[1];
export type AnalysisResult<Name extends AnalysisName> =
  ReturnType<(typeof ANALYSES)[Name]> extends Task<infer Result> ? Result : never;

export function startAnalysis(trace: Trace, name: AnalysisName, request: unknown): Task<unknown> {
  return ANALYSES[name](trace, request as never);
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
  spanAt: onTrace(spanAt),
  eventsAt: onTrace(eventsAt),
  nearestEdge: onTrace(nearestEdge),
  neighbourSpan: onTrace(neighbourSpan),
  siteOfCall: onTrace(siteOfCall),
  heldMemory: (index: TimelineIndex, _: null) => heldMemory(index),
};

export type QueryName = keyof typeof QUERIES;
export type QueryRequest<Name extends QueryName> = Parameters<(typeof QUERIES)[Name]>[1];
export type QueryResult<Name extends QueryName> = ReturnType<(typeof QUERIES)[Name]>;
