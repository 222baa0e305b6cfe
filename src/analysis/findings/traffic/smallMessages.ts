/** Runs of small messages to one peer, with nothing between them that would forbid sending them as one. */
import { bareName, isMpiCall } from '../../../model/mpi';
import { counted, formatBytes, formatCount } from '../../../model/quantities';
import type { Task } from '../../../model/task';
import { formatDuration } from '../../../model/time';
import { NONE, P2P, type Trace } from '../../../model/trace';
import { median } from '../../iterations/robust';
import { sentInScope } from '../../matrix/matrix';
import { type Inquiry, LEAST_SHARE } from '../finder';
import type { Finding } from '../finding';
import { laneNames } from '../wording';

/** Up to this size a send costs its latency, and its bytes add little. */
const SMALL_BYTES = 1024;
const LEAST_RUN = 8;
/** Tracing slows short calls most of all, so the bar is higher than for other findings. */
const LEAST_COST = 3 * LEAST_SHARE;

interface Run {
  lane: number;
  first: number;
  end: number;
  /** What all but one of its sends take, at its median, which leaves out any that waited. */
  spareNs: number;
}

/** `blocksNot` is by name. */
function* runsOf(trace: Trace, lane: number, first: number, end: number, blocksNot: Uint8Array): Generator<Run> {
  const { sent, spans } = trace.batches[lane];
  const { peer, sendSpan, bytes, kind } = sent;
  const isSmall = (row: number) =>
    kind[row] === P2P &&
    bytes[row] <= SMALL_BYTES &&
    sendSpan[row] !== NONE &&
    blocksNot[spans.name[sendSpan[row]]] === 1;
  const follows = (row: number) => {
    if (peer[row] !== peer[row - 1] || !isSmall(row) || sendSpan[row] <= sendSpan[row - 1]) return false;
    for (let span = sendSpan[row - 1] + 1; span < sendSpan[row]; span++) if (!blocksNot[spans.name[span]]) return false;
    return true;
  };
  for (let from = first, to = first + 1; from < end; from = to++) {
    if (!isSmall(from)) continue;
    while (to < end && follows(to)) to++;
    if (to - from < LEAST_RUN) continue;
    const durations = Float64Array.from(sendSpan.subarray(from, to), (span) => spans.endNs[span] - spans.startNs[span]);
    yield { lane, first: from, end: to, spareNs: (to - from - 1) * median(durations) };
  }
}

export function* findSmallMessages({ trace, lanes, ranges, runNs }: Inquiry): Task<Finding[]> {
  if (trace.lacksSizes) return [];
  const blocksNot = Uint8Array.from(trace.names, ({ text }) =>
    Number(isMpiCall(text) && /^(i?[br]?send|irecv)$/.test(bareName(text))),
  );
  const senders: number[] = [];
  const sums = { runs: 0, messages: 0, bytes: 0, spareNs: 0 };
  let worst: Run | undefined;
  for (const [done, lane] of lanes.entries()) {
    const { bytes } = trace.batches[lane].sent;
    for (const [first, end] of sentInScope(trace, lane, { ranges })) {
      for (const run of runsOf(trace, lane, first, end, blocksNot)) {
        if (senders.at(-1) !== lane) senders.push(lane);
        sums.runs++;
        sums.messages += run.end - run.first;
        sums.spareNs += run.spareNs;
        for (let row = run.first; row < run.end; row++) sums.bytes += bytes[row];
        if (run.spareNs > (worst?.spareNs ?? 0)) worst = run;
      }
    }
    yield done / lanes.length;
  }
  // The mean over all ranks: a rank that sends while the others work does not lengthen the run by all of that time.
  const ranks = new Set(lanes.map((lane) => trace.lanes[lane].rank)).size;
  const share = Math.min(1, sums.spareNs / ranks / runNs);
  if (!worst || share < LEAST_COST) return [];
  const { sent, spans } = trace.batches[worst.lane];
  const pair = [worst.lane, sent.peer[worst.first]].map((lane) => String(trace.lanes[lane].rank));
  return [
    {
      id: 'small-messages',
      title: 'Small messages are sent one by one',
      share,
      evidence:
        `${counted(sums.messages, 'message')} of ${formatBytes(Math.round(sums.bytes / sums.messages))} on average leave ` +
        `${laneNames(trace, senders)} in runs of about ${formatCount(Math.round(sums.messages / sums.runs))} to one peer. ` +
        `Sending each run at once would spare ${formatDuration(sums.spareNs / ranks)} a rank, less what the tracer adds to those calls.`,
      advice: 'Pack each run into one message, or describe its parts with a derived datatype.',
      view: {
        label: 'Show the longest run',
        window: {
          startNs: spans.startNs[sent.sendSpan[worst.first]],
          endNs: spans.endNs[sent.sendSpan[worst.end - 1]],
        },
        panel: 'traffic',
        settings: { matrixOf: ['messages'], matrixBy: ['rank'], kinds: ['p2p'], pair },
      },
    },
  ];
}
