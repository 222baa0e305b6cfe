/** MPI's rule: between two ranks, on one communicator and with one tag, the n-th send meets the n-th receive posted. */

import { type Arena, concatenate } from '../columns';
import type { FaultLog } from '../diagnostics';
import { fullLaneName, ownerOf } from '../lanes';
import { pushTo } from '../lists';
import { stableOrder } from '../search';
import type { Task } from '../task';
import { type Lane, MESSAGE_SCHEMA, NONE } from '../trace';
import { RECEIVE_NEVER_COMPLETES, RECEIVE_WITHOUT_SEND, SEND_WITHOUT_RECEIVE } from './faults';
import type { BuiltLane } from './laneBuilder';

/** Rows of several lanes' tables. */
export interface RowList {
  lane: Int32Array;
  row: Int32Array;
}

/** The rows of the threads of one rank, merged by time. */
export function mergeByTime(lanes: number[], timesOf: (lane: number) => Float64Array): RowList {
  const times = lanes.map(timesOf);
  const length = times.reduce((sum, column) => sum + column.length, 0);
  const list = { lane: new Int32Array(length), row: new Int32Array(length) };
  let at = 0;
  lanes.forEach((lane, i) => {
    list.lane.fill(lane, at, at + times[i].length);
    for (let row = 0; row < times[i].length; row++) list.row[at++] = row;
  });
  if (times.filter((column) => column.length > 0).length <= 1) return list;
  const order = stableOrder(concatenate(times));
  return { lane: order.map((i) => list.lane[i]), row: order.map((i) => list.row[i]) };
}

/** The lanes of each rank or process, by its own lane. */
export function threadsByOwner(lanes: Lane[]): Map<number, number[]> {
  const threads = new Map<number, number[]>();
  lanes.forEach((_, lane) => {
    const owner = ownerOf(lanes, lane);
    pushTo(threads, owner, lane);
  });
  return threads;
}

/** One rank's sends, queued by receiver, communicator and tag in an open-addressed table. */
class SendQueues {
  private static readonly SLOT = 5;
  /** A slot is peer + 1 (0 if free), communicator, tag, and the first and last send of its queue. */
  private slots = new Int32Array(16 * SendQueues.SLOT);
  private used = 0;
  private readonly nextSend: Int32Array;

  constructor(sendCount: number) {
    this.nextSend = new Int32Array(sendCount).fill(NONE);
  }

  add(send: number, peer: number, communicator: number, tag: number): void {
    const at = this.find(peer, communicator, tag);
    const { slots } = this;
    if (slots[at] !== 0) {
      this.nextSend[slots[at + 4]] = send;
      slots[at + 4] = send;
      return;
    }
    slots[at] = peer + 1;
    slots[at + 1] = communicator;
    slots[at + 2] = tag;
    slots[at + 3] = send;
    slots[at + 4] = send;
    if (++this.used * 2 * SendQueues.SLOT > slots.length) this.grow();
  }

  take(peer: number, communicator: number, tag: number): number {
    const at = this.find(peer, communicator, tag);
    const send = this.slots[at] === 0 ? NONE : this.slots[at + 3];
    if (send !== NONE) this.slots[at + 3] = this.nextSend[send];
    return send;
  }

  private find(peer: number, communicator: number, tag: number): number {
    const { slots } = this;
    const mask = ((slots.length / SendQueues.SLOT) | 0) - 1;
    const hash = Math.imul(Math.imul(peer, 0x9e3779b1) ^ Math.imul(communicator, 0x85ebca6b) ^ tag, 0xc2b2ae35);
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const at = slot * SendQueues.SLOT;
      if (slots[at] === 0 || (slots[at] === peer + 1 && slots[at + 1] === communicator && slots[at + 2] === tag)) {
        return at;
      }
    }
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(4 * old.length);
    for (let from = 0; from < old.length; from += SendQueues.SLOT) {
      if (old[from] === 0) continue;
      const to = this.find(old[from] - 1, old[from + 1], old[from + 2]);
      for (let i = 0; i < SendQueues.SLOT; i++) this.slots[to + i] = old[from + i];
    }
  }
}

