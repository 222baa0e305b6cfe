import type { Fault } from '../diagnostics';

export const TIME_STEPS_BACK: Fault = {
  code: 'time-steps-back',
  one: 'A record is stamped earlier than the one before it, and was given that one’s time',
  many: '# records are stamped earlier than the one before them, and were given that one’s time',
};

export const NEVER_ENTERED: Fault = {
  code: 'never-entered',
  one: 'A region is left but was never entered; that record was dropped',
  many: '# regions are left but were never entered; those records were dropped',
};

export const NEVER_LEFT: Fault = {
  code: 'never-left',
  one: 'A call is never left, and is taken to last until the recording ends',
  many: '# calls are never left, and are taken to last until the recording ends',
};

export const STATES_OVERLAP: Fault = {
  code: 'states-overlap',
  one: 'A state overlaps another on its lane; it has a row of its own, and both count in the profile',
  many: '# states overlap others on their lane; they have rows of their own, and all count in the profile',
};

export const SEND_WITHOUT_RECEIVE: Fault = {
  code: 'send-without-receive',
  one: 'A send has no receive in the trace; it counts in the matrix, but has no arrow',
  many: '# sends have no receive in the trace; they count in the matrix, but have no arrow',
};

export const RECEIVE_WITHOUT_SEND: Fault = {
  code: 'receive-without-send',
  one: 'A receive has no send in the trace; it is not in the matrix',
  many: '# receives have no send in the trace; they are not in the matrix',
};

export const RECEIVE_NEVER_COMPLETES: Fault = {
  code: 'receive-never-completes',
  one: 'A receive is posted but its completion was not recorded, so later messages may be paired wrongly',
  many: '# receives are posted but their completion was not recorded, so other messages may be paired wrongly',
};

export const LINK_WITHOUT_END: Fault = {
  code: 'link-without-end',
  one: 'A link starts but no end has its key, so that message was dropped',
  many: '# links start but no end has their key, so those messages were dropped',
};

export const LINK_WITHOUT_START: Fault = {
  code: 'link-without-start',
  one: 'A link ends but no start has its key, so that message was dropped',
  many: '# links end but no start has their key, so those messages were dropped',
};

export const CROSSED_LINKS: Fault = {
  code: 'crossed-links',
  one: 'A link of MPI_Sendrecv was dropped: the keys in that call are wrong, so it joins the wrong ranks. SimGrid adds a sound one with --cfg=tracing/smpi/internals:yes',
  many: '# links of MPI_Sendrecv were dropped: the keys in that call are wrong, so they join the wrong ranks. SimGrid adds sound ones with --cfg=tracing/smpi/internals:yes',
};

export const NO_SIZES: Fault = {
  code: 'no-message-sizes',
  one: 'The trace does not give the sizes of its messages, so they are unknown and add up to no bytes. SimGrid writes them with --cfg=tracing/smpi/display-sizes:yes',
};

export const COLLECTIVES_APART: Fault = {
  code: 'collectives-unmatched',
  one: 'The trace names no communicators, and not all ranks make their collectives together, so some operations are not matched across ranks and their waits are unknown',
};

export const SWITCH_MISMATCH: Fault = {
  code: 'switch-mismatch',
  one: 'A thread leaves a CPU that another was last given, so switches are missing there and CPU times are uncertain',
  many: '# times a thread leaves a CPU that another was last given, so switches are missing and CPU times are uncertain',
};
