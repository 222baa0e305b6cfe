/**
 * Walks a path forwards in time. The stack holds the threads that wait for each other at this moment, each with the
 * time until which it stands in for the one below. A sleep is judged whole, wherever the walk enters it, so the path of
 * a part of a stretch is that part of the stretch's path.
 */
import { firstAbove } from '../../model/search';
import { isSystemThread, type ThreadState } from '../../model/system';
import { NONE, type SpanRow, type Trace } from '../../model/trace';
import type { PathRequest, StepKind } from './results';
import { nameAt, roleRows } from './roleRows';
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
    // A wake-up may come just before the thread leaves its CPU.
    const earliestNs = isBefore || span === first ? Number.NEGATIVE_INFINITY : startNs[span - 1];
    const wakeup = wasWoken ? this.wakeups.last(lane, earliestNs, stateEndNs) : NONE;
    const sender = wakeup === NONE ? NONE : this.wakeups.sender[wakeup];
    const wakeNs = wakeup === NONE ? stateEndNs : this.wakeups.timeNs[wakeup];
    if (wasWoken) this.reachNs = Math.max(this.reachNs, stateEndNs);
    if (wakeNs <= this.nowNs) {
      this.emit(toNs, lane, 'runnable');
      return;
    }
    const asleepToNs = Math.min(toNs, wakeNs);
    const isByThread = sender !== NONE && isSystemThread(this.trace.lanes[sender]) && (cause ?? 'thread') === 'thread';
    // Equal timestamps and lost records can make threads seem to wake each other. The wait then stays unexplained.
    if (isByThread && !this.isOnStack[sender]) {
      this.push(sender, asleepToNs);
      return;
    }
    const call = nameAt(this.trace, this.calls, lane, isBefore ? this.nowNs : (startNs[span] + stateEndNs) / 2);
    if (cause === 'timer' || cause === 'disk' || cause === 'network') {
      this.emit(asleepToNs, lane, cause, NONE, call);
      return;
    }
    const interrupt = sender === NONE ? NONE : this.interruptAt(sender, wakeNs);
    const kind = cause === 'interrupt' || interrupt !== NONE ? 'interrupt' : KIND_OF_STATE[state];
    this.emit(asleepToNs, lane, kind, interrupt, call);
  }

  private interruptAt(cpu: number, ns: number): number {
    const hard = nameAt(this.trace, this.hardIrqs, cpu, ns);
    return hard === NONE ? nameAt(this.trace, this.softIrqs, cpu, ns) : hard;
  }
}
