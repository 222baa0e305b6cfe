/** Links whose keys pair up, but which are no messages of the run. Each is dropped by taking away its receiver. */
import { type Messages, type Name, NONE } from '../trace';
import type { BuiltLane } from './laneBuilder';

/** A trace that was cut off leaves far fewer of its links loose. */
const MOST_LOOSE_SHARE = 0.25;

/**
 * In MPI_Sendrecv, SimGrid numbers a link's own rank from 1 and its peer from 0. Most such keys then find no partner,
 * and those that do have found the wrong one. Gives how many of those there were.
 */
export function dropCrossedLinks(built: BuiltLane[], names: Name[]): number {
  const isExchange = names.map(({ text }) => /sendrecv/i.test(text));
  if (!isExchange.includes(true)) return 0;
  const inExchange = (lane: number, span: number) => span !== NONE && isExchange[built[lane].batch.spans.name[span]];
  let [starts, loose, dropped] = [0, 0, 0];
  for (const [lane, { batch }] of built.entries()) {
    const { peer, sendSpan } = batch.sent;
    for (let row = 0; row < peer.length; row++) {
      if (!inExchange(lane, sendSpan[row])) continue;
      starts++;
      if (peer[row] === NONE) loose++;
    }
  }
  if (loose <= MOST_LOOSE_SHARE * starts) return 0;
  for (const [lane, { batch }] of built.entries()) {
    const { peer, sendSpan, receiveSpan } = batch.sent;
    for (let row = 0; row < peer.length; row++) {
      if (peer[row] === NONE || !(inExchange(lane, sendSpan[row]) || inExchange(peer[row], receiveSpan[row]))) continue;
      peer[row] = NONE;
      dropped++;
    }
  }
  return dropped;
}

/**
 * Of two like links that start together, the second is the library's own, whose key is always right. Those inside
 * collectives have negative tags, and come once.
 */
export function dropRepeatedLinks({ peer, sendNs, tag, bytes }: Messages): void {
  const columns = [sendNs, tag, bytes];
  for (let row = 1; row < peer.length; row++) {
    if (tag[row] < 0 || columns.some((column) => column[row] !== column[row - 1])) continue;
    if (peer[row] !== NONE) peer[row - 1] = NONE;
    row++;
  }
}
