/** Late senders and late receivers, from the times of the calls that send, post and complete each message. */
import { coveredRange } from '../../model/excerpt';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import { NONE, P2P, type Trace } from '../../model/trace';
import { isCollectiveKind, LATE_RECEIVER, LATE_SENDER, TESTS, WAITS } from './callKinds';
import type { FoundWaits } from './foundWaits';

function addSent(trace: Trace, found: FoundWaits, lane: number, from: number, to: number): void {
  const { batches } = trace;
  const coveredFromNs = coveredRange(trace).startNs;
  const { sent, spans: own } = batches[lane];
  const { kinds, missed } = found;
  for (let row = from; row < to; row++) {
    if (sent.kind[row] !== P2P) continue;
    const send = sent.sendSpan[row];
    const peer = sent.peer[row];
    const receive = sent.receiveSpan[row];
    if (send !== NONE) found.note(lane, send);
    if (receive !== NONE) found.note(peer, receive);
    // Nobody in a window waits for what was sent before it, by a call that ended too early to be kept.
    if (send === NONE && sent.sendNs[row] < coveredFromNs) continue;
    if (send === NONE || receive === NONE) {
      missed.unmatched++;
      continue;
    }
    const theirs = batches[peer].spans;
    const sendNs = own.startNs[send];
    const receiveKind = kinds[theirs.name[receive]];
    if (theirs.endNs[receive] < sendNs) found.noteOutOfOrder(sendNs - theirs.endNs[receive]);
    // A collective's own messages are covered by its pattern.
    if (sendNs > theirs.startNs[receive] && receiveKind !== TESTS && !isCollectiveKind(receiveKind)) {
      found.offer(peer, receive, LATE_SENDER, sendNs, lane, send, sent.communicator[row]);
    }
    if (kinds[own.name[send]] !== LATE_RECEIVER) continue;
    const post = sent.postSpan[row];
    const postKind = post === NONE ? WAITS : kinds[theirs.name[post]];
    if (postKind === WAITS || postKind === TESTS) missed.posts++;
    else if (sendNs < theirs.startNs[post] && theirs.startNs[post] < own.endNs[send]) {
      found.offer(lane, send, LATE_RECEIVER, theirs.startNs[post], peer, post, sent.communicator[row]);
    }
  }
}

export function* addMessageWaits(trace: Trace, found: FoundWaits): Task<void> {
  for (const [lane, { sent, unmatched }] of trace.batches.entries()) {
    for (let row = 0; row < sent.peer.length; row += SPANS_PER_SLICE) {
      addSent(trace, found, lane, row, Math.min(sent.peer.length, row + SPANS_PER_SLICE));
      yield lane / trace.batches.length;
    }
    for (let row = 0; row < unmatched.peer.length; row++) {
      if (unmatched.kind[row] !== P2P) continue;
      found.missed.unmatched++;
      if (unmatched.receiveSpan[row] !== NONE) found.note(lane, unmatched.receiveSpan[row]);
    }
  }
}
