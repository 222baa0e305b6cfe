import type { Fault } from '../../model/diagnostics';

export const CUT_OFF: Fault = {
  code: 'cut-off',
  one: 'The file ends inside a packet, or with bytes that are none; they were dropped',
};

export const NOT_PACKETS: Fault = {
  code: 'not-packets',
  one: 'A stretch of the file holds no packet, and was skipped',
  many: '# stretches of the file hold no packet, and were skipped',
};

export const BAD_PACKET: Fault = {
  code: 'bad-packet',
  one: 'A packet is damaged, and the rest of it was skipped',
  many: '# packets are damaged, and the rest of each was skipped',
};

export const BAD_COMPRESSION: Fault = {
  code: 'bad-compression',
  one: 'A compressed packet is damaged; what comes before the damage was read',
  many: '# compressed packets are damaged; what comes before the damage was read',
};

export const LOST_PACKETS: Fault = {
  code: 'lost-packets',
  one: 'The tracer lost packets, so slices about there may end late. Record with a larger buffer',
  many: 'The tracer lost packets in # places, so slices about there may end late. Record with a larger buffer',
};

export const STATE_LOST: Fault = {
  code: 'state-lost',
  one: 'A packet depends on earlier ones that are lost, and was skipped',
  many: '# packets depend on earlier ones that are lost, and were skipped',
};

export const UNKNOWN_NAME: Fault = {
  code: 'unknown-name',
  one: 'The name of an event is defined nowhere in the file',
  many: 'The names of # events are defined nowhere in the file',
};

export const NO_TIME: Fault = {
  code: 'no-time',
  one: 'An event has no time, or one on a private clock that no snapshot gives, and was skipped',
  many: '# events have no time, or one on a private clock that no snapshot gives, and were skipped',
};

export const UNRELATED_CLOCK: Fault = {
  code: 'unrelated-clock',
  one: 'No snapshot ties a packet’s clock to the trace’s, so its times were taken as they stand',
  many: 'No snapshot ties the clocks of # packets to the trace’s, so their times were taken as they stand',
};
