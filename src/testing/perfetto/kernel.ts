/** A recording as Perfetto's bundles of ftrace events. */
import { EVENTS, type KernelEvent, LEAVES, type Recording, RWBS, TEXTS } from '../system/kernelEvents';
import { type Message, packed } from './protobuf';
import { BOOT_START_NS } from './trackEvents';

const stateOf = (state: number): number => (state === LEAVES.dead ? 16 : state === LEAVES.preempted ? 256 : state);
const userDevice = (device: number): number => ((device >>> 20) << 8) + (device & 0xff) + (device & 0xfff00) * 4096;
const direction = (rwbs: number): string => (rwbs === RWBS.write ? 'WS' : 'R');

function payloadOf({ type, values }: KernelEvent): Message | undefined {
  const [a, b, c, d, e, f, g] = values;
  const woken = () => ({ 1: TEXTS[a], 2: b, 3: c + 100, 5: d });
  switch (type) {
    case EVENTS.switch:
      return { 4: { 1: TEXTS[a], 2: b, 3: c + 100, 4: stateOf(d), 5: TEXTS[e], 6: f, 7: g + 100 } };
    case EVENTS.waking:
      return { 20: woken() };
    case EVENTS.wakeup:
      return { 17: woken() };
    case EVENTS.wakeupNew:
      return { 114: woken() };
    case EVENTS.fork:
      return { 239: { 1: TEXTS[a], 2: b, 3: TEXTS[e], 4: f } };
    case EVENTS.exit:
      return { 238: { 1: TEXTS[a], 2: b } };
    case EVENTS.irqEntry:
      return { 36: { 1: a, 2: TEXTS[b] } };
    case EVENTS.irqExit:
      return { 37: { 1: a, 2: b } };
    case EVENTS.softEntry:
      return { 24: { 1: a } };
    case EVENTS.softExit:
      return { 25: { 1: a } };
    case EVENTS.timerEntry:
      return { 553: {} };
    case EVENTS.timerExit:
      return { 554: {} };
    case EVENTS.issue:
      return { 45: { 1: userDevice(a), 2: b, 3: c, 4: d, 5: direction(f), 6: TEXTS[g] } };
    case EVENTS.complete:
      return { 125: { 1: userDevice(a), 2: b, 3: c, 4: d, 5: direction(e) } };
    default:
      return undefined;
  }
}

export const isInPerfetto = ({ name }: { name: string }): boolean =>
  /^(sched_(switch|wak|process_(fork|exit))|irq_(handler|softirq_e)|timer_hrtimer_expire|block_)/.test(name);

class Bundle {
  count = 0;
  private readonly events: Message[] = [];
  private readonly names: string[] = [];
  private readonly columns: Record<number, number[]> = {};
  private readonly lastNs: Record<number, number> = { 1: 0, 7: 0 };

  add(event: KernelEvent, isCompact: boolean): void {
    const ns = BOOT_START_NS + event.ns;
    const [a, b, c, d, e, f, g] = event.values;
    this.count++;
    if (isCompact && event.type === EVENTS.switch)
      this.addRow(1, ns, { 2: stateOf(d), 3: f, 4: g + 100, 6: this.name(e) });
    else if (isCompact && event.type === EVENTS.waking)
      this.addRow(7, ns, { 8: b, 9: d, 10: c + 100, 11: this.name(a) });
    else this.events.push({ 1: ns, 2: event.tid, ...payloadOf(event) });
  }

  packet(cpu: number): Message {
    const columns = Object.entries(this.columns).map(([field, values]) => [field, packed(values)]);
    const compact = columns.length > 0 ? { ...Object.fromEntries(columns), 5: this.names } : undefined;
    return { 1: { 1: cpu, 2: this.events, 4: compact }, 10: 2 };
  }

  private name(text: number): number {
    if (!this.names.includes(TEXTS[text])) this.names.push(TEXTS[text]);
    return this.names.indexOf(TEXTS[text]);
  }

  private addRow(timeField: number, ns: number, row: Record<number, number>): void {
    for (const [field, value] of Object.entries({ ...row, [timeField]: ns - this.lastNs[timeField] })) {
      this.columns[Number(field)] ??= [];
      this.columns[Number(field)].push(value);
    }
    this.lastNs[timeField] = ns;
  }
}

export function writeBundles(
  recording: Recording,
  { isCompact = false, eventsPerBundle = 40 },
  take: (packet: Message) => void,
): void {
  const bundles = Array.from({ length: recording.cpus }, () => new Bundle());
  const wanted = new Set(Object.values(EVENTS).filter(isInPerfetto));
  recording.play((event) => {
    const { cpu } = event;
    if (wanted.has(event.type)) bundles[cpu].add(event, isCompact);
    if (bundles[cpu].count < eventsPerBundle) return;
    take(bundles[cpu].packet(cpu));
    bundles[cpu] = new Bundle();
  });
  for (const [cpu, bundle] of bundles.entries()) if (bundle.count > 0) take(bundle.packet(cpu));
}
