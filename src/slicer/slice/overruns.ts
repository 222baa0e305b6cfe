/**
 * A buffer is taken to end with the array that it starts in, or a halo in a record would keep all its neighbours. Some
 * programs do send, unpack or copy a record or a COMMON block through one of its arrays. So where a neighbour is live,
 * the slice keeps the buffer's address and length. If the run shows an overrun, the program is sliced again.
 */
import type { Expression, Statement } from '../ir/program';
import type { CallTree, Context } from './contexts';
import { numberOf, type PointsTo, parameterOf, receives } from './pointsTo';
import type { Region, Target } from './storage';

/** Ends a run in which the statement's buffer is longer than an array member, or than a part of `block`. */
export class Overrun extends Error {
  constructor(
    readonly statement: Statement,
    readonly block?: string,
  ) {
    super('A buffer runs on into its neighbours.');
  }
}

/** A pointer whose reach the program chooses. */
export interface Buffer {
  pointer: Expression;
  isWritten: boolean;
  /** Of a library call. */
  argument?: number;
}

function surelyFits(pointer: Expression, bytes: number | undefined): boolean {
  if (pointer.kind === 'convert') return surelyFits(pointer.operand, bytes);
  return pointer.kind === 'field' && bytes !== undefined && bytes <= (pointer.arrayBytes ?? -1);
}

export function buffersOf(statement: Statement): Buffer[] {
  if (statement.kind === 'library') {
    return statement.args.flatMap((pointer, argument) => {
      const { span, role, bytes } = parameterOf(statement.routine, argument);
      const mayRunOn = span && !surelyFits(pointer, bytes?.(statement.args.map(numberOf)));
      return mayRunOn ? { pointer, argument, isWritten: receives(role) } : [];
    });
  }
  if ((statement.kind !== 'copy' && statement.kind !== 'fill') || !statement.mayRunOn) return [];
  const read = statement.kind === 'copy' ? [{ pointer: statement.from, isWritten: false }] : [];
  return [{ pointer: statement.to, isWritten: true }, ...read].filter(
    ({ pointer }) => !surelyFits(pointer, numberOf(statement.bytes)),
  );
}

/** The array member that the analysis takes an access through `target` to stay in. */
export const memberOf = ({ within }: Target, runsOn: boolean): Region | undefined =>
  within && within.end < Infinity && !runsOn ? within : undefined;

/** What an overrun would reach, and the analysis takes to be untouched. */
export function neighboursOf(
  { pointers, tree }: { pointers: PointsTo; tree: CallTree },
  context: Context,
  statement: Statement,
  pointer: Expression,
): Region[] {
  return pointers.targets(context, pointer).flatMap((target) => {
    const { storage } = target;
    const member = memberOf(target, pointers.runningOn.has(statement));
    const regions = [];
    if (member && member.period > 0) regions.push(storage.whole);
    else if (member && member.end < storage.bytes) regions.push(storage.region(0, member.end, Infinity));
    for (let part = storage.variable?.cut?.next; part; part = part.cut?.next)
      regions.push(tree.storageOf(context, part).whole);
    return regions;
  });
}
