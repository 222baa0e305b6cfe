/**
 * What the kernel analyses must find, worked out in the plainest way: one event after another, with nothing shared with
 * the product. The keys are those of `strobe report`.
 */
import type { ListedEvent } from './eventList';

export interface Total {
  count: number;
  totalNs: number;
}

const READS = ['read', 'readv', 'pread64', 'preadv', 'preadv2', 'recvmsg', 'recvfrom', 'splice', 'sendfile64'];
const WRITES = ['write', 'writev', 'pwrite64', 'pwritev', 'pwritev2', 'sendmsg', 'sendto', 'splice', 'sendfile64'];
const TOP = 10;

const field = ({ fields }: ListedEvent, name: string): number => Number(fields[name] ?? 0);
const switchesOf = (events: ListedEvent[]): ListedEvent[] => events.filter(({ name }) => name === 'sched_switch');

function add(total: Total, ns: number): void {
  total.count++;
  total.totalNs += ns;
}

function cpuTime(events: ListedEvent[]) {
  const busyNsByCpu: Record<number, number> = {};
  const headNsByCpu: Record<number, number> = {};
  const nsByThread = new Map<number, number>();
  const switches = switchesOf(events);
  for (const cpu of new Set(switches.map((event) => event.cpu))) {
    const own = switches.filter((event) => event.cpu === cpu);
    const headNs = own[0].ns - events[0].ns;
    if (field(own[0], 'prev_tid') !== 0 && headNs > 0) headNsByCpu[cpu] = headNs;
    busyNsByCpu[cpu] = 0;
    own.forEach((event, i) => {
      const tid = field(event, 'next_tid');
      const ns = (own[i + 1] ?? events[events.length - 1]).ns - event.ns;
      if (tid === 0) return;
      busyNsByCpu[cpu] += ns;
      nsByThread.set(tid, (nsByThread.get(tid) ?? 0) + ns);
    });
  }
  const threads = Array.from(nsByThread, ([tid, ns]) => ({ tid, ns }));
  return { busyNsByCpu, headNsByCpu, topThreads: threads.sort((a, b) => b.ns - a.ns || a.tid - b.tid).slice(0, TOP) };
}

/** For a format that does not record threads: the one that the CPU's switches name, or 0 if it has none. */
function withScheduledThreads(events: ListedEvent[]): ListedEvent[] {
  const current = new Map<number, number>();
  for (const event of switchesOf(events).reverse()) current.set(event.cpu, field(event, 'prev_tid'));
  return events.map((event) => {
    if (event.name === 'sched_switch') current.set(event.cpu, field(event, 'next_tid'));
    return { ...event, tid: current.get(event.cpu) ?? 0 };
  });
}

function callsAndBytes(events: ListedEvent[]) {
  const syscalls: Record<string, Total> = {};
  const bytes = new Map<number, { tid: number; read: number; write: number }>();
  const open = new Map<number, { name: string; ns: number }>();
  for (const event of events) {
    const { tid, ns } = event;
    const [, side, name] = /^(?:compat_)?syscall_(entry|exit)_(.*)/.exec(event.name) ?? [];
    if (!side || tid === 0) continue;
    const call = open.get(tid);
    open.delete(tid);
    if (side === 'entry' && name !== 'exit' && name !== 'exit_group') open.set(tid, { name, ns });
    if (side === 'entry' || !call) continue;
    syscalls[call.name] ??= { count: 0, totalNs: 0 };
    add(syscalls[call.name], ns - call.ns);
    const result = field(event, 'ret');
    if (result <= 0 || !(READS.includes(call.name) || WRITES.includes(call.name))) continue;
    const moved = bytes.get(tid) ?? { tid, read: 0, write: 0 };
    if (READS.includes(call.name)) moved.read += result;
    if (WRITES.includes(call.name)) moved.write += result;
    bytes.set(tid, moved);
  }
  const threads = [...bytes.values()].sort((a, b) => b.read + b.write - a.read - a.write || a.tid - b.tid);
  const readBytes = threads.reduce((sum, { read }) => sum + read, 0);
  const writeBytes = threads.reduce((sum, { write }) => sum + write, 0);
  return { syscalls, io: { readBytes, writeBytes, topThreads: threads.slice(0, TOP) } };
}

/** From each `begin` to the next `end` with the same key. A second `begin` replaces the first. */
function paired(events: ListedEvent[], begin: string, end: string, keyOf: (event: ListedEvent) => unknown): Total {
  const total = { count: 0, totalNs: 0 };
  const open = new Map<unknown, number>();
  for (const event of events) {
    if (event.name === begin) open.set(keyOf(event), event.ns);
    if (event.name !== end) continue;
    const startNs = open.get(keyOf(event));
    if (startNs !== undefined) add(total, event.ns - startNs);
    open.delete(keyOf(event));
  }
  return total;
}

function threadStates(events: ListedEvent[]) {
  type State = 'running' | 'woken' | 'preempted' | 'blocked';
  const spent = { running: 0, woken: 0, preempted: 0, blocked: 0 };
  const wakeups = { count: 0, totalNs: 0, maxNs: 0 };
  const latest = new Map<number, { state: State; ns: number }>();
  function move(tid: number, state: State, ns: number): void {
    if (tid === 0) return;
    const before = latest.get(tid);
    if (before) spent[before.state] += ns - before.ns;
    if (before?.state === 'woken' && state === 'running') {
      add(wakeups, ns - before.ns);
      wakeups.maxNs = Math.max(wakeups.maxNs, ns - before.ns);
    }
    latest.set(tid, { state, ns });
  }
  const wakeup = events.some(({ name }) => name === 'sched_wakeup') ? 'sched_wakeup' : 'sched_waking';
  for (const event of events) {
    if (event.name === 'sched_switch') {
      move(field(event, 'prev_tid'), field(event, 'prev_state') & 0xff ? 'blocked' : 'preempted', event.ns);
      move(field(event, 'next_tid'), 'running', event.ns);
    } else if (event.name === wakeup || event.name === 'sched_wakeup_new') {
      const tid = field(event, 'tid');
      if ((latest.get(tid)?.state ?? 'blocked') === 'blocked') move(tid, 'woken', event.ns);
    }
  }
  const { running, woken, preempted, blocked } = spent;
  return { runningNs: running, runnableNs: woken + preempted, blockedNs: blocked, threads: latest.size, wakeups };
}

/**
 * `listed` is in the order in which it was written. In `text`, that order also holds within an instant, and every event
 * names its thread. In `ctf`, an instant's events go by CPU, and threads follow from the switches.
 */
export function oracle(listed: ListedEvent[], format: 'ctf' | 'text' = 'ctf') {
  const isText = format === 'text';
  const events = listed.toSorted((a, b) => a.ns - b.ns || (isText ? 0 : a.cpu - b.cpu));
  const byCpu = ({ cpu }: ListedEvent): number => cpu;
  const bySector = (event: ListedEvent): string => `${field(event, 'dev')} ${field(event, 'sector')}`;
  return {
    cpu: cpuTime(events),
    ...callsAndBytes(isText ? events : withScheduledThreads(events)),
    irq: {
      hard: paired(events, 'irq_handler_entry', 'irq_handler_exit', byCpu),
      soft: paired(events, 'irq_softirq_entry', 'irq_softirq_exit', byCpu),
    },
    block: paired(events, 'block_rq_issue', 'block_rq_complete', bySector),
    threadStates: threadStates(events),
  };
}
