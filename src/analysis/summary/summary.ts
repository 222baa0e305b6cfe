import { type Scope, scopeLanes, scopeRanges, totalNs } from '../../model/scope';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { sentInScope } from '../matrix/matrix';
import { spanSlices } from '../profile/spanSlices';

export interface Summary {
  durationNs: number;
  spans: number;
  /** Sends, whether or not the trace has their receives. */
  messages: number;
  messageBytes: number;
}

function sum(values: Float64Array, first: number, end: number): number {
  let total = 0;
  for (let i = first; i < end; i++) total += values[i];
  return total;
}

export function* summary(trace: Trace, { scope }: { scope: Scope }): Task<Summary> {
  const result = { durationNs: totalNs(scopeRanges(trace, scope)), spans: 0, messages: 0, messageBytes: 0 };
  for (const { first, end } of spanSlices(trace, scope)) result.spans += end - first;
  const lanes = scopeLanes(trace, scope);
  for (const [done, lane] of lanes.entries()) {
    for (const [first, end] of sentInScope(trace, lane, scope)) {
      result.messages += end - first;
      result.messageBytes += sum(trace.batches[lane].sent.bytes, first, end);
    }
    yield done / lanes.length;
  }
  return result;
}
