/** What each name of a trace can wait for. */
import { bareName, isMpiCall } from '../../model/mpi';
import type { Name } from '../../model/trace';
import { WAIT_PATTERNS } from './results';

export const LATE_SENDER = WAIT_PATTERNS.indexOf('lateSender');
export const LATE_RECEIVER = WAIT_PATTERNS.indexOf('lateReceiver');
export const AT_BARRIER = WAIT_PATTERNS.indexOf('waitAtBarrier');
export const AT_N_BY_N = WAIT_PATTERNS.indexOf('waitAtNxN');
export const LATE_BROADCAST = WAIT_PATTERNS.indexOf('lateBroadcast');
export const EARLY_REDUCE = WAIT_PATTERNS.indexOf('earlyReduce');

/** A call that blocks has the number of its pattern as its kind. These are the other kinds. */
export const WAITS = WAIT_PATTERNS.length;
export const TESTS = WAITS + 1;
export const POSTS = WAITS + 2;
export const OTHER = WAITS + 3;

const KINDS: [RegExp, number][] = [
  [/^(m?recv|sendrecv(_replace)?)$/, LATE_SENDER],
  [/^[sbr]?send$/, LATE_RECEIVER],
  [/^barrier$/, AT_BARRIER],
  [/^(allreduce|allgatherv?|alltoall[vw]?|reduce_scatter(_block)?)$/, AT_N_BY_N],
  [/^(bcast|scatterv?)$/, LATE_BROADCAST],
  [/^(reduce|gatherv?)$/, EARLY_REDUCE],
  [/^wait(all|any|some)?$/, WAITS],
  [/^test(all|any|some)?$/, TESTS],
  [/^im?recv$/, POSTS],
];

export const isCollectiveKind = (kind: number): boolean => kind >= AT_BARRIER && kind <= EARLY_REDUCE;

/** By name. MPI 4's forms for large counts end in `_c`. */
export const callKinds = (names: Name[]): Uint8Array =>
  Uint8Array.from(names, ({ text }) => {
    if (!isMpiCall(text)) return OTHER;
    const bare = bareName(text).replace(/_c$/, '');
    return KINDS.find(([form]) => form.test(bare))?.[1] ?? OTHER;
  });