interface Sender {
  /** Absent for a rank of one thread, whose sends are the rows of its lane. */
  sends?: RowList;
  queues: SendQueues;
}

function queueSends(built: BuiltLane[], threads: number[]): Sender {
  const sends = mergeByTime(threads, (lane) => built[lane].batch.sent.sendNs);
  const queues = new SendQueues(sends.row.length);
  const cancelled = new Map(threads.map((lane) => [lane, new Set(built[lane].ends.cancelledSends)]));
  const anyCancelled = [...cancelled.values()].some(({ size }) => size > 0);
  for (let send = 0; send < sends.row.length; send++) {
    const row = sends.row[send];
    const { sent } = built[sends.lane[send]].batch;
    if (anyCancelled && cancelled.get(sends.lane[send])?.has(row)) continue;
    if (Number.isNaN(sent.receiveNs[row])) queues.add(send, sent.peer[row], sent.communicator[row], sent.tag[row]);
  }
  return { sends: threads.length > 1 ? sends : undefined, queues };
}

/** Completes the sends that one rank's receives meet, and returns the receives that meet none. */
function receiveAll(built: BuiltLane[], senders: Sender[], owner: number, threads: number[]): Map<number, number[]> {
  const posted = mergeByTime(threads, (lane) => {
    const { receives, receiveCount } = built[lane].ends;
    return receives.postNs.subarray(0, receiveCount);
  });
  const unmatched = new Map<number, number[]>();
  for (let i = 0; i < posted.row.length; i++) {
    const lane = posted.lane[i];
    const row = posted.row[i];
    const { receives } = built[lane].ends;
    const peer = receives.peer[row];
    if (peer === NONE) continue;
    const { sends, queues } = senders[peer];
    const send = queues.take(owner, receives.communicator[row], receives.tag[row]);
    if (send === NONE) {
      pushTo(unmatched, lane, row);
      continue;
    }
    const { sent } = built[sends ? sends.lane[send] : peer].batch;
    const sentRow = sends ? sends.row[send] : send;
    sent.peer[sentRow] = lane;
    sent.receiveNs[sentRow] = receives.receiveNs[row];
    sent.postSpan[sentRow] = receives.postSpan[row];
    sent.receiveSpan[sentRow] = receives.receiveSpan[row];
  }
  return unmatched;
}

function keepUnmatched({ batch, ends }: BuiltLane, rows: number[], arena: Arena): void {
  const table = arena.batch(MESSAGE_SCHEMA, rows.length);
  table.sendNs.fill(Number.NaN);
  table.sendSpan.fill(NONE);
  for (const key of ['receiveNs', 'bytes', 'peer', 'tag', 'communicator', 'postSpan', 'receiveSpan'] as const) {
    table[key].set(rows.map((row) => ends.receives[key][row]));
  }
  batch.unmatched = table;
}

function countUnreceived(receiveNs: Float64Array): number {
  let count = 0;
  for (let row = 0; row < receiveNs.length; row++) if (Number.isNaN(receiveNs[row])) count++;
  return count;
}

/** Fills in the receiving end of each lane's `sent` table. `built` is by lane. */
export function* matchMessages(lanes: Lane[], built: BuiltLane[], arena: Arena, faults: FaultLog): Task<void> {
  if (built.some(({ ends }) => ends.receiveCount > 0)) {
    const owners = threadsByOwner(lanes);
    const senders: Sender[] = [];
    for (const [owner, threads] of owners) {
      senders[owner] = queueSends(built, threads);
      yield (0.4 * owner) / lanes.length;
    }
    for (const [owner, threads] of owners) {
      for (const [lane, rows] of receiveAll(built, senders, owner, threads)) keepUnmatched(built[lane], rows, arena);
      yield 0.4 + (0.6 * owner) / lanes.length;
    }
  }
  for (const { lane, batch, ends } of built) {
    const place = { lane: fullLaneName(lanes, lane) };
    faults.report(SEND_WITHOUT_RECEIVE, place, countUnreceived(batch.sent.receiveNs) - ends.cancelledSends.length);
    faults.report(RECEIVE_WITHOUT_SEND, place, batch.unmatched.peer.length);
    faults.report(RECEIVE_NEVER_COMPLETES, place, ends.neverCompleted);
  }
}
