/**
 * Walks a path forwards in time. The stack holds the threads that wait for each other at this moment, each with the
 * time until which it stands in for the one below. A sleep is judged whole, wherever the walk enters it, so the path of
 * a part of a stretch is that part of the stretch's path.
 */
import { firstAbove } from '../../model/search';
import { isSystemThread, type ThreadState, type WakeCause } from '../../model/system';
import { NONE, type SpanRow, type Trace } from '../../model/trace';
import type { PathRequest, StepKind } from './results';
import { nameAt, roleRows } from './roleRows';
import { Timeouts } from './timeouts';
import type { Wakeups } from './wakeups';

/** Each piece starts where the last one ended. */
export interface PieceSink {
  add(endNs: number, lane: number, kind: StepKind, interrupt: number, call: number): void;
}

const KIND_OF_STATE: Record<ThreadState, StepKind> = {
  unknown: 'unknown',
  running: 'running',
  woken: 'runnable',
  preempted: 'runnable',
  blocked: 'blocked',
  exited: 'exited',
};

export class Walk {
  nowNs: number;
  /** The end of the latest sleep that was judged, which may lie after the stretch. */
  reachNs: number;
  private depth = 0;
  /** By depth. No lane is on the stack twice. */
  private readonly lanes: Int32Array;
  private readonly untilNs: Float64Array;
  /** By lane. */
  private readonly isOnStack: Uint8Array;
  private readonly cursors: Int32Array;
  private readonly states: SpanRow[];
  private readonly calls: SpanRow[];
  private readonly hardIrqs: SpanRow[];
  private readonly softIrqs: SpanRow[];
  private readonly timeouts: Timeouts;

  constructor(
    private readonly trace: Trace,
    private readonly wakeups: Wakeups,
    { lane, startNs, endNs }: PathRequest,
    private readonly sink: PieceSink,
  ) {
    const { length } = trace.lanes;
    this.nowNs = startNs;
    this.reachNs = endNs;
    this.lanes = new Int32Array(length);
    this.untilNs = new Float64Array(length);
    this.isOnStack = new Uint8Array(length);
    this.states = roleRows(trace, 'threadState');
    this.calls = roleRows(trace, 'syscall');
    this.hardIrqs = roleRows(trace, 'hardIrq');
    this.softIrqs = roleRows(trace, 'softIrq');
    this.timeouts = new Timeouts(trace);
    this.cursors = Int32Array.from(this.states, ({ first }) => first);
    this.push(lane, endNs);
  }

  /** Returns false once the stretch is done. */
  advance(steps: number): boolean {
    for (let step = 0; step < steps && this.depth > 0; step++) {
      const lane = this.lanes[this.depth - 1];
      const untilNs = this.untilNs[this.depth - 1];
      if (this.nowNs < untilNs) this.visit(lane, untilNs);
      else {
        this.isOnStack[lane] = 0;
        this.depth--;
      }
    }
    return this.depth > 0;
  }

  private push(lane: number, untilNs: number): void {
    const { endNs } = this.trace.batches[lane].spans;
    this.cursors[lane] = firstAbove(endNs, this.nowNs, this.cursors[lane], this.states[lane].end);
    this.lanes[this.depth] = lane;
    this.untilNs[this.depth++] = untilNs;
    this.isOnStack[lane] = 1;
  }

  private emit(endNs: number, lane: number, kind: StepKind, interrupt = NONE, call = NONE): void {
    this.sink.add(endNs, lane, kind, interrupt, call);
    this.nowNs = endNs;
  }

