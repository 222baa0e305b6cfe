/** What a simulated thread can do. A program computes by yielding nanoseconds, and calls these with `yield*`. */
import { DISK, diskAnswers, packetArrives, startTimer } from './interrupts';
import { CALLS, type CallName, EVENTS, LEAVES, RWBS, textId } from './kernelEvents';
import type { Machine, Steps, Thread } from './machine';
import { enqueue, wake } from './scheduler';
import type { ThreadSpec } from './workload';

export const PID_NAMESPACE = 4026531836;

const BUFFER = 0x7f3a5c001000;
const FUTEX_WAIT = 128;
const FUTEX_WAKE = 129;
const CLONE_THREAD = 0x3d0f00;
const CLONE_PROCESS = 0x1200011;
const AT_FDCWD = -100;
const ENOENT = -2;

/** A counting semaphore on a futex. */
export class Semaphore {
  count = 0;
  readonly waiters: Thread[] = [];
  constructor(readonly address = 0x55d0c8a4e040) {}
}

export class SystemCalls {
  constructor(
    readonly machine: Machine,
    readonly thread: Thread,
  ) {}

  get now(): number {
    return this.machine.now;
  }

  /** Time in the kernel, with the memory events that it causes. */
  private *work(ns: number): Steps {
    const { machine } = this;
    const pairs = Math.floor(machine.random() * machine.workload.noise + machine.random());
    const stepNs = Math.ceil(ns / (2 * pairs + 1));
    for (let pair = 0; pair < pairs; pair++) {
      const kind = machine.below(4);
      const slot = machine.below(1 << 12);
      const address = 0x12000000 + slot * 64;
      const site = 0x81200000 + (slot % 24) * 0x1d35;
      const bytes = 32 << (slot % 6);
      yield stepNs;
      if (kind < 2) machine.emit(EVENTS.pageAlloc, address, 0x100000 + slot, 0, 0x14200ca, 1);
      else machine.emit(kind === 2 ? EVENTS.kmalloc : EVENTS.cacheAlloc, site, address, bytes - 8, bytes, 0x14000c0);
      yield stepNs;
      if (kind < 2) machine.emit(EVENTS.pageFree, address, 0x100000 + slot, 0);
      else machine.emit(kind === 2 ? EVENTS.kfree : EVENTS.cacheFree, site + 0x2b1, address);
    }
    yield stepNs;
  }

  /** Returns once the thread has been woken and has a CPU again. */
  private block(leaves = LEAVES.sleeping): number {
    this.thread.leaves = leaves;
    return this.machine.about(1000);
  }

  private leave(name: CallName, result: number, address = 0): number {
    this.machine.emit(CALLS[name].exit, result, address);
    return this.machine.about(300);
  }

  /** A call that does not block and takes just that long on the CPU. */
  *call(name: CallName, ns: number, result = 0, a = 3, b = 0, c = 0): Steps {
    this.machine.emit(CALLS[name].entry, a, name === 'openat' ? b || textId('.') : b, c);
    yield* this.work(ns);
    yield this.leave(name, result);
  }

  /** From the page cache. */
  read(bytes: number): Steps {
    return this.call('read', this.machine.heavyTailed(1000 + bytes / 8), bytes, 5, bytes);
  }

  write(bytes: number): Steps {
    return this.call('write', this.machine.heavyTailed(3000 + bytes / 4), bytes, 6, BUFFER, bytes);
  }

  send(bytes: number): Steps {
    return this.call('sendto', this.machine.heavyTailed(7000 + bytes / 8), bytes, 7, BUFFER, bytes);
  }

  /** Opens a file, which now and then is missing, and reads or maps it. */
  *loadFile(path: string, bytes: number): Steps {
    const { machine } = this;
    const isMissing = machine.random() < 0.1;
    yield* this.call('openat', machine.heavyTailed(3500), isMissing ? ENOENT : 5, AT_FDCWD, textId(path));
    if (isMissing) return;
    yield* this.call('newfstat', machine.heavyTailed(700), 0, 5);
    if (machine.random() < 0.3) yield* this.call('lseek', machine.heavyTailed(350), 0, 5);
    if (machine.random() < 0.2) yield* this.call('mmap', machine.heavyTailed(3000), BUFFER, 0, bytes, 1);
    else yield* this.read(bytes);
    yield* this.call('close', machine.heavyTailed(600), 0, 5);
  }

