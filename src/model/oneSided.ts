/**
 * A `oneSided` message goes with the data, and its tag is a place in `ONE_SIDED_OPERATIONS`. Only its origin, the rank
 * that calls, records anything: so both its times are on the origin's clock, from the call to its completion there,
 * and the target has no span for it.
 */
import { type Messages, ONE_SIDED } from './trace';

export const ONE_SIDED_OPERATIONS = ['Put', 'Atomic update', 'Get', 'Atomic fetch'] as const;

export const [PUT, ATOMIC_UPDATE, GET, ATOMIC_FETCH] = ONE_SIDED_OPERATIONS.keys();

/** Whether the origin is the receiver. */
export const fetches = (operation: number): boolean => operation >= GET;

/** The lane that stamped both times of a one-sided message in the `sent` table of `lane`; `undefined` for any other. */
export function originOf({ kind, tag, peer }: Messages, row: number, lane: number): number | undefined {
  if (kind[row] !== ONE_SIDED) return undefined;
  return fetches(tag[row]) ? peer[row] : lane;
}

export const oneSidedName = (operation: number): string => ONE_SIDED_OPERATIONS[operation] ?? 'Transfer';
