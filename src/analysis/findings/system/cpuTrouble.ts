/** CPUs with more work than time, and threads that wait long for a CPU outside such stretches. */
import { pushTo } from '../../../model/lists';
import { counted, formatCount, formatShare } from '../../../model/quantities';
import { type TimeRange, totalNs } from '../../../model/scope';
import { stage, type Task } from '../../../model/task';
import { formatDuration } from '../../../model/time';
import type { Trace } from '../../../model/trace';
import { closeGaps, hull, lengthNs, longest, within } from '../../phases/ranges';
import { cpuUse } from '../../system/cpuUse';
import type { Focus } from '../../system/focus';
import { systemLaneLabel } from '../../system/labels';
import { roleRows } from '../../wakePath/roleRows';
import { type Inquiry, LEAST_SHARE, timeWithin } from '../finder';
import type { Finding } from '../finding';
import { listed, MOST_NAMED, sentence } from '../wording';
import { around, coverage, type Delay, doubt, LONG_NS, worstHit } from './delays';
import { type Columns, type RunQueue, runQueue } from './runQueue';

const MOST_COLUMNS = 2048;
/** A CPU is saturated in a column if it is this busy, and a thread waits for it for this share of the time. */
const LEAST_BUSY = 0.95;
const LEAST_QUEUED = 0.75;
/** Every system has shorter bursts. */
const SUSTAINED_NS = 50e6;
/** A thread is named as a cause if it has this share of the CPU time. */
const WORTH_NAMING = 0.1;

interface Load extends RunQueue {
  /** By column. */
  isSaturated: Uint8Array;
  saturated: TimeRange[];
}

const columnsRange = ({ startNs, endNs, count }: Columns, from: number, to: number): TimeRange => ({
  startNs: startNs + Math.round((from * (endNs - startNs)) / count),
  endNs: startNs + Math.round((to * (endNs - startNs)) / count),
});

function loadOf(queue: RunQueue, columns: Columns, isSound: boolean[]): Load {
  const load: Load = { ...queue, isSaturated: new Uint8Array(columns.count), saturated: [] };
  for (let from = 0, to = 0; from < columns.count; from = ++to) {
    while (isSound[to] && queue.busy[to] >= LEAST_BUSY && queue.queued[to] >= LEAST_QUEUED) to++;
    const range = columnsRange(columns, from, to);
    if (lengthNs(range) < SUSTAINED_NS) continue;
    load.isSaturated.fill(1, from, to);
    load.saturated.push(range);
  }
  return load;
}

/** `make (60%) and cc1 (35%)`: the threads that had some CPUs in some ranges. */
function* occupantsOf(trace: Trace, lanes: number[], ranges: TimeRange[]): Task<string> {
  const { threads, busyNs } = yield* stage(cpuUse(trace, { scope: { lanes, ranges } }), 1, 1);
  const main = threads.slice(0, MOST_NAMED).filter(({ ns }) => ns >= WORTH_NAMING * busyNs);
  if (threads.length === 0 || busyNs < totalNs(ranges) / 2) return '';
  if (main.length === 0)
    return `${counted(threads.length, 'thread')}, none for more than ${formatShare(threads[0].ns / busyNs)}`;
  return listed(main.map(({ lane, ns }) => `${systemLaneLabel(trace.lanes, lane)} for ${formatShare(ns / busyNs)}`));
}

function saturatedTitle(trace: Trace, full: Load[], all: Load[]): string {
  if (full.length === 1) return `${systemLaneLabel(trace.lanes, full[0].cpu)} is saturated`;
  if (full.length === all.length && all.length > 2) return `All ${formatCount(all.length)} CPUs are saturated`;
  if (full.length > MOST_NAMED) return `${formatCount(full.length)} of ${formatCount(all.length)} CPUs are saturated`;
  return `${listed(full.map(({ cpu }) => systemLaneLabel(trace.lanes, cpu)))} are saturated`;
}

