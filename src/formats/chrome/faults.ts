import type { Fault } from '../../model/diagnostics';

export const BAD_RECORD: Fault = {
  code: 'bad-record',
  one: 'A record is not valid JSON or nests past the limit of 1,000 levels, and was dropped',
  many: '# records are not valid JSON or nest past the limit of 1,000 levels, and were dropped',
};

export const INCOMPLETE_RECORD: Fault = {
  code: 'incomplete-record',
  one: 'A record has no phase or no time, and was dropped',
  many: '# records have no phase or no time, and were dropped',
};

export const BAD_STRING: Fault = {
  code: 'bad-string',
  one: 'A name has an unknown escape or a control character; it is shown as written',
  many: '# names have unknown escapes or control characters; they are shown as written',
};

export const UNFINISHED_FILE: Fault = {
  code: 'unfinished-file',
  one: 'The file stops before its end; every whole record was read',
  many: '# files stop before their end; every whole record was read',
};

export const TEXT_AFTER_END: Fault = {
  code: 'text-after-end',
  one: 'What follows the records is damaged or is another trace, and was not read',
};

export const OTHER_PHASE: Fault = {
  code: 'other-phase',
  one: 'A record is a sample, an object, a memory dump or of another kind that Strobe does not show',
  many: '# records are samples, objects, memory dumps or of other kinds that Strobe does not show',
};

export const UNREAD_KEY: Fault = {
  code: 'unread-key',
  one: 'The file has data beside its trace events, which was not read',
};

export const COLLECTIVES_DIFFER: Fault = {
  code: 'collectives-unmatched',
  one: 'The ranks of a process group did not record the same collectives, so those are not matched across ranks',
  many: 'The ranks of # process groups did not record the same collectives, so those are not matched across ranks',
};