  private visit(lane: number, untilNs: number): void {
    const { names } = this.trace;
    const { startNs, endNs, name } = this.trace.batches[lane].spans;
    const { first, end } = this.states[lane];
    let span = this.cursors[lane];
    while (span < end && endNs[span] <= this.nowNs) span++;
    this.cursors[lane] = span;
    if (span === end) {
      this.emit(untilNs, lane, end > first && names[name[end - 1]].state === 'exited' ? 'exited' : 'unknown');
      return;
    }
    // Before its first span a thread may not exist yet. Its first wake-up then leads to its parent.
    const isBefore = this.nowNs < startNs[span];
    const state = isBefore ? 'unknown' : (names[name[span]].state ?? 'unknown');
    const next = isBefore ? span : span + 1;
    const stateEndNs = isBefore ? startNs[span] : endNs[span];
    const toNs = Math.min(untilNs, stateEndNs);
    if (state !== 'blocked' && state !== 'unknown') {
      this.emit(toNs, lane, KIND_OF_STATE[state]);
      return;
    }
    const cause = isBefore ? undefined : names[name[span]].cause;
    const wasWoken = cause !== undefined || (next < end && names[name[next]].state === 'woken');
    const isFirst = isBefore || span === first;
    // A wake-up may come just before the thread leaves its CPU.
    const earliestNs = isFirst ? Number.NEGATIVE_INFINITY : startNs[span - 1];
    const wakeup = wasWoken ? this.wakeups.last(lane, earliestNs, stateEndNs) : NONE;
    let sender = wakeup === NONE ? NONE : this.wakeups.sender[wakeup];
    let wakeNs = wakeup === NONE ? stateEndNs : this.wakeups.timeNs[wakeup];
    const fork = isFirst && wakeup === NONE ? this.wakeups.forks.get(lane) : undefined;
    if (fork && fork.timeNs <= stateEndNs) ({ parent: sender, timeNs: wakeNs } = fork);
    if (sender !== NONE) this.reachNs = Math.max(this.reachNs, stateEndNs);
    if (wakeNs <= this.nowNs) {
      this.emit(toNs, lane, 'runnable');
      return;
    }

    const asleepToNs = Math.min(toNs, wakeNs);
    const call = isBefore ? NONE : nameAt(this.trace, this.calls, lane, (startNs[span] + stateEndNs) / 2);
    const isByThread = sender !== NONE && isSystemThread(this.trace.lanes[sender]) && (cause ?? 'thread') === 'thread';
    if (!isByThread) this.emitCause(asleepToNs, lane, call, cause ?? state, sender, wakeNs);
    else if (this.isBystander(sender, wakeNs, call)) this.emit(asleepToNs, lane, 'timer', NONE, call);
    // Equal timestamps and lost records can make threads seem to wake each other. The wait then stays unexplained.
    else if (this.isOnStack[sender]) this.emit(asleepToNs, lane, state, NONE, call);
    else this.push(sender, asleepToNs);
  }

  /** Whether a program's thread, which sends no signal then, is said to end a plain sleep. */
  private isBystander(sender: number, wakeNs: number, sleepersCall: number): boolean {
    const { trace, calls, timeouts } = this;
    if (!timeouts.isPlainSleep(sleepersCall) || calls[sender].first === calls[sender].end) return false;
    return !timeouts.sendsSignals(nameAt(trace, calls, sender, wakeNs));
  }

  private emitCause(
    endNs: number,
    lane: number,
    call: number,
    cause: WakeCause | 'blocked' | 'unknown',
    cpu: number,
    wakeNs: number,
  ): void {
    if (cause === 'timer' || cause === 'disk' || cause === 'network') {
      this.emit(endNs, lane, cause, NONE, call);
      return;
    }
    let interrupt = cpu === NONE ? NONE : nameAt(this.trace, this.hardIrqs, cpu, wakeNs);
    if (cpu !== NONE && interrupt === NONE) interrupt = nameAt(this.trace, this.softIrqs, cpu, wakeNs);
    if (interrupt !== NONE) this.emit(endNs, lane, 'interrupt', interrupt, call);
    else if (cause === 'interrupt' && this.timeouts.explainsInterrupt(call))
      this.emit(endNs, lane, 'timer', NONE, call);
    else this.emit(endNs, lane, cause === 'thread' ? 'blocked' : cause, NONE, call);
  }
}
