import type { Fault } from '../../model/diagnostics';

export const EVENTS_CUT_OFF: Fault = {
  code: 'events-cut-off',
  one: 'An event file is cut off; its whole records were kept',
  many: '# event files are cut off; their whole records were kept',
};

export const CHUNK_DAMAGED: Fault = {
  code: 'chunk-damaged',
  one: 'A chunk of events is damaged; the rest of that chunk was dropped',
  many: '# chunks of events are damaged; the rest of each was dropped',
};

export const EVENT_FILE_MISSING: Fault = {
  code: 'event-file-missing',
  one: 'An event file is missing, so its lane is empty',
  many: '# event files are missing, so their lanes are empty',
};

export const LOCAL_DEFINITIONS_MISSING: Fault = {
  code: 'local-definitions-missing',
  one: 'A location lacks the .def file that the others have, so its names, peers and times may be wrong',
  many: '# locations lack the .def file that the others have, so their names, peers and times may be wrong',
};

export const DEFINITIONS_DAMAGED: Fault = {
  code: 'definitions-damaged',
  one: 'A definitions file is damaged, so names, peers or times may be missing or wrong',
  many: '# definitions files are damaged, so names, peers or times may be missing or wrong',
};

export const NO_CLOCK: Fault = {
  code: 'no-clock',
  one: 'The definitions do not say how fast the clock runs; a tick was taken for a nanosecond',
};

export const WILD_TIMESTAMP: Fault = {
  code: 'wild-timestamp',
  one: 'A timestamp lies over 104 days from the rest of the trace; its events were given the time before it',
  many: '# timestamps lie over 104 days from the rest of the trace; their events were given the time before them',
};

export const INVALID_PEER: Fault = {
  code: 'invalid-peer',
  one: 'A message record names a rank or communicator that does not exist, and was dropped',
  many: '# message records name a rank or communicator that does not exist, and were dropped',
};

export const INVALID_TARGET: Fault = {
  code: 'invalid-target',
  one: 'A one-sided transfer names a rank or window that does not exist, and was dropped',
  many: '# one-sided transfers name a rank or window that does not exist, and were dropped',
};

export const UNDEFINED_REGION: Fault = {
  code: 'undefined-region',
  one: 'A record refers to a region that is not defined; it is named by its number',
  many: '# records refer to regions that are not defined; they are named by their numbers',
};

export const UNDEFINED_METRIC: Fault = {
  code: 'undefined-metric',
  one: 'A metric record does not fit any defined metric, and was dropped',
  many: '# metric records do not fit any defined metric, and were dropped',
};

export const UNDEFINED_LOCATION: Fault = {
  code: 'undefined-location',
  one: 'An event file belongs to no defined location, and was not read',
  many: '# event files belong to no defined location, and were not read',
};
