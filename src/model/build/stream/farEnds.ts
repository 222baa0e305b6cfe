/** The messages of a window that have one end outside the records that were kept. */
import type { Arena } from '../../columns';
import { takeRows } from '../../cut/takeRows';
import { ownerOf } from '../../lanes';
import { isMpiCall } from '../../mpi';
import { type LaneBatch, MESSAGE_SCHEMA, type Messages, NONE, P2P, type Trace } from '../../trace';
import { LaneLog } from '../laneLog';
import { mergeByTime, threadsByOwner } from '../matchMessages';
import type { Channel } from './channels';
import type { WindowRules } from './windowLane';

const keyOf = (sender: number, receiver: number, communicator: number, tag: number): string =>
  `${sender} ${receiver} ${communicator} ${tag}`;

/** By lane: records stamped before the run, which take the places in the matching order of the earlier ends. */
export function standIns({ channels, originNs }: WindowRules, laneCount: number): LaneLog[] {
  const logs = Array.from({ length: laneCount }, () => new LaneLog());
  for (const { sender, receiver, communicator, tag, inFlight, keptSends, keptReceives } of channels.uneven()) {
    for (let i = Math.min(inFlight, keptReceives); i > 0; i--)
      logs[sender].send(originNs - 1, receiver, communicator, tag, 0, Number.NaN);
    for (let i = Math.min(-inFlight, keptSends); i > 0; i--)
      logs[receiver].receive(originNs - 1, sender, communicator, tag, 0, Number.NaN);
  }
  return logs;
}

/** When the n-th kept send was received, if that was outside and is remembered. */
function farReceiveNs({ inFlight, keptReceives, earlierNs, laterNs }: Channel, nth: number): number {
  const place = inFlight + nth;
  return (place < 0 ? earlierNs.at(place) : laterNs[place - keptReceives]) ?? Number.NaN;
}

function rowsWhere(table: Messages, keeps: (row: number) => boolean, arena: Arena): Messages {
  const rows = Int32Array.from(table.peer.keys()).filter(keeps);
  return rows.length === table.peer.length ? table : takeRows(MESSAGE_SCHEMA, table, rows, arena);
}

/**
 * For a trace that was built with the stand-ins. A send gets the time of its far receive, but not its call; a receive
 * whose send is far is left out. `cancelled` has, by lane, the numbers of the kept sends that meet no receive.
 */
export function withFarEnds(
  { lanes, batches, names }: Trace,
  rules: WindowRules,
  cancelled: Set<number>[],
  arena: Arena,
): LaneBatch[] {
  const { originNs } = rules;
  const channels = new Map<string, Channel & { sends: number }>();
  for (const channel of rules.channels.uneven()) {
    const { sender, receiver, communicator, tag } = channel;
    // The first of the later sends meet any earlier receives that are left.
    const laterSends = channel.laterSends + Math.min(0, channel.inFlight + channel.keptSends);
    if (channel.keptSends + channel.keptReceives > 0)
      channels.set(keyOf(sender, receiver, communicator, tag), { ...channel, laterSends, sends: 0 });
  }
  const isMpi = names.map(({ text }) => isMpiCall(text));
  /** Past the kept records, a receive seems to be made by whatever function is still open. */
  function forgetFalseCall({ receiveNs, receiveSpan }: Messages, row: number, receiver: number): void {
    const isPast = originNs + receiveNs[row] > rules.endNs;
    if (isPast && !isMpi[batches[receiver].spans.name[receiveSpan[row]]]) receiveSpan[row] = NONE;
  }

  const sendsSeen = new Int32Array(lanes.length);
  for (const [owner, threads] of threadsByOwner(lanes)) {
    const sends = mergeByTime(threads, (lane) => batches[lane].sent.sendNs);
    for (const [i, row] of sends.row.entries()) {
      const lane = sends.lane[i];
      const { sent } = batches[lane];
      if (sent.kind[row] !== P2P || sent.sendNs[row] < 0) continue;
      forgetFalseCall(sent, row, sent.peer[row]);
      if (sent.receiveNs[row] < 0) sent.receiveNs[row] = Number.NaN;
      if (channels.size === 0 || cancelled[lane].has(sendsSeen[lane]++)) continue;
      const channel = channels.get(keyOf(owner, ownerOf(lanes, sent.peer[row]), sent.communicator[row], sent.tag[row]));
      if (!channel) continue;
      const farNs = farReceiveNs(channel, channel.sends++) - originNs;
      if (Number.isNaN(sent.receiveNs[row])) sent.receiveNs[row] = farNs;
    }
  }
  return batches.map((batch, lane) => {
    const { sent, unmatched } = batch;
    const hasNoSend = (row: number) => {
      forgetFalseCall(unmatched, row, lane);
      const { peer, communicator, tag } = unmatched;
      const channel = channels.get(keyOf(peer[row], ownerOf(lanes, lane), communicator[row], tag[row]));
      return !channel || channel.laterSends-- <= 0;
    };
    return {
      ...batch,
      sent: rowsWhere(sent, (row) => sent.sendNs[row] >= 0, arena),
      unmatched: rowsWhere(unmatched, hasNoSend, arena),
    };
  });
}
