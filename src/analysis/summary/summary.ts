import { type Scope, scopeLanes, scopeRanges, totalNs } from '../../model/scope';
import type { Task } from '../../model/task';
import { isFlow, type Messages, ONE_SIDED, type Trace, WAKEUP } from '../../model/trace';
import { matrix, sentInScope } from '../matrix/matrix';
import { spanSlices } from '../profile/spanSlices';

export interface Summary {
  durationNs: number;
  spans: number;
  /**
   * Sends, whether or not the trace has their receives. Wake-ups and one-sided transfers are not counted, nor sends to a
   * lane that repeats another.
   */
  messages: number;
  messageBytes: number;
}

function addSends(
  result: Summary,
  { lanes }: Trace,
  sent: Messages,
  first: number,
  end: number,
  communicator?: number,
): void {
  let [messages, bytes] = [0, 0];
  for (let row = first; row < end; row++) {
    if (
      sent.kind[row] === WAKEUP ||
      sent.kind[row] === ONE_SIDED ||
      isFlow(sent.kind[row]) ||
      lanes[sent.peer[row]]?.repeats
    )
      continue;
    if (communicator !== undefined && sent.communicator[row] !== communicator) continue;
    messages++;
    bytes += sent.bytes[row];
  }
  result.messages += messages;
  result.messageBytes += bytes;
}

export function* summary(trace: Trace, { scope }: { scope: Scope }): Task<Summary> {
  const result = { durationNs: totalNs(scopeRanges(trace, scope)), spans: 0, messages: 0, messageBytes: 0 };
  if (trace.totals) {
    const { messages, bytes } = yield* matrix(trace, { scope });
    const sum = (values: Float64Array) => values.reduce((a, b) => a + b, 0);
    return { ...result, messages: sum(messages), messageBytes: sum(bytes) };
  }
  for (const { first, end } of spanSlices(trace, scope)) result.spans += end - first;
  const lanes = scopeLanes(trace, scope);
  for (const [done, lane] of lanes.entries()) {
    for (const [first, end] of sentInScope(trace, lane, scope)) {
      addSends(result, trace, trace.batches[lane].sent, first, end, scope.communicator);
    }
    yield done / lanes.length;
  }
  return result;
}
