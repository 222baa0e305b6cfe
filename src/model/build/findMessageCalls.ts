/** Ties messages that the tracer matched to the calls that send, post and complete them, by their times. */
import { isMpiCall } from '../mpi';
import { firstAbove, firstAtLeast } from '../search';
import type { Task } from '../task';
import { type LaneBatch, type Name, NONE, type SpanRow, type Track } from '../trace';
import type { BuiltLane } from './laneBuilder';

/** Only a call that sends can be a message's first end; any other MPI call may post or complete it. Outside MPI, names do not say which is which. */
const SENDS = 1;
const RECEIVES = 2;

function roleOf({ text, category }: Name): number {
  if (!isMpiCall(text)) return category === 'p2p' ? SENDS | RECEIVES : 0;
  if (category === 'overhead') return 0;
  if (/sendrecv|start/i.test(text)) return SENDS | RECEIVES;
  return /send/i.test(text) ? SENDS : RECEIVES;
}

class CallFinder {
  private readonly rows: SpanRow[];

  constructor(
    private readonly batch: LaneBatch,
    tracks: Track[],
    private readonly roles: Uint8Array,
  ) {
    this.rows = batch.rows.filter(({ track }) => tracks[track].kind === 'stack').reverse();
  }

  /** The last call in `role` to start by `ns`, if it has not ended before. */
  startingBy(ns: number, role: number): number {
    const { startNs, endNs, name } = this.batch.spans;
    for (const { first, end } of this.rows) {
      for (let span = firstAbove(startNs, ns, first, end) - 1; span >= first && endNs[span] >= ns; span--) {
        if (this.roles[name[span]] & role) return span;
      }
    }
    return NONE;
  }

  /** The first receiving call to end at `ns` or later, if it has started by then. */
  endingFrom(ns: number): number {
    const { startNs, endNs, name } = this.batch.spans;
    for (const { first, end } of this.rows) {
      for (let span = firstAtLeast(endNs, ns, first, end); span < end && startNs[span] <= ns; span++) {
        if (this.roles[name[span]] & RECEIVES) return span;
      }
    }
    return NONE;
  }
}

function findCalls(
  { batch: { sent }, ends: { postNs }, lane }: BuiltLane,
  built: BuiltLane[],
  finders: CallFinder[],
  blocks: Uint8Array,
): void {
  for (let row = 0; row < postNs.length; row++) {
    if (Number.isNaN(postNs[row])) continue;
    const peer = sent.peer[row];
    const completes = finders[peer].endingFrom(sent.receiveNs[row]);
    const { name, startNs } = built[peer].batch.spans;
    // A blocking receive is posted as it starts, and a non-blocking one is stamped as its call ends.
    const postsItself = completes !== NONE && blocks[name[completes]] === 1 && startNs[completes] <= postNs[row];
    if (sent.sendSpan[row] === NONE) sent.sendSpan[row] = finders[lane].startingBy(sent.sendNs[row], SENDS);
    sent.receiveSpan[row] = completes;
    sent.postSpan[row] = postsItself ? completes : finders[peer].endingFrom(postNs[row]);
  }
}

export function* findMessageCalls(built: BuiltLane[], names: Name[], tracks: Track[]): Task<void> {
  if (built.every(({ ends }) => ends.postNs.length === 0)) return;
  const roles = Uint8Array.from(names, roleOf);
  const blocks = Uint8Array.from(names, ({ category }) => Number(category === 'p2p'));
  const finders = built.map(({ batch }) => new CallFinder(batch, tracks, roles));
  for (const lane of built) {
    findCalls(lane, built, finders, blocks);
    yield lane.lane / built.length;
  }
}
