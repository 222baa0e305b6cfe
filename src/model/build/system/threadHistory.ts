/** A thread's states and system calls, from its steps in time order. */
import { DIES, PREEMPTED } from '../../systemSink';
import { NONE } from '../../trace';
import { RowBuffer, SeriesBuffer } from './rowBuffer';
import { NEVER_RETURNS, READS, type Vocabulary, WRITES } from './vocabulary';

export class ThreadHistory {
  readonly states = new RowBuffer();
  readonly calls = new RowBuffer();
  readonly bytes = [new SeriesBuffer(), new SeriesBuffer()];
  /** A name, or `NONE` before the first transition. */
  private state = NONE;
  private sinceNs = 0;
  /** When it was first seen to do something, which it can only do on a CPU. */
  private firstActNs = Number.POSITIVE_INFINITY;
  private wakeCause = NONE;
  private isExiting = false;
  /** The label of the open call. */
  private call = NONE;
  private callNs = 0;

  constructor(private readonly words: Vocabulary) {}

  act(ns: number): void {
    if (ns < this.firstActNs) this.firstActNs = ns;
  }

  switchIn(ns: number): void {
    this.change(ns, this.words.states.running);
    this.wakeCause = NONE;
  }

  switchOut(ns: number, leaving: number): void {
    const { preempted, blocked, exited } = this.words.states;
    this.change(ns, leaving === PREEMPTED ? preempted : leaving === DIES || this.isExiting ? exited : blocked);
  }

  /** This may come while the thread is still on its CPU. */
  startWaking(cause: number): void {
    this.wakeCause = cause;
  }

  wake(ns: number, cause: number): void {
    const { woken, blocked, exited } = this.words.states;
    if (cause !== NONE) this.wakeCause = cause;
    if (this.state === NONE || this.state === blocked || this.state === exited) this.change(ns, woken);
    this.wakeCause = NONE;
  }

  /** Its history starts here, and not with the trace. */
  fork(ns: number): void {
    if (this.state === NONE) this.sinceNs = Math.min(ns, this.firstActNs);
    this.isExiting = false;
  }

  beBorn(ns: number): void {
    this.fork(ns);
    this.wake(ns, NONE);
  }

  startExiting(): void {
    this.isExiting = true;
  }

  enterCall(ns: number, label: number): void {
    this.act(ns);
    this.abandonCall(ns);
    this.call = label;
    this.callNs = ns;
  }

  leaveCall(ns: number, result: number): void {
    this.act(ns);
    const { call } = this;
    if (call === NONE) return;
    const effects = this.words.callEffects[call];
    if (effects & NEVER_RETURNS) {
      this.abandonCall(ns);
      return;
    }
    this.calls.push(this.callNs, ns, this.words.calls.whole[call]);
    this.call = NONE;
    if (effects & READS && result > 0) this.bytes[0].push(ns, result);
    if (effects & WRITES && result > 0) this.bytes[1].push(ns, result);
  }

  /** Closes what is open, and is ready for another thread. Returns when the thread ended, or else `endNs`. */
  finish(endNs: number): number {
    const lastNs = this.state !== NONE && this.state === this.words.states.exited ? this.sinceNs : endNs;
    if (this.state !== NONE) this.states.push(this.sinceNs, endNs, this.state);
    this.abandonCall(Math.max(lastNs, this.callNs));
    this.state = this.wakeCause = NONE;
    this.sinceNs = 0;
    this.firstActNs = Number.POSITIVE_INFINITY;
    this.isExiting = false;
    return lastNs;
  }

  private abandonCall(ns: number): void {
    if (this.call !== NONE) this.calls.push(this.callNs, ns, this.words.calls.partial[this.call]);
    this.call = NONE;
  }

  private change(ns: number, next: number): void {
    const { states, blockedOn } = this.words;
    let { state } = this;
    if (state === NONE) this.begin(ns);
    else {
      // A thread that comes back had not exited after all.
      if (state === states.blocked || state === states.exited) {
        state = this.wakeCause === NONE ? states.blocked : blockedOn[this.wakeCause];
      }
      this.states.push(this.sinceNs, ns, state);
    }
    this.state = next;
    this.sinceNs = ns;
  }

  private begin(ns: number): void {
    const { unknown, inferred } = this.words.states;
    const knownNs = Math.min(ns, this.firstActNs);
    if (this.sinceNs < knownNs) this.states.push(this.sinceNs, knownNs, unknown);
    if (knownNs < ns) this.states.push(knownNs, ns, inferred);
  }
}
