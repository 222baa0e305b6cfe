import type { Fault } from '../../model/diagnostics';

export const BAD_LINE: Fault = {
  code: 'bad-line',
  one: 'A line lacks a field or has a time or number that cannot be read, and was dropped',
  many: '# lines lack a field or have a time or number that cannot be read, and were dropped',
};

export const UNKNOWN_EVENT: Fault = {
  code: 'unknown-event',
  one: 'A line starts with an id that no %EventDef declares, and was dropped',
  many: '# lines start with an id that no %EventDef declares, and were dropped',
};

export const BAD_EVENT_DEF: Fault = {
  code: 'bad-event-def',
  one: 'An %EventDef is of an unknown kind, lacks a field that its kind needs, or repeats an id, and was ignored',
  many: '# %EventDefs are of an unknown kind, lack a field that their kind needs, or repeat an id, and were ignored',
};

export const UNDEFINED_NAME: Fault = {
  code: 'undefined-name',
  one: 'A line names a container or type that is not defined, and was dropped',
  many: '# lines name a container or type that is not defined, and were dropped',
};

export const UNDEFINED_PARENT: Fault = {
  code: 'undefined-parent',
  one: 'A container is created in one that does not exist, and was put at the top',
  many: '# containers are created in ones that do not exist, and were put at the top',
};

export const REDEFINED: Fault = {
  code: 'redefined',
  one: 'An alias is given to a second name, and keeps standing for the first',
  many: '# aliases are given to a second name, and keep standing for the first',
};

export const WILD_TIME: Fault = {
  code: 'wild-timestamp',
  one: 'A line is over 104 days from the start of the trace, and was dropped',
  many: '# lines are over 104 days from the start of the trace, and were dropped',
};

export const UNIT_GUESSED: Fault = {
  code: 'time-unit',
  one: 'Pajé does not declare its unit of time, so seconds were assumed. For another, start the file with the line "# unit: ms" (or s, us, ns)',
};

export const UNIT_OF_STARPU: Fault = {
  code: 'time-unit',
  one: 'Pajé does not declare its unit of time, so seconds were assumed, but StarPU usually writes milliseconds: durations are then shown 1,000 times too long. To correct them, start the file with the line "# unit: ms"',
};

export const INTERNALS: Fault = {
  code: 'smpi-internals',
  one: 'With tracing/smpi/internals, the messages inside collectives count as point-to-point ones, with negative tags',
};
