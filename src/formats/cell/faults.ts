import type { Fault } from '../../model/diagnostics';

export const BAD_LINE: Fault = {
  code: 'bad-line',
  one: 'A line is not a record, and was dropped',
  many: '# lines are not records, and were dropped',
};

export const CUT_LINE: Fault = {
  code: 'cut-line',
  one: 'The last line has no line end, so it may be cut short; it was dropped',
};

export const LATE_HEADER: Fault = {
  code: 'late-header',
  one: 'A header comes after the first record, and was ignored',
  many: '# headers come after the first record, and were ignored',
};

export const BAD_FIELDS: Fault = {
  code: 'bad-fields',
  one: 'A record lacks a field that its name needs, or has an impossible value there; it is shown, but not interpreted',
  many: '# records lack a field that their name needs, or have an impossible value there; they are shown, but not interpreted',
};

export const NO_SWITCH_IN: Fault = {
  code: 'no-switch-in',
  one: 'A context is at work with no switch onto an SPE before it; its run is taken to start at its first record',
  many: '# times a context is at work with no switch onto an SPE before it; each such run is taken to start at its first record',
};

export const LONE_SWITCH_OUT: Fault = {
  code: 'lone-switch-out',
  one: 'A context leaves an SPE that it was not known to hold; that run is not shown',
  many: '# times a context leaves an SPE that it was not known to hold; those runs are not shown',
};

export const NO_SWITCH_OUT: Fault = {
  code: 'no-switch-out',
  one: 'A run has no switch that ends it; it is taken to last until its program, its SPE or the recording moves on',
  many: '# runs have no switch that ends them; each is taken to last until its program, its SPE or the recording moves on',
};

export const LONG_SILENCE: Fault = {
  code: 'long-silence',
  one: 'A run is 2³² ticks or more longer than its stamps show; the decrementer may have wrapped unseen, so its times are in doubt',
  many: '# runs are 2³² ticks or more longer than their stamps show; the decrementer may have wrapped unseen, so their times are in doubt',
};

export const LARGE_SLACK: Fault = {
  code: 'large-slack',
  one: 'The stamps contradict the order of the lines, so SPE times are in doubt. A stamp may be damaged, or the lines may not be in the order of recording',
};

export const UNPAIRED_WORDS: Fault = {
  code: 'unpaired-mailbox-word',
  one: 'A mailbox word is only written or only read in the trace, and has no arrow',
  many: '# mailbox words are only written or only read in the trace, and have no arrow',
};
