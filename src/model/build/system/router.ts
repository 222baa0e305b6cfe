/** Now that a chunk's starting state is known: gives each record to the thread that made it and to the lanes it touches. */
import { firstAbove, firstAtLeast } from '../../search';
import { WAKE_CAUSES } from '../../system';
import { BLOCKS, DIES, HARD_IRQ, PREEMPTED, SOFT_IRQ, TIMER, WAKEUP_DONE, WAKEUP_NEW, WAKING } from '../../systemSink';
import { NONE } from '../../trace';
import type { NumberedChunk } from './census';
import * as chunk from './chunk';
import { IDLE, type Records, type Segment } from './chunk';
import type { CpuState, Switches } from './cpuMerge';
import { type Shelf, ShelfPacker } from './shelf';
import * as step from './steps';
import type { Vocabulary } from './vocabulary';

export interface RouteRules extends Pick<Vocabulary, 'hardIrqCauses' | 'softIrqCauses'> {
  laneOfSubject: Int32Array;
  laneCount: number;
  shiftNs: number;
  /** By host, as in the census. */
  kinds: number[];
  shared: boolean;
}

export interface RouteTask extends NumberedChunk {
  /** The chunk's place in the input. */
  place: number;
  /** By segment. */
  states: CpuState[][];
}

const BY_THREAD = WAKE_CAUSES.indexOf('thread');
const BY_TIMER = WAKE_CAUSES.indexOf('timer');
const BY_INTERRUPT = WAKE_CAUSES.indexOf('interrupt');
/** A switch or a wake-up touches three lanes. */
const MOST_STEPS_A_RECORD = 3;

export interface Routed {
  shelf: Shelf;
  /** By lane: its steps on that shelf. */
  weights: Float64Array;
}

export class Router {
  private readonly packer: ShelfPacker;
  private readonly weights: Float64Array;
  private lane = new Int32Array(0);
  private timeNs = new Float64Array(0);
  private code = new Int32Array(0);
  private value = new Float64Array(0);
  private count = 0;
  private readonly stepsOfLane: Int32Array;
  /** These are by the CPU's lane: its thread's lane, and by level the cause that an open interrupt would be. */
  private readonly current: Int32Array;
  private readonly open: Int32Array[];
  private readonly borrowed = new Map<number, Switches>();

  constructor(private readonly rules: RouteRules) {
    const column = () => new Int32Array(rules.laneCount);
    this.packer = new ShelfPacker(rules.shared);
    this.weights = new Float64Array(rules.laneCount);
    this.stepsOfLane = column();
    this.current = column();
    this.open = [column(), column(), column()];
  }

  /** All that has been routed so far. */
  get routed(): Routed {
    return { shelf: this.packer.shelf, weights: this.weights };
  }

  /** `tasksLeft` includes this one. */
  route(task: RouteTask, records: Records, tasksLeft: number): void {
    const room = MOST_STEPS_A_RECORD * records.head.length;
    if (room > this.lane.length) {
      const length = Math.ceil(1.25 * room);
      [this.lane, this.code] = [new Int32Array(length), new Int32Array(length)];
      [this.timeNs, this.value] = [new Float64Array(length), new Float64Array(length)];
    }
    this.count = 0;
    const lanes = task.subjects.map((subject) => this.rules.laneOfSubject[subject]);
    task.segments.forEach((segment, i) => {
      this.resume(task.states[i]);
      this.routeSegment(task, records, segment, lanes);
    });
    this.sortByLane(task.place, tasksLeft);
  }

  private resume(states: CpuState[]): void {
    const { laneOfSubject } = this.rules;
    const laneOf = (thread: number) => (thread < 0 ? thread : laneOfSubject[thread]);
    this.borrowed.clear();
    for (const { cpu, thread, interrupts, borrowed } of states) {
      const lane = laneOfSubject[cpu];
      this.current[lane] = laneOf(thread);
      interrupts.forEach((which, level) => {
        this.open[level][lane] = which === NONE ? NONE : this.causeOf(level, which);
      });
      if (borrowed) this.borrowed.set(lane, { ...borrowed, threads: borrowed.threads.map(laneOf) });
    }
  }