/** With r threads running and w waiting, a CPU for each would do a column's work in r / (r + w) of its time. */
function* saturation({ trace, runNs }: Inquiry, loads: Load[], columns: Columns): Task<Finding[]> {
  let [count, saved, waiting, idle] = [0, 0, 0, 0];
  for (let column = 0; column < columns.count; column++) {
    const full = loads.filter(({ isSaturated }) => isSaturated[column]);
    if (full.length === 0) continue;
    const queued = full.reduce((sum, load) => sum + load.waiting[column], 0);
    count++;
    waiting += queued;
    saved += queued / (queued + full.length);
    idle += loads.reduce((sum, { busy }) => sum + 1 - busy[column], 0);
  }
  const share = (saved * lengthNs(columns)) / columns.count / runNs;
  if (share < LEAST_SHARE) return [];
  const full = loads.filter(({ saturated }) => saturated.length > 0);
  const cpus = full.map(({ cpu }) => cpu);
  const stretches = full.flatMap(({ saturated }) => saturated).sort((a, b) => a.startNs - b.startNs);
  const ranges = closeGaps(stretches, 0);
  const occupants = yield* occupantsOf(trace, cpus, ranges);
  const hasRoom = idle / count >= 0.5;
  const it = full.length === 1 ? 'it' : 'them';
  return [
    {
      id: 'saturated-cpu',
      title: saturatedTitle(trace, full, loads),
      share,
      evidence: sentence(
        `For ${formatDuration(totalNs(ranges))}, ${(waiting / count).toFixed(1)} threads on average wait for ${it}${hasRoom ? ` while ${(idle / count).toFixed(1)} other CPUs are idle` : ''}`,
        occupants && `the time goes to ${occupants}`,
      ),
      advice: hasRoom
        ? 'The work is not spread. Check the affinity of these threads (taskset, cpusets), and whether CPUs are isolated.'
        : 'There is more work than CPUs. Run fewer threads at once, make the busiest cheaper, or lower the priority of what can wait.',
      view: {
        ...around(trace, longest(ranges) ?? columns, cpus),
        label: 'Show who runs there',
        panel: 'system',
        system: 'cpu',
      },
    },
  ];
}

function* longCpuWaits({ trace, ranges, runNs }: Inquiry, { threads }: Focus, loads: Load[]): Task<Finding[]> {
  const chosen = new Set(threads.lanes);
  const waits = loads.flatMap(({ cpu, longWaits, saturated }): (Delay & { cpu: number })[] => {
    const chargedNs = coverage(saturated);
    return longWaits
      .filter((wait) => chosen.has(wait.lane) && chargedNs(wait) === 0)
      .map((wait) => ({ ...wait, cpu, lostNs: timeWithin(ranges, wait) }));
  });
  const victim = worstHit(waits);
  if (!victim || victim.lostNs < LEAST_SHARE * runNs) return [];
  const { lane, delays, worst, lostNs, others } = victim;
  const [name, cpu] = [lane, worst.cpu].map((each) => systemLaneLabel(trace.lanes, each));
  const occupants = yield* occupantsOf(trace, [worst.cpu], within(ranges, worst));
  const subject =
    delays.length === 1
      ? `It is ready to run for ${formatDuration(lengthNs(worst))}`
      : `${formatCount(delays.length)} waits of over ${formatDuration(LONG_NS)} add up to ${formatDuration(lostNs)}. In the longest, it is ready to run for ${formatDuration(lengthNs(worst))}`;
  return [
    {
      id: 'cpu-wait',
      title: `${name} waits long for a CPU`,
      share: lostNs / runNs,
      evidence: sentence(
        `${subject} while ${cpu} ${occupants ? `runs ${occupants}` : 'is mostly idle'}`,
        others > 0 ? `long waits also hit ${counted(others, 'other thread')}` : '',
      ),
      advice: occupants
        ? 'If its latency matters, raise its priority (nice, chrt), or keep it and the thread that holds it up on different CPUs.'
        : 'Nothing was in its way: look for a CPU quota on its cgroup, or a hypervisor that took the CPU.',
      view: {
        ...around(trace, worst, [lane, worst.cpu]),
        label: 'Show the longest wait',
        panel: 'system',
        system: 'wakeups',
        latency: name,
      },
    },
  ];
}

export function* findCpuTrouble(inquiry: Inquiry, focus: Focus): Task<Finding[]> {
  const { trace, ranges } = inquiry;
  const rows = { occupants: roleRows(trace, 'occupant'), states: roleRows(trace, 'threadState') };
  const whole = hull(ranges);
  const columns = { ...whole, count: Math.max(1, Math.min(MOST_COLUMNS, Math.floor(lengthNs(whole) / LONG_NS))) };
  const isSound = Array.from({ length: columns.count }, (_, column) => {
    const range = columnsRange(columns, column, column + 1);
    return timeWithin(ranges, range) >= lengthNs(range) / 2;
  });
  const isInDoubt = doubt(trace);
  const byHost = new Map<number, Load[]>();
  for (const [done, cpu] of focus.cpus.lanes.entries()) {
    if (rows.occupants[cpu].first === rows.occupants[cpu].end) continue;
    const queue = yield* stage(runQueue(trace, cpu, rows, columns, isInDoubt), done / focus.cpus.lanes.length, 1);
    pushTo(byHost, trace.lanes[cpu].clock, loadOf(queue, columns, isSound));
  }
  const found: Finding[] = [];
  for (const loads of byHost.values()) {
    const saturated = yield* saturation(inquiry, loads, columns);
    const uncharged = saturated.length > 0 ? loads : loads.map((load) => ({ ...load, saturated: [] }));
    found.push(...saturated, ...(yield* longCpuWaits(inquiry, focus, uncharged)));
  }
  return found;
}
