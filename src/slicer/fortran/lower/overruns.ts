/**
 * A buffer that starts in a COMMON block may run on into the members after it. A call that communicates always runs,
 * and so shows it. Packing may be dropped, so there it is refused when it happens, if what it reaches is live.
 */

import { addressOf, constant, read } from '../../ir/expressions';
import type { Expression } from '../../ir/program';
import type { Role, Routine } from '../../ir/routine';
import { MPI_ROUTINES } from '../../mpi/interface';
import { Refused } from '../../refusal';
import { receives, sends } from '../../slice/pointsTo';
import { routine, value } from '../library/routines';
import { rootName } from '../syntax/tree';
import type { Actual } from './arguments';
import type { Scope } from './scope';
import { sharedAddress, unfollowedAfter } from './sharing';

const isPayload = (role: Role): boolean => sends(role) || receives(role);

/** It counts as a write of the member, so that it is kept just when the member is live. */
const CHECK = routine(
  'a buffer in COMMON',
  [{ role: 'inOut', type: 'ptr', bytes: (constants) => constants[1] }, value('f64'), value(), value(), value('f64')],
  {},
  (_rank, _member, _bytes, count, typeBytes, room) => {
    if (count * typeBytes <= room) return undefined;
    throw new Refused('unsupported', 'A buffer that runs on past an array of its COMMON block is not supported.');
  },
);

export function checkOverruns(
  scope: Scope,
  { parameters, communicates }: Routine,
  actuals: (Actual | undefined)[],
  args: Expression[],
): void {
  if (communicates) return;
  const { code } = scope;
  parameters.forEach(({ role }, place) => {
    const term = actuals[place]?.term;
    const entity = isPayload(role) && term && scope.find(rootName(term) ?? '');
    if (!entity || entity.common === undefined) return;
    const at = parameters.findIndex((later, row) => row > place && !isPayload(later.role));
    if (parameters[at]?.role !== 'value' || parameters[at + 1]?.role !== 'value') return;
    const { own, later } = unfollowedAfter(entity);
    if (later.length === 0) return;
    const [count, datatype] = [args[at], args[at + 1]];
    code.when(count, () => {
      const typeBytes = code.temporary('i32');
      code.library(MPI_ROUTINES.get('mpi_type_size') as Routine, [datatype, addressOf(typeBytes)]);
      const check = (address: Expression, bytes: number, room: number) =>
        code.library(CHECK, [address, constant('f64', bytes), count, read(typeBytes), constant('f64', room)]);
      if (sends(role)) check(sharedAddress(entity), own.bytes, later[0].offset - own.offset);
      if (!receives(role)) return;
      for (const member of later) check(sharedAddress(member.entity), member.bytes, member.offset - own.offset);
    });
  });
}
