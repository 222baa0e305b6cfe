import { mergeByTime } from '../build/matchMessages';
import { pushTo } from '../lists';
import { type Messages, NONE, P2P, type Trace } from '../trace';

/**
 * For each table of messages, by row: its number among the point-to-point messages from one rank to another, or `NONE`.
 * They count from 1 in the order of sending, and receives that have no send come last.
 */
export function sequences({ lanes, batches }: Trace): Map<Messages, Int32Array> {
  const numbers = new Map<Messages, Int32Array>();
  for (const { sent, unmatched } of batches)
    for (const table of [sent, unmatched]) numbers.set(table, new Int32Array(table.peer.length).fill(NONE));
  const threadsOfRank = new Map<number, number[]>();
  for (const [lane, { rank }] of lanes.entries()) if (rank !== NONE) pushTo(threadsOfRank, rank, lane);
  const counts = new Map([...threadsOfRank.keys()].map((rank) => [rank, new Map<number, number>()]));
  function number(table: Messages, row: number, sender: number, receiver: number): void {
    const [sent, target] = [counts.get(lanes[sender]?.rank), lanes[receiver]?.rank ?? NONE];
    if (!sent || target === NONE || table.kind[row] !== P2P) return;
    const count = (sent.get(target) ?? 0) + 1;
    sent.set(target, count);
    (numbers.get(table) as Int32Array)[row] = count;
  }
  for (const threads of threadsOfRank.values()) {
    const { lane, row } = mergeByTime(threads, (own) => batches[own].sent.sendNs);
    for (let i = 0; i < row.length; i++) {
      const { sent } = batches[lane[i]];
      number(sent, row[i], lane[i], sent.peer[row[i]]);
    }
  }
  for (const [lane, { unmatched }] of batches.entries())
    for (let row = 0; row < unmatched.peer.length; row++) number(unmatched, row, unmatched.peer[row], lane);
  return numbers;
}
