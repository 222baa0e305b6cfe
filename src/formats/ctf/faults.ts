import type { Fault } from '../../model/diagnostics';

export const amount = (count: number, unit: string): string =>
  `${count.toLocaleString('en')} ${unit}${count === 1 ? '' : 's'}`;

export const METADATA_DAMAGED: Fault = {
  code: 'metadata-damaged',
  one: 'The metadata is cut off or damaged; events of the classes that it fails to declare cannot be read',
  many: 'The metadata is cut off or damaged in # places; events of the classes that it fails to declare cannot be read',
};

export const TRACE_UNREADABLE: Fault = {
  code: 'trace-unreadable',
  one: 'A trace was left out because its metadata cannot be read',
  many: '# traces were left out because their metadata cannot be read',
};

export const FOREIGN_FILE: Fault = {
  code: 'foreign-file',
  one: 'A file beside the metadata is not a stream of that trace, and was not read',
  many: '# files beside the metadata are not streams of that trace, and were not read',
};

export const STREAM_CUT_OFF: Fault = {
  code: 'stream-cut-off',
  one: 'A stream file is cut off; its whole events were kept',
  many: '# stream files are cut off; their whole events were kept',
};

export const ZERO_PADDING: Fault = {
  code: 'zero-padding',
  one: 'A stream has zeros in place of events; they were skipped',
  many: 'Streams have zeros in place of events in # places; they were skipped',
};

export const PACKET_DAMAGED: Fault = {
  code: 'packet-damaged',
  one: 'A packet has a damaged header, and was skipped',
  many: 'Packets with damaged headers were skipped in # places',
};

export const EVENT_DAMAGED: Fault = {
  code: 'event-damaged',
  one: 'An event cannot be decoded; the rest of its packet was dropped',
  many: '# events cannot be decoded; the rest of their packets was dropped',
};

export const PACKET_REPEATED: Fault = {
  code: 'packet-repeated',
  one: 'A packet is in two files, as in overlapping snapshots, and was read once',
  many: '# packets are in two files, as in overlapping snapshots, and were read once',
};

export const CLOCK_FALLS_BACK: Fault = {
  code: 'clock-falls-back',
  one: "A stream's clock falls back; what follows was moved later, so it may not line up with other streams",
  many: "A stream's clock falls back # times; what follows was moved later, so it may not line up with other streams",
};

export const NO_TIMES: Fault = {
  code: 'no-times',
  one: "A stream's events have no times; they are shown in order, a nanosecond apart",
  many: 'The events of # streams have no times; they are shown in order, a nanosecond apart',
};

export const EVENTS_LOST: Fault = {
  code: 'events-lost',
  one: 'The tracer discarded an event because its buffer was full',
  many: 'The tracer discarded # events because its buffers were full',
};

export const PACKETS_LOST: Fault = {
  code: 'packets-lost',
  one: 'A packet of events is missing from its stream',
  many: '# packets of events are missing from their streams',
};
