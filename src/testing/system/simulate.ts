/** A seeded simulation of a small Linux system. Each CPU is a coroutine, and the one that is due first goes next. */
import { DISK, tick } from './interrupts';
import { EVENTS, type Recording } from './kernelEvents';
import { type Cpu, Machine, type Steps, type Thread } from './machine';
import { enqueue, switchThreads } from './scheduler';
import { PID_NAMESPACE, SystemCalls } from './systemCalls';
import { type Workload, withDefaults } from './workload';

const DUMP_STATUS = { waitsForCpu: 2, waits: 5 };

/** Takes a thread's next step, and gives its length. */
function advance(machine: Machine, thread: Thread): number {
  thread.steps ??= thread.program(new SystemCalls(machine, thread));
  const step = thread.steps.next();
  if (!step.done) return Math.ceil(step.value);
  thread.steps = new SystemCalls(machine, thread).exit();
  return 0;
}

function* runCpu(machine: Machine, cpu: Cpu): Steps {
  for (;;) {
    const thread = cpu.current;
    const interruptNs = cpu.interrupts.peekValue() as number;
    if (thread?.leaves) yield* switchThreads(machine, cpu);
    else if (thread?.isAtomic) {
      yield thread.leftNs;
      thread.leftNs = advance(machine, thread);
    } else if (interruptNs <= machine.now) yield* cpu.interrupts.pop() as Steps;
    else if (cpu.queue.length > 0 && (!thread || cpu.mustSwitch)) yield* switchThreads(machine, cpu);
    else if (thread && thread.leftNs <= 0) thread.leftNs = advance(machine, thread);
    else {
      const startNs = machine.now;
      cpu.mustSwitch = false;
      cpu.canBeInterrupted = true;
      yield thread ? Math.min(thread.leftNs, interruptNs - startNs) : interruptNs - startNs;
      cpu.canBeInterrupted = false;
      if (thread) thread.leftNs -= machine.now - startNs;
    }
  }
}

function dumpState(machine: Machine): void {
  machine.now = 0;
  machine.cpu = machine.cpus[0];
  machine.emit(EVENTS.dumpStart);
  for (const { tid, pid, comm, isBlocked, cpu } of machine.threads) {
    const status = isBlocked ? DUMP_STATUS.waits : DUMP_STATUS.waitsForCpu;
    machine.emitAll(EVENTS.dumpThread, [tid, tid, pid, pid, 1, 1, comm, 0, 5, 1, status, 0, PID_NAMESPACE, cpu.id]);
  }
  machine.emit(EVENTS.dumpDisk, DISK.device, DISK.name);
  machine.emit(EVENTS.dumpEnd);
}

function runUntil(machine: Machine, coroutines: Steps[], endNs: number): void {
  const { dueNs, cpus, workload } = machine;
  while (machine.eventCount < workload.maxEvents && machine.threads.size + machine.cpu.load > 0) {
    let first = 0;
    for (let id = 1; id < dueNs.length; id++) if (dueNs[id] < dueNs[first]) first = id;
    if (dueNs[first] >= endNs) return;
    machine.now = dueNs[first];
    machine.cpu = cpus[first];
    dueNs[first] = machine.now + (coroutines[first].next().value as number);
  }
}

/** The first event is the state dump, at time 0. Events of one instant come in the order of their CPUs. */
export function simulate(given: Workload): Recording {
  const workload = withDefaults(given);
  return {
    cpus: workload.cpus,
    play(listener) {
      const machine = new Machine(workload, listener);
      for (const specs of workload.processes()) {
        let pid: number | undefined;
        for (const spec of specs) {
          const thread = machine.addThread(spec, pid);
          pid = thread.pid;
          enqueue(machine, thread, EVENTS.wakeupNew);
        }
      }
      for (const cpu of machine.cpus) machine.interrupt(cpu, machine.now, tick(machine, cpu));
      const coroutines = machine.cpus.map((cpu) => runCpu(machine, cpu));
      runUntil(machine, coroutines, 0);
      dumpState(machine);
      runUntil(machine, coroutines, workload.durationNs);
    },
  };
}
