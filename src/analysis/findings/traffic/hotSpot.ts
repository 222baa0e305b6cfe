/** One rank that most of the traffic goes through. */
import { counted, formatBytes, formatShare } from '../../../model/quantities';
import { stage, type Task } from '../../../model/task';
import { formatDuration } from '../../../model/time';
import { NONE, P2P } from '../../../model/trace';
import { type Matrix, matrix, sentInScope } from '../../matrix/matrix';
import { trafficPairs } from '../../traffic/pairs';
import { waitsByPair } from '../../waits/waitsByPair';
import { type Inquiry, LEAST_SHARE } from '../finder';
import type { Finding } from '../finding';

/** Among fewer, any rank is an end of much of the traffic. */
const LEAST_RANKS = 8;
/** The part of all traffic that it is an end of, and of the other ranks that it talks to. */
const LEAST_PART = 0.5;
/** The part of the run that it spends on messages that had to queue. */
const LEAST_BUSY = 0.25;
/** With no time to set it against, less than this is not worth a word. */
const LEAST_BYTES = 1e8;

function hubOf({ ranks, source, target }: Matrix, values: Float64Array) {
  const loads = new Float64Array(ranks);
  let total = 0;
  values.forEach((value, i) => {
    if (source[i] === target[i]) return;
    loads[source[i]] += value;
    loads[target[i]] += value;
    total += value;
  });
  const rank = loads.reduce((best, load, each) => (load > loads[best] ? each : best), 0);
  if (ranks < LEAST_RANKS || !(loads[rank] / total >= LEAST_PART)) return undefined;
  const peers = new Set<number>();
  values.forEach((value, i) => {
    // Two ranks that talk mostly to each other are no hub, whatever little else they send.
    if (source[i] !== target[i] && (source[i] === rank || target[i] === rank) && value * ranks * 10 >= loads[rank])
      peers.add(source[i] + target[i] - rank);
  });
  return peers.size >= LEAST_PART * ranks
    ? { rank, load: loads[rank], part: loads[rank] / total, peers: peers.size }
    : undefined;
}

/** The time of a rank's receiving calls whose messages had all been sent when they began: work, and not waiting. */
function* drainingNs({ trace, ranges }: Inquiry, rank: number): Task<number> {
  const lastSends = trace.lanes.map((lane, i) =>
    lane.rank === rank ? new Float64Array(trace.batches[i].spans.name.length).fill(Number.NaN) : undefined,
  );
  for (const [lane, { sent }] of trace.batches.entries()) {
    for (const [first, end] of sentInScope(trace, lane, { ranges })) {
      for (let row = first; row < end; row++) {
        const [last, span] = [lastSends[sent.peer[row]], sent.receiveSpan[row]];
        if (last && span !== NONE && sent.kind[row] === P2P && !(last[span] > sent.sendNs[row]))
          last[span] = sent.sendNs[row];
      }
    }
    yield lane / trace.batches.length;
  }
  let ns = 0;
  lastSends.forEach((last, lane) => {
    const { startNs, endNs } = trace.batches[lane].spans;
    last?.forEach((sendNs, span) => {
      if (sendNs <= startNs[span]) ns += endNs[span] - startNs[span];
    });
  });
  return ns;
}

const ADVICE =
  'Spread its work over several ranks or a tree of them, send it fewer and larger messages, or use a collective.';

/** It costs the time that it spends receiving, as far as the others wait for it. */
export function* findHotSpot(inquiry: Inquiry): Task<Finding[]> {
  const { trace, lanes, ranges, runNs, chosenLanes } = inquiry;
  if (trace.rankCount < LEAST_RANKS || chosenLanes) return [];
  const pairs = yield* stage(matrix(trace, { scope: { ranges } }), 0, 0.3);
  const hub = hubOf(pairs, pairs.messages);
  const busyNs = hub ? yield* stage(drainingNs(inquiry, hub.rank), 0.3, 0.6) : 0;
  if (!hub || busyNs < LEAST_BUSY * runNs) return [];
  const waits = yield* stage(waitsByPair(trace, { ranges }), 0.6, 1);
  const waitNs =
    waits.ns.reduce((sum, ns, i) => (waits.source[i] === hub.rank ? sum + ns : sum), 0) / (trace.rankCount - 1);
  const share = Math.min(busyNs, waitNs, runNs) / runNs;
  if (share < LEAST_SHARE) return [];
  return [
    {
      id: 'hot-spot',
      title: `Messages queue at rank ${hub.rank}`,
      share,
      evidence:
        `It is an end of ${formatShare(hub.part)} of all messages, with ${counted(hub.peers, 'rank')}, and spends ` +
        `${formatDuration(busyNs)} receiving ones that were already sent. The others wait ${formatDuration(waitNs)} each for it.`,
      advice: ADVICE,
      view: {
        label: 'Show the matrix',
        window: { startNs: ranges[0].startNs, endNs: ranges[ranges.length - 1].endNs },
        lanes: lanes.filter((lane) => trace.lanes[lane].rank === hub.rank),
        panel: 'traffic',
        settings: { matrixOf: ['messages'], matrixBy: ['rank'], kinds: ['p2p'] },
      },
    },
  ];
}

/** Totals and logical times cannot say what it costs, so it only informs. Modelled traffic is left out: its hub may be the model's. */
export function* findHeavyRank({ trace }: Inquiry): Task<Finding[]> {
  const kinds = trace.totals?.filter(({ isModelled }) => !isModelled).map(({ kind }) => kind) ?? ['p2p' as const];
  const pairs = yield* trafficPairs(trace, { scope: {}, kinds });
  const hub = hubOf(pairs, pairs.bytes);
  if (!hub || hub.load < LEAST_BYTES) return [];
  return [
    {
      id: 'hot-spot',
      title: `Most traffic goes through rank ${hub.rank}`,
      share: 0,
      evidence:
        `It sends or receives ${formatBytes(hub.load)}, ${formatShare(hub.part)} of all bytes, with ` +
        `${counted(hub.peers, 'rank')}. ${trace.totals ? 'A' : 'A recorded'} trace would show whether they wait for it.`,
      advice: ADVICE,
      view: {
        label: 'Show the matrix',
        window: { startNs: 0, endNs: trace.durationNs },
        panel: 'traffic',
        settings: { matrixOf: ['bytes'], matrixBy: ['rank'], kinds },
      },
    },
  ];
}
