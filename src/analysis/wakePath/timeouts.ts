/**
 * A CPU's own timer interrupts without a device's handler. Unless timer events were recorded too, its wake-ups seem to
 * come from an idle CPU, or from whichever thread was running. The call that the sleeper is in gives them away.
 */
import { hasRole } from '../../model/system';
import { NONE, type Trace } from '../../model/trace';

/** Only a timer or a signal ends these. */
const SLEEPS = /^(clock_)?nanosleep/;
const TIMES_OUT = /^(p?poll|_?newselect|p?select|epoll_p?wait|futex|rt_sigtimedwait|restart_syscall)/;
const SIGNALS = /^(t?g?kill|rt_(tg)?sigqueueinfo|pidfd_send_signal|exit)/;

/** Calls are rows of `names`, or `NONE`. */
export class Timeouts {
  private readonly sleeps: boolean[];
  private readonly timesOut: boolean[];
  private readonly signals: boolean[];

  constructor(trace: Trace) {
    const matching = (pattern: RegExp) => trace.names.map(({ text }) => pattern.test(text));
    this.sleeps = matching(SLEEPS);
    this.signals = matching(SIGNALS);
    // Without the devices' interrupts on record, it could as well be one of those.
    this.timesOut = hasRole(trace, 'hardIrq') ? matching(TIMES_OUT) : this.sleeps;
  }

  /** For a wake-up by an interrupt that has no name. */
  explainsInterrupt(call: number): boolean {
    return call !== NONE && (this.sleeps[call] || this.timesOut[call]);
  }

  isPlainSleep(call: number): boolean {
    return call !== NONE && this.sleeps[call];
  }

  sendsSignals(call: number): boolean {
    return call !== NONE && this.signals[call];
  }
}
