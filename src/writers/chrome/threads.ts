/** Other viewers know processes and threads, each one stack of slices. So each track of a lane becomes a thread. */
import { tidOf } from '../../model/chromeExport';
import { isContainer, ownerOf } from '../../model/lanes';
import type { SpanRow, Trace } from '../../model/trace';

export interface Thread {
  tid: number;
  name: string;
  rows: SpanRow[];
}

export interface LaneThreads {
  pid: number;
  /** The first also has the lane's messages, events, counters and ranges. */
  threads: Thread[];
  /** They overlap freely, and so are written as async slices. */
  ranges: SpanRow[];
}

const TRACK_ORDER = ['stack', 'state', 'values'];

export function threadsOf({ lanes, tracks, batches }: Trace, lane: number): LaneThreads {
  const isRange = ({ track }: SpanRow) => tracks[track].role === 'range';
  const order = ({ track }: SpanRow) => TRACK_ORDER.indexOf(tracks[track].kind);
  const stacks: SpanRow[][] = [];
  for (const row of batches[lane].rows.filter((own) => !isRange(own)).sort((a, b) => order(a) - order(b))) {
    if (tracks[row.track].kind === 'stack' && stacks.at(-1)?.[0].track === row.track) stacks.at(-1)?.push(row);
    else stacks.push([row]);
  }
  const { name } = lanes[lane];
  const threads = (stacks.length > 0 ? stacks : [[]]).map((rows, place) => ({
    tid: tidOf(lane, place, lanes.length),
    name: place === 0 ? name : `${name} · ${tracks[rows[0].track].name}`,
    rows,
  }));
  return { pid: ownerOf(lanes, lane) + 1, threads, ranges: batches[lane].rows.filter(isRange) };
}

/** The metadata records that name and order a lane's threads, and its process if it is one. */
export function labelsOf({ lanes }: Trace, lane: number, { pid, threads }: LaneThreads, firstIndex: number): object[] {
  if (isContainer(lanes[lane])) return [];
  const label = (name: string, tid: number, args: object) => ({ ph: 'M', name, pid, tid, args });
  const { name, parent } = lanes[lane];
  const process = [
    label('process_name', pid, { name }),
    label('process_sort_index', pid, { sort_index: lane }),
    ...(lanes[parent] ? [label('process_labels', pid, { labels: lanes[parent].name })] : []),
  ];
  return [
    ...(pid === lane + 1 ? process : []),
    ...threads.flatMap(({ tid, name }, place) => [
      label('thread_name', tid, { name }),
      label('thread_sort_index', tid, { sort_index: firstIndex + place }),
    ]),
  ];
}
