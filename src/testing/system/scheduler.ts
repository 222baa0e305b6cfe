/** Run queues: where a woken thread goes, and which thread a CPU takes next. */
import { EVENTS, LEAVES, textId } from './kernelEvents';
import { type Cpu, DEFAULT_PRIORITY, type Machine, type Steps, type Thread } from './machine';

const START_SWITCH = textId('Start context switch');
const END_SWITCH = textId('End context switch');
const LEAVE_IDLE = 2 ** 32 - 1;

function migrate(machine: Machine, thread: Thread, to: Cpu): void {
  if (thread.cpu !== to) machine.emit(EVENTS.migrate, thread.comm, thread.tid, thread.priority, thread.cpu.id, to.id);
  thread.cpu = to;
}

/** Queues a thread on the least loaded CPU, and among equals on its last one. */
export function enqueue(machine: Machine, thread: Thread, type = EVENTS.wakeup): void {
  let cpu = thread.cpu;
  for (let i = 0; i < thread.allowed.length && cpu.load > 0; i++) {
    if (thread.allowed[i].load < cpu.load) cpu = thread.allowed[i];
  }
  migrate(machine, thread, cpu);
  machine.emit(type, thread.comm, thread.tid, thread.priority, cpu.id);
  if (cpu.current && thread.priority < cpu.current.priority) {
    cpu.queue.unshift(thread);
    cpu.mustSwitch = true;
  } else cpu.queue.push(thread);
  if (!cpu.current || cpu.mustSwitch) machine.alert(cpu, machine.now + machine.heavyTailed(2500));
}

export function* wake(machine: Machine, thread: Thread): Steps {
  thread.isBlocked = false;
  machine.emit(EVENTS.waking, thread.comm, thread.tid, thread.priority, thread.cpu.id);
  yield machine.about(900);
  enqueue(machine, thread);
  yield machine.about(400);
}

/** A thread that waits behind another on some other CPU, and may run on this one. */
function steal(machine: Machine, cpu: Cpu): Thread | undefined {
  for (const { current, queue } of machine.cpus) {
    if (!current || queue.length === 0) continue;
    const at = queue.findIndex(({ allowed }) => allowed.includes(cpu));
    if (at < 0) continue;
    const [thread] = queue.splice(at, 1);
    migrate(machine, thread, cpu);
    return thread;
  }
}

/**
 * The switch comes before any time passes, so that nobody can wake a thread between its decision to block and its
 * leaving the CPU.
 */
export function* switchThreads(machine: Machine, cpu: Cpu): Steps {
  const previous = cpu.current;
  const isNoisy = machine.workload.noise > 0;
  if (isNoisy && !previous) {
    machine.emit(EVENTS.idle, LEAVE_IDLE, cpu.id);
    yield machine.about(700);
  }
  const next = cpu.queue.shift() ?? steal(machine, cpu);
  if (isNoisy) {
    machine.emit(EVENTS.rcu, START_SWITCH);
    machine.emit(EVENTS.rcu, END_SWITCH);
  }
  machine.emit(
    EVENTS.switch,
    previous?.comm ?? cpu.idleComm,
    previous?.tid ?? 0,
    previous?.priority ?? DEFAULT_PRIORITY,
    previous ? previous.leaves || (machine.random() < 0.5 ? LEAVES.preempted : LEAVES.runnable) : LEAVES.runnable,
    next?.comm ?? cpu.idleComm,
    next?.tid ?? 0,
    next?.priority ?? DEFAULT_PRIORITY,
  );
  if (previous) {
    if (previous.leaves === LEAVES.dead) cpu.dead.push(previous);
    else if (previous.leaves) previous.isBlocked = true;
    else cpu.queue.push(previous);
    previous.leaves = 0;
  }
  cpu.current = next;
  cpu.switchedNs = machine.now;
  cpu.mustSwitch = false;
  yield machine.about(1200);
  if (isNoisy && !next) machine.emit(EVENTS.idle, 1, cpu.id);
}
