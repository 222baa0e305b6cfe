/** Now that a chunk's starting state is known: gives each record to the thread that made it and to the lanes it touches. */
import { firstAbove, firstAtLeast } from '../../search';
import { WAKE_CAUSES } from '../../system';
import { DISK_OPERATIONS, HARD_IRQ, SOFT_IRQ, TIMER, WAKEUP_DONE, WAKING } from '../../systemSink';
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

const LEVELS = 3;
const INNERMOST_FIRST = [TIMER, HARD_IRQ, SOFT_IRQ];

/** A caller is the thread, or else the CPU. The idle task's samples are not drawn. */
const [TO_ACTOR, TO_CPU, TO_CALLER] = [0, 1, 2];
const [LABEL, STACK] = [0, 1];

/**
 * By kind of record: the step that it becomes, on whose lane, and the table that renumbers its value. With a branch for
 * each, the first record of every rare kind would have the loop compiled again.
 */
const WAYS: { step: number; target: number; table: number }[] = [];
for (const [kind, becomes, target = TO_ACTOR, table = NONE] of [
  [chunk.ENTER_INTERRUPT + HARD_IRQ, step.HARD_ENTERED, TO_CPU, LABEL],
  [chunk.ENTER_INTERRUPT + SOFT_IRQ, step.SOFT_ENTERED, TO_CPU],
  [chunk.ENTER_INTERRUPT + TIMER, NONE],
  [chunk.LEAVE_INTERRUPT + HARD_IRQ, step.HARD_LEFT, TO_CPU],
  [chunk.LEAVE_INTERRUPT + SOFT_IRQ, step.SOFT_LEFT, TO_CPU],
  [chunk.LEAVE_INTERRUPT + TIMER, NONE],
  [chunk.ENTER_CALL, step.CALL_ENTERED, TO_ACTOR, LABEL],
  [chunk.LEAVE_CALL, step.CALL_LEFT],
  [chunk.ENTER_FUNCTION, step.FUNCTION_ENTERED, TO_CALLER, LABEL],
  [chunk.LEAVE_FUNCTION, step.FUNCTION_LEFT, TO_CALLER, LABEL],
  [chunk.SAMPLE, step.SAMPLED, TO_CALLER, STACK],
  [chunk.EXIT, step.EXITING],
  ...DISK_OPERATIONS.map((_, operation) => [chunk.SIZE + operation, step.SIZED + operation]),
  [chunk.ISSUE, step.ISSUED],
  [chunk.COMPLETE, step.COMPLETED],
  [chunk.FORK, step.FORKED],
]) {
  WAYS[kind] = { step: becomes, target, table };
}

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
  private readonly open: Int32Array;
  /** By step of a wake-up, as the host's records have them. */
  private readonly wakeSteps = Int32Array.of(step.WOKEN, step.WOKEN, step.BORN);
  private hasWaking = false;
  private readonly borrowed = new Map<number, Switches>();

  constructor(private readonly rules: RouteRules) {
    const column = () => new Int32Array(rules.laneCount);
    this.packer = new ShelfPacker(rules.shared);
    this.weights = new Float64Array(rules.laneCount);
    this.stepsOfLane = column();
    this.current = column();
    this.open = new Int32Array(LEVELS * rules.laneCount);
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
        this.open[LEVELS * lane + level] = which === NONE ? NONE : this.causeOf(level, which);
      });
      if (borrowed) this.borrowed.set(lane, { ...borrowed, threads: borrowed.threads.map(laneOf) });
    }
  }

  private causeOf(level: number, which: number): number {
    const { hardIrqCauses, softIrqCauses } = this.rules;
    return level === HARD_IRQ ? hardIrqCauses[which] : level === SOFT_IRQ ? softIrqCauses[which] : BY_TIMER;
  }

  private routeSegment({ labels, stacks }: RouteTask, records: Records, segment: Segment, lanes: Int32Array): void {
    const { timeNs, head, actor, value } = records;
    const { current } = this;
    const { shiftNs, kinds } = this.rules;
    const has = (wakeStep: number) => (kinds[segment.host] & (1 << (chunk.WAKE + wakeStep))) !== 0;
    this.wakeSteps[WAKING] = has(WAKEUP_DONE) ? step.BEING_WOKEN : step.WOKEN;
    this.hasWaking = has(WAKING);
    const tables = [labels, stacks];
    const borrows = this.borrowed.size > 0;
    for (let row = segment.first, { end } = segment; row < end; row++) {
      const kind = head[row] & chunk.KIND_MASK;
      const cpu = head[row] === kind ? NONE : lanes[(head[row] >> chunk.KIND_BITS) - 1];
      const ns = timeNs[row] - shiftNs;
      const number = value[row] | 0;
      let thread = actor[row];
      if (thread >= 0) thread = lanes[thread];
      else if (thread === NONE && cpu !== NONE) thread = borrows ? this.borrowedThread(cpu, timeNs[row]) : current[cpu];
      if (kind < chunk.ENTER_INTERRUPT) {
        const other = number < 0 ? number : lanes[number];
        if (kind < chunk.WAKE) this.switch(ns, cpu, thread, kind - chunk.SWITCH, other);
        else if (other >= 0) this.wake(ns, cpu, thread, kind - chunk.WAKE, other);
        continue;
      }
      const way = WAYS[kind];
      const argument = way.table === NONE || number === NONE ? number : tables[way.table][number];
      if (kind < chunk.ENTER_CALL) this.interrupt(cpu, kind, argument);
      const lane =
        way.target === TO_CPU || (way.target === TO_CALLER && thread < 0 && (thread === NONE || kind !== chunk.SAMPLE))
          ? cpu
          : thread;
      this.add(way.step === NONE ? NONE : lane, ns, way.step, argument, value[row]);
    }
  }

  private switch(ns: number, cpu: number, previous: number, leaving: number, next: number): void {
    this.add(previous, ns, step.SWITCHED_OUT + leaving, 0, 0);
    this.add(next, ns, step.SWITCHED_IN, 0, 0);
    if (cpu === NONE) return;
    this.add(cpu, ns, step.OCCUPIED, Math.max(next, NONE), Math.max(previous, NONE));
    this.current[cpu] = next;
    for (let level = 0; level < LEVELS; level++) this.open[LEVELS * cpu + level] = NONE;
  }

  private interrupt(cpu: number, kind: number, which: number): void {
    const level = (kind - chunk.ENTER_INTERRUPT) % LEVELS;
    this.open[LEVELS * cpu + level] = kind < chunk.LEAVE_INTERRUPT ? this.causeOf(level, which) : NONE;
  }

  private borrowedThread(cpu: number, ns: number): number {
    const switches = this.borrowed.get(cpu);
    if (!switches) return this.current[cpu];
    return switches.threads[(switches.winsTies ? firstAbove : firstAtLeast)(switches.timeNs, ns)];
  }

  /** The cause is the innermost of what the CPU is in. The idle task wakes no one, so there it was an interrupt. */
  private wake(ns: number, cpu: number, thread: number, wakeStep: number, woken: number): void {
    let cause = NONE;
    if (wakeStep !== WAKEUP_DONE || !this.hasWaking) {
      for (let i = 0; i < LEVELS && cpu !== NONE && cause === NONE; i++)
        cause = this.open[LEVELS * cpu + INNERMOST_FIRST[i]];
      if (cause === NONE && thread !== NONE) cause = thread === IDLE || thread === woken ? BY_INTERRUPT : BY_THREAD;
    }
    this.add(woken, ns, this.wakeSteps[wakeStep], cause, 0);
    this.add(cause === NONE ? NONE : cause === BY_THREAD ? thread : cpu, ns, step.WOKE_OTHER, woken, 0);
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
