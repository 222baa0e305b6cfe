/** Some ranks are there to wait, as the master of a task farm is. */
import { NONE, type Trace } from '../../../model/trace';
import { LATE_SENDER } from '../../waits/callKinds';
import type { WaitTable } from '../../waits/waitTable';

/** Up to a quarter of the lanes are servers if they wait this much of their time. */
const SERVER_WAITING = 0.8;
const MOST_SERVERS = 0.25;
/** So is a lane that gets this part of all others' messages. */
const HUB_MESSAGES = 0.9;

/** The lane that most ranks send to, and to hardly any other; or `NONE`. */
function hubOf({ batches, rankCount }: Trace): number {
  const [received, senders] = [new Float64Array(batches.length), new Int32Array(batches.length)];
  const lastSender = new Int32Array(batches.length).fill(NONE);
  for (const [lane, { sent }] of batches.entries()) {
    for (let row = 0; row < sent.peer.length; row++) {
      const peer = sent.peer[row];
      received[peer]++;
      if (lastSender[peer] !== lane) senders[peer]++;
      lastSender[peer] = lane;
    }
  }
  const all = received.reduce((sum, count) => sum + count, 0);
  return batches.findIndex(
    ({ sent }, lane) =>
      senders[lane] > Math.max(1 / MOST_SERVERS - 2, rankCount / 2) &&
      received[lane] >= HUB_MESSAGES * (all - sent.peer.length),
  );
}

/** Clears the servers' rows of `times`. `lanes` are those of the scope. */
export function excuseServers(
  trace: Trace,
  table: WaitTable,
  lanes: number[],
  times: Float64Array,
  scopeNs: number,
): void {
  const { first, pattern } = table;
  const timesOf = (lane: number) => times.subarray(first[lane], first[lane + 1]);
  const servers = lanes.filter((lane) => timesOf(lane).reduce((sum, ns) => sum + ns, 0) > SERVER_WAITING * scopeNs);
  if (servers.length <= MOST_SERVERS * lanes.length) for (const lane of servers) timesOf(lane).fill(0);
  const hub = hubOf(trace);
  if (hub === NONE) return;
  for (let row = first[hub]; row < first[hub + 1]; row++) if (pattern[row] === LATE_SENDER) times[row] = 0;
}