  private *awaitDisk(requests: number, bytes: number, rwbs: number, diskNs?: number): Steps {
    const { machine, thread } = this;
    for (let request = 0; request < requests; request++) {
      yield* this.work(machine.heavyTailed(5000));
      const sector = 8 * machine.below(2 ** 28);
      machine.emit(EVENTS.issue, DISK.device, sector, Math.ceil(bytes / 512), bytes, thread.tid, rwbs, thread.comm);
      thread.requestsInFlight++;
      const doneNs = this.now + (diskNs ?? machine.heavyTailed(machine.workload.diskNs));
      machine.interrupt(thread.cpu, doneNs, diskAnswers(machine, thread, sector, bytes, rwbs));
    }
    yield machine.about(1500);
    if (thread.requestsInFlight > 0) yield this.block(LEAVES.onDisk);
  }

  *readDisk(bytes: number, diskNs?: number, name: 'read' | 'pread64' = 'read'): Steps {
    this.machine.emit(CALLS[name].entry, 8, bytes);
    yield* this.awaitDisk(1, bytes, RWBS.read, diskNs);
    yield this.leave(name, bytes, BUFFER);
  }

  /** Its requests are in flight together. */
  *fsync(requests = 2, diskNs?: number): Steps {
    this.machine.emit(CALLS.fsync.entry, 6);
    yield* this.awaitDisk(requests, 16384, RWBS.write, diskNs);
    yield this.leave('fsync', 0);
  }

  /** Blocks until the packet comes, unless it is there already. */
  *receive(bytes: number, arrivalNs: number): Steps {
    const { machine, thread } = this;
    machine.emit(CALLS.recvfrom.entry, 7, 65536);
    yield* this.work(machine.heavyTailed(2000));
    if (arrivalNs > this.now) {
      machine.interrupt(thread.allowed[0], arrivalNs, packetArrives(machine, thread));
      yield this.block();
    }
    yield this.leave('recvfrom', bytes, BUFFER);
  }

  *sleepUntil(ns: number): Steps {
    if (ns <= this.now) return;
    this.machine.emit(CALLS.nanosleep.entry, BUFFER);
    yield this.machine.about(900);
    startTimer(this.machine, this.thread, Math.round(ns));
    yield this.block();
    yield this.leave('nanosleep', 0);
  }

  sleep(ns: number): Steps {
    return this.sleepUntil(this.now + ns);
  }

  *wait(semaphore: Semaphore): Steps {
    this.machine.emit(CALLS.futex.entry, semaphore.address, FUTEX_WAIT);
    yield this.machine.heavyTailed(900);
    if (semaphore.count > 0) semaphore.count--;
    else {
      semaphore.waiters.push(this.thread);
      yield this.block();
    }
    yield this.leave('futex', 0, semaphore.address);
  }

  *post(semaphore: Semaphore): Steps {
    this.machine.emit(CALLS.futex.entry, semaphore.address, FUTEX_WAKE, 1);
    yield this.machine.heavyTailed(700);
    const waiter = semaphore.waiters.shift();
    if (waiter) {
      this.thread.isAtomic = true;
      yield* wake(this.machine, waiter);
      this.thread.isAtomic = false;
    } else semaphore.count++;
    yield this.leave('futex', waiter ? 1 : 0, semaphore.address);
  }

  /** Starts a process, or a thread of this one. */
  *fork(spec: ThreadSpec, asThread = false): Steps {
    const { machine, thread } = this;
    machine.emit(CALLS.clone.entry, asThread ? CLONE_THREAD : CLONE_PROCESS);
    yield* this.work(machine.heavyTailed(asThread ? 15e3 : 70e3));
    function* program(os: SystemCalls): Steps {
      yield os.leave('clone', 0);
      yield* spec.program(os);
    }
    const child = machine.addThread({ ...spec, program }, asThread ? thread.pid : undefined);
    const { comm, tid, pid } = thread;
    machine.emit(EVENTS.fork, comm, tid, pid, PID_NAMESPACE, comm, child.tid, child.tid, child.pid, PID_NAMESPACE);
    enqueue(machine, child, EVENTS.wakeupNew);
    yield machine.about(2000);
    yield this.leave('clone', child.tid);
  }

  *exit(): Steps {
    const { machine, thread } = this;
    machine.emit(CALLS[thread.tid === thread.pid ? 'exit_group' : 'exit'].entry);
    yield* this.work(machine.heavyTailed(40e3));
    machine.emit(EVENTS.exit, thread.comm, thread.tid, thread.priority);
    machine.threads.delete(thread);
    yield machine.about(8000);
    yield this.block(LEAVES.dead);
  }
}
