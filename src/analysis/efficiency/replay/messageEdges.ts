import { bareName } from '../../../model/mpi';
import type { TimeRange } from '../../../model/scope';
import type { Task } from '../../../model/task';
import { NONE, P2P, type Trace } from '../../../model/trace';
import { type Calls, callOfSpan } from './calls';
import type { Graph } from './graph';

/** MPI libraries hand over a message of this size only once its receive is posted. */
const RENDEZVOUS_BYTES = 1 << 15;

const RETURNS_AT_ONCE = 0;
const MAY_BLOCK = 1;
const SYNCHRONOUS = 2;

function sendMode(call: string): number {
  const bare = bareName(call);
  return bare === 'ssend' ? SYNCHRONOUS : /^(send|sendrecv(_replace)?)$/.test(bare) ? MAY_BLOCK : RETURNS_AT_ONCE;
}

function addLane(trace: Trace, lane: number, calls: Calls, graph: Graph, modes: Uint8Array, range: TimeRange): void {
  const { sent, unmatched } = trace.batches[lane];
  const { records, isKnown } = graph;
  const { startNs, endNs, ofSpan } = calls;
  const own = ofSpan[lane];
  for (let row = 0; row < sent.peer.length && sent.sendNs[row] <= range.endNs; row++) {
    const isLost = Number.isNaN(sent.receiveNs[row]);
    if (sent.kind[row] !== P2P || (isLost ? sent.sendNs[row] : sent.receiveNs[row]) < range.startNs) continue;
    records.all++;
    // An end outside the range holds nothing up within it, so its call, which a streamed window may lack, is not missed.
    const lacksSend = sent.sendSpan[row] === NONE && sent.sendNs[row] >= range.startNs;
    const lacksReceive = sent.receiveSpan[row] === NONE && sent.receiveNs[row] <= range.endNs;
    if (isLost || lacksSend || lacksReceive) {
      records.unmatched++;
      continue;
    }
    const other = ofSpan[sent.peer[row]];
    if (!own || !other) {
      records.onThreads++;
      continue;
    }
    const send = callOfSpan(own, sent.sendSpan[row]);
    const receive = callOfSpan(other, sent.receiveSpan[row]);
    if (receive !== NONE) isKnown[receive] = 1;
    if (send === NONE) continue;
    graph.wait(receive, send);
    if (receive !== NONE && endNs[receive] < startNs[send]) records.reversed++;
    const mode = modes[calls.name[send]];
    const post = callOfSpan(other, sent.postSpan[row]);
    if (mode === RETURNS_AT_ONCE || post === NONE) continue;
    // A send that returned before its receive was posted was buffered, whatever its size.
    const wasHeld =
      startNs[post] < endNs[send] && (startNs[post] > startNs[send] || sent.bytes[row] >= RENDEZVOUS_BYTES);
    if (mode === SYNCHRONOUS || wasHeld) graph.wait(send, post);
  }
  for (let row = 0; row < unmatched.peer.length; row++) {
    const ns = unmatched.receiveNs[row];
    if (unmatched.kind[row] !== P2P || !(ns >= range.startNs && ns <= range.endNs)) continue;
    records.all++;
    records.unmatched++;
  }
}

/** The call that completes a receive waits for the send, and a send that blocks waits for the receive to be posted. */
export function* addMessages(trace: Trace, calls: Calls, graph: Graph, range: TimeRange): Task<void> {
  const modes = Uint8Array.from(trace.names, ({ text }) => sendMode(text));
  for (const [lane, { rank }] of trace.lanes.entries()) {
    if (rank !== NONE) addLane(trace, lane, calls, graph, modes, range);
    yield lane / trace.lanes.length;
  }
}
