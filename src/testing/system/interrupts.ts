/** Interrupt handlers. Each is made when its cause is known, and runs when it is due. */
import { EVENTS, textId } from './kernelEvents';
import type { Cpu, Machine, Steps, Thread } from './machine';
import { wake } from './scheduler';

export const DISK = { device: 8 << 20, name: textId('sda') };

const TIMER_LINE = { irq: 11, name: textId('arch_timer') };
const DISK_LINE = { irq: 27, name: textId('ahci') };
const NETWORK_LINE = { irq: 28, name: textId('eth0') };
const VECTORS = { timer: 1, netRx: 3, block: 4, rcu: 9 };
const START_TICK = textId('Start scheduler-tick');
const END_TICK = textId('End scheduler-tick');
const TICK_FUNCTION = 0x81109a40;
const WAKE_FUNCTION = 0x810f7b10;

function* hardIrq(machine: Machine, line: typeof TIMER_LINE, vector?: number, body?: Steps): Steps {
  machine.emit(EVENTS.irqEntry, line.irq, line.name);
  yield machine.heavyTailed(1200);
  if (body) yield* body;
  if (vector !== undefined) machine.emit(EVENTS.softRaise, vector);
  yield machine.about(400);
  machine.emit(EVENTS.irqExit, line.irq, 1);
  yield machine.about(400);
}

function* softIrq(machine: Machine, vector: number, medianNs: number, body?: Steps): Steps {
  machine.emit(EVENTS.softEntry, vector);
  yield machine.heavyTailed(medianNs);
  if (body) yield* body;
  machine.emit(EVENTS.softExit, vector);
  yield machine.about(300);
}

function* expire(machine: Machine, timer: number, callback: number, body: Steps): Steps {
  machine.emit(EVENTS.timerCancel, timer);
  yield machine.about(200);
  machine.emit(EVENTS.timerEntry, timer, machine.now, callback);
  yield machine.about(500);
  yield* body;
  machine.emit(EVENTS.timerExit, timer);
  yield machine.about(200);
}

function* account(machine: Machine, cpu: Cpu): Steps {
  const { noise, sliceNs } = machine.workload;
  if (noise > 0) machine.emit(EVENTS.rcu, START_TICK);
  yield machine.about(1500);
  if (noise > 0) machine.emit(EVENTS.rcu, END_TICK);
  if (cpu.queue.length > 0 && machine.now - cpu.switchedNs >= sliceNs) cpu.mustSwitch = true;
}

function* freeDead(machine: Machine, cpu: Cpu): Steps {
  for (const { comm, tid, priority } of cpu.dead.splice(0)) {
    machine.emit(EVENTS.free, comm, tid, priority);
    yield machine.about(2000);
  }
}

export function* tick(machine: Machine, cpu: Cpu): Steps {
  const { tickNs } = machine.workload;
  const nextNs = (Math.floor(machine.now / tickNs) + 1) * tickNs + machine.below(2000);
  machine.interrupt(cpu, nextNs, tick(machine, cpu));
  if (!cpu.current && cpu.dead.length === 0) return;
  const timer = 0x7fc14000 + cpu.id * 0x40000;
  const vector = cpu.dead.length > 0 || machine.random() < 0.3 ? VECTORS.rcu : VECTORS.timer;
  yield* hardIrq(machine, TIMER_LINE, vector, expire(machine, timer, TICK_FUNCTION, account(machine, cpu)));
  machine.emit(EVENTS.timerStart, timer, TICK_FUNCTION, nextNs, nextNs);
  yield* softIrq(machine, vector, 1500, vector === VECTORS.rcu ? freeDead(machine, cpu) : undefined);
}

export function startTimer(machine: Machine, thread: Thread, ns: number): void {
  const timer = 0x41003e80 + thread.tid * 0x4000;
  machine.emit(EVENTS.timerStart, timer, WAKE_FUNCTION, ns, ns);
  const expiry = expire(machine, timer, WAKE_FUNCTION, wake(machine, thread));
  machine.interrupt(thread.cpu, ns, hardIrq(machine, TIMER_LINE, undefined, expiry));
}

export function* packetArrives(machine: Machine, thread: Thread): Steps {
  yield* hardIrq(machine, NETWORK_LINE, VECTORS.netRx);
  yield* softIrq(machine, VECTORS.netRx, 6000, wake(machine, thread));
}

function* complete(machine: Machine, thread: Thread, sector: number, bytes: number, rwbs: number): Steps {
  machine.emit(EVENTS.complete, DISK.device, sector, Math.ceil(bytes / 512), 0, rwbs);
  yield machine.about(1500);
  if (--thread.requestsInFlight === 0 && thread.isBlocked) yield* wake(machine, thread);
}

export function* diskAnswers(machine: Machine, thread: Thread, sector: number, bytes: number, rwbs: number): Steps {
  yield* hardIrq(machine, DISK_LINE, VECTORS.block);
  yield* softIrq(machine, VECTORS.block, 2000, complete(machine, thread, sector, bytes, rwbs));
}
