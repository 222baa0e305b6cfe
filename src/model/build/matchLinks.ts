/** Pairs the starts and ends of links by their keys. Neither end names the other's lane. */
import type { FaultLog } from '../diagnostics';
import { fullLaneName } from '../lanes';
import type { Task } from '../task';
import { type Lane, type Messages, type Name, NONE } from '../trace';
import { dropCrossedLinks, dropRepeatedLinks } from './falseLinks';
import { CROSSED_LINKS, LINK_WITHOUT_END, LINK_WITHOUT_START } from './faults';
import type { BuiltLane } from './laneBuilder';
import { mergeByTime, type RowList } from './matchMessages';
import type { LinkEnds } from './messageEnds';

/** The starts, queued by key in an open-addressed table. */
class StartQueues {
  hasRepeats = false;
  /** A slot is the two halves of a key, the first start of its queue, and one more than the last (0 if it is free). */
  private readonly slots: Int32Array;
  private readonly next: Int32Array;

  constructor(count: number) {
    this.slots = new Int32Array(4 * 2 ** Math.ceil(Math.log2(1.5 * count + 2)));
    this.next = new Int32Array(count).fill(NONE);
  }

  add(start: number, high: number, low: number): void {
    const { slots } = this;
    const at = this.find(high, low);
    if (slots[at + 3] === 0) {
      slots[at] = high;
      slots[at + 1] = low;
      slots[at + 2] = start;
    } else {
      this.next[slots[at + 3] - 1] = start;
      this.hasRepeats = true;
    }
    slots[at + 3] = start + 1;
  }

  take(high: number, low: number): number {
    const { slots } = this;
    const at = this.find(high, low);
    if (slots[at + 3] === 0) return NONE;
    const start = slots[at + 2];
    if (start === NONE) this.hasRepeats = true;
    else slots[at + 2] = this.next[start];
    return start;
  }

  private find(high: number, low: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    let at = ((low ^ (low >>> 15)) << 2) & mask;
    while (slots[at + 3] !== 0 && (slots[at] !== high || slots[at + 1] !== low)) at = (at + 4) & mask;
    return at;
  }
}

function laneByLane(counts: number[]): RowList {
  const length = counts.reduce((sum, count) => sum + count, 0);
  const list = { lane: new Int32Array(length), row: new Int32Array(length) };
  let at = 0;
  counts.forEach((count, lane) => {
    list.lane.fill(lane, at, at + count);
    for (let row = 0; row < count; row++) list.row[at++] = row;
  });
  return list;
}

interface Pairing {
  starts: RowList;
  ends: RowList;
  /** By place in `ends`: a place in `starts`, or `NONE`. */
  startOfEnd: Int32Array;
  hasRepeats: boolean;
}

function pair(links: LinkEnds[], starts: RowList, ends: RowList): Pairing {
  const queues = new StartQueues(starts.row.length);
  for (let i = 0; i < starts.row.length; i++) {
    const { keyHigh, keyLow } = links[starts.lane[i]].starts;
    queues.add(i, keyHigh[starts.row[i]], keyLow[starts.row[i]]);
  }
  const startOfEnd = new Int32Array(ends.row.length);
  for (let i = 0; i < startOfEnd.length; i++) {
    const { keyHigh, keyLow } = links[ends.lane[i]].ends;
    startOfEnd[i] = queues.take(keyHigh[ends.row[i]], keyLow[ends.row[i]]);
  }
  return { starts, ends, startOfEnd, hasRepeats: queues.hasRepeats };
}

/** Drops the rows that have no receiver, in place. */
function withoutLooseStarts(sent: Messages): Messages {
  const peer = sent.peer.slice();
  const columns = Object.entries(sent).map(([key, column]) => {
    let kept = 0;
    for (let row = 0; row < peer.length; row++) if (peer[row] !== NONE) column[kept++] = column[row];
    return [key, column.subarray(0, kept)];
  });
  return Object.fromEntries(columns);
}

/** By name: 1 if the call can send or complete a message, and 2 if it also posts what it completes. */
const rolesOf = (names: Name[]): Uint8Array =>
  Uint8Array.from(names, ({ category }) => (category === 'p2p' ? 2 : Number(category === 'wait')));

function complete(built: BuiltLane[], { starts, ends, startOfEnd }: Pairing, roles: Uint8Array): Int32Array {
  const looseEnds = new Int32Array(built.length);
  const roleOf = (lane: number, span: number) => (span === NONE ? 0 : roles[built[lane].batch.spans.name[span]]);
  for (let i = 0; i < startOfEnd.length; i++) {
    const lane = ends.lane[i];
    if (startOfEnd[i] === NONE) {
      looseEnds[lane]++;
      continue;
    }
    const { timeNs, openSpan, closedSpan } = built[lane].ends.links.ends;
    const end = ends.row[i];
    const sender = starts.lane[startOfEnd[i]];
    const row = starts.row[startOfEnd[i]];
    const { sent } = built[sender].batch;
    // SimGrid ends a link inside MPI_Recv, but just after MPI_Wait.
    const span = roleOf(lane, openSpan[end]) > 0 ? openSpan[end] : closedSpan[end];
    const role = roleOf(lane, span);
    sent.peer[row] = lane;
    sent.receiveNs[row] = timeNs[end];
    sent.receiveSpan[row] = role > 0 ? span : NONE;
    sent.postSpan[row] = role === 2 ? span : NONE;
    if (roleOf(sender, sent.sendSpan[row]) === 0) sent.sendSpan[row] = NONE;
  }
  return looseEnds;
}

/** `built` is by lane. A trace with links has no other messages, so a lane's n-th start is its n-th row of `sent`. */
export function* matchLinks(
  lanes: Lane[],
  built: BuiltLane[],
  names: Name[],
  faults: FaultLog,
  areRepeated = false,
): Task<void> {
  const links = built.map(({ ends }) => ends.links);
  const [startCounts, endCounts] = [
    links.map((own) => own.starts.keyLow.length),
    links.map((own) => own.ends.keyLow.length),
  ];
  if (!startCounts.some(Boolean) && !endCounts.some(Boolean)) return;
  let pairing = pair(links, laneByLane(startCounts), laneByLane(endCounts));
  yield 0.4;
  // A key that is used again pairs its n-th start with its n-th end. Only then is a sort needed.
  if (pairing.hasRepeats) {
    const all = [...built.keys()];
    const starts = mergeByTime(all, (lane) => built[lane].batch.sent.sendNs);
    pairing = pair(
      links,
      starts,
      mergeByTime(all, (lane) => links[lane].ends.timeNs),
    );
    yield 0.7;
  }
  const looseEnds = complete(built, pairing, rolesOf(names));
  for (const { lane, batch } of built) {
    const place = { lane: fullLaneName(lanes, lane) };
    faults.report(
      LINK_WITHOUT_END,
      place,
      batch.sent.peer.reduce((count, peer) => count + Number(peer === NONE), 0),
    );
    faults.report(LINK_WITHOUT_START, place, looseEnds[lane]);
  }
  if (!areRepeated) faults.report(CROSSED_LINKS, {}, dropCrossedLinks(built, names));
  for (const { batch } of built) {
    if (areRepeated) dropRepeatedLinks(batch.sent);
    if (batch.sent.peer.includes(NONE)) batch.sent = withoutLooseStarts(batch.sent);
  }
}
