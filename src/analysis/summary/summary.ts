import { type Scope, scopeLanes, scopeRanges, totalNs } from '../../model/scope';
import type { Task } from '../../model/task';
import { type Messages, type Trace, WAKEUP } from '../../model/trace';
import { sentInScope } from '../matrix/matrix';
import { spanSlices } from '../profile/spanSlices';

export interface Summary {
  durationNs: number;
  spans: number;
  /** Sends, whether or not the trace has their receives. Wake-ups are not counted, nor sends to a lane that repeats another. */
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
    if (sent.kind[row] === WAKEUP || lanes[sent.peer[row]]?.repeats) continue;
    if (communicator !== undefined && sent.communicator[row] !== communicator) continue;
    messages++;
    bytes += sent.bytes[row];
  }
  result.messages += messages;
  result.messageBytes += bytes;
}

export function* summary(trace: Trace, { scope }: { scope: Scope }): Task<Summary> {
  const result = { durationNs: totalNs(scopeRanges(trace, scope)), spans: 0, messages: 0, messageBytes: 0 };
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
