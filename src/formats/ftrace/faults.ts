import type { Fault } from '../../model/diagnostics';

export const OVERWRITTEN: Fault = {
  code: 'overwritten-events',
  one: 'The oldest event was overwritten before the buffer was read. Raise buffer_size_kb to keep all',
  many: 'The # oldest events were overwritten before the buffer was read, so CPUs start at different times. Raise buffer_size_kb to keep all',
};

export const COUNTER_CLOCK: Fault = {
  code: 'counter-clock',
  one: 'The trace clock is a counter, and each of its ticks is shown as a nanosecond. For real times, set trace_clock to local or mono',
};
