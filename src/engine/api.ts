/** All that the page and the CLI may know of the engine and of the layers below it. */

export * from '../analysis/bursts/results';
export * from '../analysis/callTree/results';
export * from '../analysis/cell/results';
export * from '../analysis/clocks/results';
export * from '../analysis/compare/results';
export * from '../analysis/compare/stretch';
export * from '../analysis/compare/tables';
export type { Seen } from '../analysis/digest/makeDigest';
export * from '../analysis/efficiency/results';
export * from '../analysis/events/results';
export type { Finding, FindingView } from '../analysis/findings/finding';
export * from '../analysis/gpu/results';
export type { MessageDetails, MessageRef, SpanDetails } from '../analysis/inspect/details';
export type { EventDetails, Hit } from '../analysis/inspect/pointing';
export type { NamedSpan, SpanRef } from '../analysis/inspect/spanRef';
export type {
  Difference,
  Fold,
  IterationMap,
  IterationMeasure,
  UnusualIterations,
} from '../analysis/iterations/iterationResults';
export type { Arrows } from '../analysis/lod/arrows';
export {
  type CellRange,
  cellCategory,
  cellCoverage,
  cellName,
  levelFor,
  MATCHING_EVENT,
  SOLID,
  STARTS,
} from '../analysis/lod/cells';
export { type CounterCells, IPC } from '../analysis/lod/counterCurve';
export type { ArrowFilter } from '../analysis/lod/filteredMessages';
export type { Layer } from '../analysis/lod/strips';
export type { Viewport, ViewportRequest } from '../analysis/lod/viewport';
export {
  LOOP_METHODS,
  type Loop,
  type LoopMethod,
  type LoopOverride,
  type Phase,
  type Structure,
} from '../analysis/loops/structure';
export type { Matrix } from '../analysis/matrix/matrix';
export {
  type PhaseRegion,
  type Phases,
  type Series,
  SIGNAL_KINDS,
  type SignalKind,
} from '../analysis/phases/phaseResult';
export { availableSignals, SIGNAL_LABELS } from '../analysis/phases/signalChoices';
export * from '../analysis/placement/results';
export type { LaneTable } from '../analysis/profile/laneTable';
export { durationBin, type ProfileRow } from '../analysis/profile/profile';
export type { Found, Match, ResolvedRules } from '../analysis/search/results';
export type { Shares } from '../analysis/shares/shares';
export * from '../analysis/sourceLines/results';
export type { TraceInfo } from '../analysis/summary/traceInfo';
export * from '../analysis/system/results';
export * from '../analysis/traffic/results';
export * from '../analysis/waits/results';
export * from '../analysis/wakePath/results';
export { isSymbolListing } from '../formats/linux/symbols';
export { HEAD_BYTES, type InputFile } from '../io/source';
export { decodeText, utf8Of } from '../io/utf16';
export { isSourceName, isSourceNotTrace } from '../model/sourceNames';
export * from '../writers/link/choices';
export type { AnalysisName, AnalysisRequest, AnalysisResult, QueryName, QueryRequest, QueryResult } from './analyses';
export type { Engine, OpenOptions } from './engine';
export type { FileInput, Input, Progress } from './load';
export type { LinkRequest } from './makeLink';
export { inPlainWords, isMishap } from './mishaps';
export { takesNaming } from './namedAnalyses';
export * from './predict/results';
export * from './sql/results';
export type { OpenTrace } from './store';
export type { Streamed } from './stream/results';
export { STORE, WORK_STAGES, type Work, type WorkItem, type WorkStage } from './workLog';
