/**
 * A buffer is taken to end with the array that it starts in, or a halo in a record would keep all its neighbours. Some
 * programs do send a record or a COMMON block through its first array. The run shows it, and they are sliced again.
 */
import type { Value } from '../ir/program';
import type { Rank } from '../run/rank';
import type { LibraryNode } from './dependences';
import { type LibraryCall, type PointsTo, parameterOf } from './pointsTo';
import type { Target } from './storage';

/** Ends a run in which the call's buffer is longer than an array member, or than a part of `block`. */
export class Overrun extends Error {
  constructor(
    readonly call: LibraryCall,
    readonly block?: string,
  ) {
    super('A buffer runs on into its neighbours.');
  }
}

export type Guard = (rank: Rank, values: Value[]) => void;

interface Room {
  bytes: number;
  block?: string;
}

function roomsAt({ storage, start, within }: Target, runsOn: boolean): Room[] {
  const block = storage.variable?.cutFrom;
  const rooms: Room[] = block === undefined ? [] : [{ bytes: storage.bytes - (within?.start ?? start), block }];
  return within && within.end < Infinity && !runsOn ? [...rooms, { bytes: within.end - within.start }] : rooms;
}

/** What must look at the call's values before it runs, if anything. It throws `Overrun`. */
export function overrunGuard({ context, statement }: LibraryNode, pointers: PointsTo): Guard | undefined {
  const runsOn = pointers.runningOn.has(statement);
  const limits = statement.args.flatMap((pointer, argument) => {
    const { span } = parameterOf(statement.routine, argument);
    if (!span) return [];
    const rooms = pointers.targets(context, pointer).flatMap((target) => roomsAt(target, runsOn));
    return rooms.length > 0
      ? { span, ...rooms.reduce((least, room) => (room.bytes < least.bytes ? room : least)) }
      : [];
  });
  if (limits.length === 0) return undefined;
  return (rank, values) => {
    for (const { span, bytes, block } of limits) if (span(rank, values) > bytes) throw new Overrun(statement, block);
  };
}