  private causeOf(level: number, which: number): number {
    const { hardIrqCauses, softIrqCauses } = this.rules;
    return level === HARD_IRQ ? hardIrqCauses[which] : level === SOFT_IRQ ? softIrqCauses[which] : BY_TIMER;
  }

  private routeSegment(
    { labels, stacks }: RouteTask,
    records: Records,
    { first, end, host }: Segment,
    lanes: Int32Array,
  ): void {
    const { timeNs, head, actor, value } = records;
    const { current } = this;
    const [hard, soft, timer] = this.open;
    const { shiftNs, kinds } = this.rules;
    const has = (wakeStep: number) => (kinds[host] & (1 << (chunk.WAKE + wakeStep))) !== 0;
    const [hasWaking, hasWakeup] = [has(WAKING), has(WAKEUP_DONE)];
    const borrows = this.borrowed.size > 0;
    for (let row = first; row < end; row++) {
      const kind = head[row] & chunk.KIND_MASK;
      const cpu = head[row] === kind ? NONE : lanes[(head[row] >> chunk.KIND_BITS) - 1];
      const ns = timeNs[row] - shiftNs;
      const number = value[row] | 0;
      let thread = actor[row];
      if (thread >= 0) thread = lanes[thread];
      else if (thread === NONE && cpu !== NONE) thread = borrows ? this.borrowedThread(cpu, timeNs[row]) : current[cpu];
      switch (kind) {
        case chunk.SWITCH + PREEMPTED:
        case chunk.SWITCH + BLOCKS:
        case chunk.SWITCH + DIES: {
          const next = number < 0 ? number : lanes[number];
          this.add(thread, ns, step.SWITCHED_OUT + kind - chunk.SWITCH, 0, 0);
          this.add(next, ns, step.SWITCHED_IN, 0, 0);
          if (cpu === NONE) break;
          this.add(cpu, ns, step.OCCUPIED, next < 0 ? NONE : next, thread < 0 ? NONE : thread);
          current[cpu] = next;
          hard[cpu] = soft[cpu] = timer[cpu] = NONE;
          break;
        }
        case chunk.WAKE + WAKING:
          if (number >= 0) this.wake(ns, cpu, thread, lanes[number], hasWakeup ? step.BEING_WOKEN : step.WOKEN);
          break;
        case chunk.WAKE + WAKEUP_DONE:
          if (number < 0) break;
          if (hasWaking) this.add(lanes[number], ns, step.WOKEN, NONE, 0);
          else this.wake(ns, cpu, thread, lanes[number], step.WOKEN);
          break;
        case chunk.WAKE + WAKEUP_NEW:
          if (number >= 0) this.wake(ns, cpu, thread, lanes[number], step.BORN);
          break;
        case chunk.ENTER_INTERRUPT + HARD_IRQ:
          hard[cpu] = this.causeOf(HARD_IRQ, labels[number]);
          this.add(cpu, ns, step.HARD_ENTERED, labels[number], 0);
          break;
        case chunk.ENTER_INTERRUPT + SOFT_IRQ:
          soft[cpu] = this.causeOf(SOFT_IRQ, number);
          this.add(cpu, ns, step.SOFT_ENTERED, number, 0);
          break;
        case chunk.ENTER_INTERRUPT + TIMER:
          timer[cpu] = BY_TIMER;
          break;
        case chunk.LEAVE_INTERRUPT + HARD_IRQ:
          hard[cpu] = NONE;
          this.add(cpu, ns, step.HARD_LEFT, 0, 0);
          break;
        case chunk.LEAVE_INTERRUPT + SOFT_IRQ:
          soft[cpu] = NONE;
          this.add(cpu, ns, step.SOFT_LEFT, 0, 0);
          break;
        case chunk.LEAVE_INTERRUPT + TIMER:
          timer[cpu] = NONE;
          break;
        case chunk.ENTER_CALL:
          this.add(thread, ns, step.CALL_ENTERED, labels[number], 0);
          break;
        case chunk.LEAVE_CALL:
          this.add(thread, ns, step.CALL_LEFT, 0, value[row]);
          break;
        case chunk.ENTER_FUNCTION:
          this.add(thread < 0 ? cpu : thread, ns, step.FUNCTION_ENTERED, labels[number], 0);
          break;
        case chunk.LEAVE_FUNCTION:
          this.add(thread < 0 ? cpu : thread, ns, step.FUNCTION_LEFT, number === NONE ? NONE : labels[number], 0);
          break;
        case chunk.SAMPLE:
          this.add(thread === NONE ? cpu : thread, ns, step.SAMPLED, stacks[number], 0);
          break;
        case chunk.FORK:
        case chunk.EXIT:
          this.add(thread, ns, kind === chunk.FORK ? step.FORKED : step.EXITING, 0, 0);
          break;
        case chunk.READ_SIZE:
        case chunk.WRITE_SIZE:
          this.add(thread, ns, step.SIZED, kind - chunk.READ_SIZE, value[row]);
          break;
        default:
          this.add(thread, ns, kind === chunk.ISSUE ? step.ISSUED : step.COMPLETED, 0, value[row]);
      }
    }
  }

