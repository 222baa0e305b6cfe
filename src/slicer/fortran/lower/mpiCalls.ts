/** MPI's Fortran bindings, over the routines of its C binding. */
import { constant, convert } from '../../ir/expressions';
import type { Expression } from '../../ir/program';
import type { Parameter, Routine } from '../../ir/routine';
import { MPI_ROUTINES } from '../../mpi/interface';
import { fail } from '../fault';
import { rootName } from '../syntax/tree';
import { elementOf } from '../values/arrays';
import { assign } from '../values/assignment';
import { ZERO } from '../values/integers';
import { integer, locationOf, rawOf, scalar } from '../values/scalars';
import { bytesOf, DOUBLE, INTEGER, isNumeric, LONG, lengthOf, type Operand } from '../values/types';
import { type Actual, inOrder, Passing, valueIn } from './arguments';
import { guarded, unknownValue } from './recovery';
import type { Scope } from './scope';

const SEND = 'buf count datatype dest tag comm';
const GATHER = 'sendbuf sendcount sendtype recvbuf recvcount recvtype';
const REDUCE = 'sendbuf recvbuf count datatype op';

/** The dummies of the routines that programs call with keywords. Each also has `ierror`. */
const KEYWORDS = new Map(
  Object.entries({
    'send ssend bsend rsend': SEND,
    'isend issend ibsend irsend send_init': `${SEND} request`,
    recv: 'buf count datatype source tag comm status',
    'irecv recv_init': 'buf count datatype source tag comm request',
    sendrecv: 'sendbuf sendcount sendtype dest sendtag recvbuf recvcount recvtype source recvtag comm status',
    wait: 'request status',
    waitall: 'count array_of_requests array_of_statuses',
    'barrier comm_free': 'comm',
    bcast: 'buffer count datatype root comm',
    'gather scatter': `${GATHER} root comm`,
    'allgather alltoall': `${GATHER} comm`,
    reduce: `${REDUCE} root comm`,
    'allreduce scan exscan': `${REDUCE} comm`,
    init_thread: 'required provided',
    comm_rank: 'comm rank',
    comm_size: 'comm size',
    comm_dup: 'comm newcomm',
    comm_split: 'comm color key newcomm',
    dims_create: 'nnodes ndims dims',
    cart_create: 'comm_old ndims dims periods reorder comm_cart',
    cart_coords: 'comm rank maxdims coords',
    cart_shift: 'comm direction disp rank_source rank_dest',
  }).flatMap(([names, dummies]) => names.split(' ').map((name) => [`mpi_${name}`, dummies.split(' ')])),
);

const CHANGING_ROLES = ['out', 'inOut', 'receive', 'sendReceive'];

export const isMpiName = (name: string): boolean => /^p?mpi_/.test(name);

export function isMpiRoutine(name: string): boolean {
  const plain = name.replace(/^p/, '');
  return MPI_ROUTINES.has(plain) || plain === 'mpi_abort' || plain === 'mpi_sizeof';
}

function pass(scope: Scope, passing: Passing, { role, type }: Parameter, actual: Actual): Expression {
  if (role === 'unused') return constant(type, 0);
  const work = (): Expression => {
    const value = valueIn(actual);
    if (role !== 'value') return passing.address(value, CHANGING_ROLES.includes(role));
    const first = elementOf(value, value.extents?.map(() => ZERO) ?? []);
    return convert(type, isNumeric(first.type) || type !== 'ptr' ? rawOf(first) : locationOf(first));
  };
  return guarded(scope, work, (reason) => unknownValue(scope, reason, type, [actual.term]));
}

/** So that a missing procedure that is handed one is known to be able to communicate. */
function markHandles(scope: Scope, name: string, actuals: (Actual | undefined)[]): void {
  const dummies = KEYWORDS.get(name) ?? [];
  actuals.forEach((actual, index) => {
    const entity =
      actual &&
      /comm|request/.test(dummies[index] ?? '') &&
      actual.term.kind !== 'member' &&
      scope.find(rootName(actual.term) ?? '');
    if (entity) entity.isHandle = true;
  });
}

function callRoutine(
  scope: Scope,
  routine: Routine,
  hasLengths: boolean,
  actuals: (Actual | undefined)[],
): [Expression, number] {
  const passing = new Passing(scope.code);
  const args: Expression[] = [];
  const lengths: Expression[] = [];
  while (args.length + lengths.length < routine.parameters.length) {
    const parameter = routine.parameters[args.length];
    const actual = actuals[args.length] ?? fail(`${routine.name} is called with too few arguments.`);
    const isString = actual.value?.type.base === 'character' && !/^(send|receive|address)/.test(parameter.role);
    if (hasLengths && isString) lengths.push(lengthOf(valueIn(actual)));
    args.push(pass(scope, passing, parameter, actual));
  }
  const result = scope.code.library(routine, [...args, ...lengths]);
  passing.finish();
  return [result, args.length];
}

export function callMpi(scope: Scope, written: string, all: Actual[]): Operand {
  const { code } = scope;
  const name = written.replace(/^p/, '');
  const others = all.filter(({ keyword }) => keyword !== 'ierror');
  const actuals =
    inOrder(others, KEYWORDS.get(name) ?? []) ?? fail(`Keywords are not supported in a call of ${written}.`);
  let result = ZERO;
  let count = 2;
  if (name === 'mpi_abort') code.add({ kind: 'end', fails: true });
  else if (name === 'mpi_sizeof') {
    if (others.length < 2) fail('MPI_Sizeof is called with too few arguments.');
    assign(code, valueIn(others[1]), integer(bytesOf(valueIn(others[0]).type)));
  } else {
    const known = MPI_ROUTINES.get(name);
    const routine = known?.fortran === undefined ? known : known.fortran;
    if (!routine) return fail(`${written.toUpperCase()} is not supported.`);
    markHandles(scope, name, actuals);
    [result, count] = callRoutine(scope, routine, routine !== known, actuals);
    if (routine.returns) return scalar(result.type === 'f64' ? DOUBLE : result.type === 'i64' ? LONG : INTEGER, result);
  }
  const error = (all.find(({ keyword }) => keyword === 'ierror') ?? actuals[count])?.value;
  if (error?.access && isNumeric(error.type) && !error.extents) {
    code.when(error.presence ?? constant('i32', 1), () => assign(code, error, integer(ZERO)));
  }
  return integer(ZERO);
}
