/** A random program's track events, written as Perfetto's SDK writes them, with what a reader must find in them. */
import { fixed64, type Message } from './protobuf';

export interface WrittenSlice {
  tid: number;
  name: string;
  /** On the boot clock. */
  startNs: number;
  endNs: number;
  args: Record<string, number>;
}

export interface ProgramListener {
  packet(packet: Message): void;
  slice?(slice: WrittenSlice): void;
  flow?(fromNs: number, toNs: number): void;
  value?(tid: number, ns: number, total: number): void;
}

export const PID = 100;
export const BOOT_START_NS = 5_000_000_000_000;
const WALL_AHEAD_NS = 1_798_000_000_000_000_123n;
const NAMES = ['RunTask', 'Layout', 'Paint', 'décoder', 'Compile "x"', 'Wait', 'GC'];
const ABOVE_DOUBLES = 0xfedc_ba98_0000_0000n;

class Thread {
  readonly open: WrittenSlice[] = [];
  private readonly interned = new Map<string, number>();
  private lastNs = 0;
  private total = 0;
  private totalWritten = 0;

  /** Threads differ in their clocks: a private one that counts microseconds on, the wall clock, and boot time. */
  constructor(
    readonly tid: number,
    private readonly listener: ProgramListener,
  ) {}

  clear(ns: number): void {
    const { tid, listener } = this;
    const [track, counter] = [ABOVE_DOUBLES + BigInt(2 * tid), ABOVE_DOUBLES + BigInt(2 * tid + 1)];
    const clocks = [
      { 1: 6, 2: ns },
      { 1: 64, 2: 77, 3: true, 4: 1000 },
    ];
    const defaults = { 58: [64, 1, undefined][tid % 3], 11: { 11: track, 31: counter } };
    listener.packet({ 10: tid, 13: 1, 42: this.lastNs === 0 || undefined, 59: defaults, 6: { 1: clocks } });
    listener.packet({ 10: tid, 60: { 1: track, 4: { 1: PID, 2: tid, 5: `worker-${tid}` } } });
    listener.packet({ 10: tid, 60: { 1: counter, 5: track, 2: 'work', 8: { 4: 10, 5: true } } });
    this.interned.clear();
    this.lastNs = ns;
    this.totalWritten = 0;
  }

  write(ns: number, event: Message, name?: string): void {
    const { tid, interned } = this;
    const isNew = name !== undefined && !interned.has(name);
    if (isNew) interned.set(name, interned.size + 1);
    const id = interned.get(name ?? '');
    this.total += 3;
    this.listener.packet({
      8: [(ns - this.lastNs) / 1000, BigInt(ns) + WALL_AHEAD_NS, ns][tid % 3],
      10: tid,
      11: { ...event, 12: this.total - this.totalWritten, ...(name === 'GC' ? { 23: name } : { 10: id }) },
      12: isNew ? { 2: { 1: id, 2: name }, 3: { 1: 1, 2: 'step' } } : undefined,
      13: 2,
    });
    this.listener.value?.(tid, ns, 10 * this.total);
    [this.lastNs, this.totalWritten] = [ns, this.total];
  }
}

/** Each step is a begin or an end, at a time of its own. */
export function playProgram(random: () => number, threadCount: number, steps: number, listener: ProgramListener): void {
  const below = (limit: number) => Math.floor(random() * limit);
  let ns = BOOT_START_NS;
  const clocks = [
    { 1: 6, 2: ns },
    { 1: 1, 2: BigInt(ns) + WALL_AHEAD_NS },
  ];
  listener.packet({ 10: 1, 6: { 1: clocks } });
  listener.packet({ 10: 1, 60: { 1: 1, 3: { 1: PID, 6: 'app' } } });
  const threads = Array.from({ length: threadCount }, (_, i) => new Thread(PID + i, listener));
  for (const thread of threads) thread.clear(ns);
  const end = (thread: Thread) => {
    thread.write(ns, { 9: 2 });
    const slice = thread.open.pop() as WrittenSlice;
    listener.slice?.({ ...slice, endNs: ns });
  };
  const flows: { id: bigint; ns: number }[] = [];
  for (let step = 0; step < steps; step++) {
    const thread = threads[below(threadCount)];
    if (random() < 20 / (200 + steps)) thread.clear(ns);
    ns += 1000 * (1 + below(50));
    if (below(6) < 1 + thread.open.length && thread.open.length > 0) {
      end(thread);
      continue;
    }
    const name = NAMES[below(NAMES.length)];
    const taken = random() < 0.2 ? flows.shift() : undefined;
    const given = random() < 0.2 ? { id: ABOVE_DOUBLES + BigInt(step), ns } : undefined;
    if (given) flows.push(given);
    if (taken) listener.flow?.(taken.ns, ns);
    const links = { 47: given && fixed64(given.id), 48: taken && fixed64(taken.id) };
    thread.write(ns, { 9: 1, 4: { 1: 1, 4: step - 5 }, ...links }, name);
    thread.open.push({ tid: thread.tid, name, startNs: ns, endNs: 0, args: { step: step - 5 } });
  }
  for (const thread of threads) {
    for (ns += 1000; thread.open.length > 0; ns += 1000) end(thread);
  }
}
