import type { Fault } from '../../model/diagnostics';

export const BAD_LINE: Fault = {
  code: 'bad-line',
  one: 'A line cannot be read, and was skipped',
  many: '# lines cannot be read, and were skipped',
};

export const BAD_FIELDS: Fault = {
  code: 'bad-fields',
  one: "An event's fields cannot be read, so it is listed but not analysed",
  many: 'The fields of # events cannot be read, so they are listed but not analysed',
};

export const FAR_TIME: Fault = {
  code: 'far-time',
  one: 'An event is over 50 days from the others, and was skipped',
  many: '# events are over 50 days from the others, and were skipped',
};

export const DROPPED_EVENTS: Fault = {
  code: 'dropped-events',
  one: 'The tracer dropped events. Record with a larger buffer',
  many: 'The tracer dropped events in # places. Record with a larger buffer',
};

export const UNENDED_LINE: Fault = {
  code: 'unended-line',
  one: 'The last line has no line end, so the file may be cut off; that line was read as far as it goes',
};