  private borrowedThread(cpu: number, ns: number): number {
    const switches = this.borrowed.get(cpu);
    if (!switches) return this.current[cpu];
    return switches.threads[(switches.winsTies ? firstAbove : firstAtLeast)(switches.timeNs, ns)];
  }

  /** The cause is the innermost of what the CPU is in. The idle task wakes no one, so there it was an interrupt. */
  private wake(ns: number, cpu: number, thread: number, woken: number, kind: number): void {
    let cause = NONE;
    if (cpu !== NONE) {
      cause = this.open[TIMER][cpu];
      if (cause === NONE) cause = this.open[HARD_IRQ][cpu];
      if (cause === NONE) cause = this.open[SOFT_IRQ][cpu];
    }
    if (cause === NONE && thread !== NONE) cause = thread === IDLE || thread === woken ? BY_INTERRUPT : BY_THREAD;
    this.add(woken, ns, kind, cause, 0);
    if (cause !== NONE) this.add(cause === BY_THREAD ? thread : cpu, ns, step.WOKE_OTHER, woken, 0);
  }

  private add(lane: number, ns: number, kind: number, argument: number, value: number): void {
    if (lane < 0) return;
    const row = this.count++;
    this.lane[row] = lane;
    this.timeNs[row] = ns;
    this.code[row] = (argument << step.STEP_BITS) | kind;
    this.value[row] = value;
    this.stepsOfLane[lane]++;
  }

  private sortByLane(place: number, tasksLeft: number): void {
    const { count, stepsOfLane: next } = this;
    const used: number[] = [];
    for (let lane = 0; lane < next.length; lane++) if (next[lane] > 0) used.push(lane);
    const block = this.packer.add(place, count, used.length, tasksLeft);
    block.lanes.set(used);
    used.forEach((lane, i) => {
      block.starts[i + 1] = block.starts[i] + next[lane];
      this.weights[lane] += next[lane];
      next[lane] = block.starts[i];
    });
    this.scatter(block);
    next.fill(0);
  }

  private scatter(block: step.Block): void {
    const { count, lane, timeNs, code, value, stepsOfLane: next } = this;
    for (let row = 0; row < count; row++) {
      const to = next[lane[row]]++;
      block.timeNs[to] = timeNs[row];
      block.code[to] = code[row];
      block.value[to] = value[row];
    }
  }
}
