/**
 * Reductions with an operation of the program's own. MPI leaves the last rank's items in the buffer, and statements
 * that are added after the call apply the function to the others. So it is sliced like any other call.
 */
import { addressOf, binary, constant, constantOf, element, load, read } from '../ir/expressions';
import type { Expression, Label, Place, Procedure, ScalarType, Statement, Variable } from '../ir/program';
import { BUILT_IN } from '../ir/program';
import type { Routine } from '../ir/routine';
import { Refused } from '../refusal';
import type { Items } from './buffer';
import { USER_OPERATION } from './constants';
import { type Process, processOf } from './process';
import { routine } from './signature';

type Call = Extract<Statement, { kind: 'library' }>;

const MAX_OPERATIONS = 64;

/** Where the operation is among the arguments. The result is always the second. */
const OPERATION_AT = 4;
const REDUCES = /^MPI_(Reduce\w*|Allreduce|Scan|Exscan)$/;

/** What is still to be applied to a result: the first `left` of `offers`, from the last down. */
export interface Operands {
  site: number;
  into: Items;
  offers: Uint8Array[];
  left: number;
  skippedBytes: number;
}

const newNotes = () => ({ functions: [] as number[], scratch: 0 });

export const OP_CREATE = routine('Op_create', 'pointer int >int', (process, pointer, _commutes, handle) => {
  const { functions } = process.rank.state(newNotes);
  if (!functions.includes(pointer)) functions.push(pointer);
  if (functions.length > MAX_OPERATIONS)
    throw new Refused('limit', `There are more than ${MAX_OPERATIONS} operations.`);
  return process.setInt(handle, USER_OPERATION + functions.indexOf(pointer));
});

/** Gives the items of the next operand in memory, or null after the last, and sets their count and datatype. */
const NEXT_OPERAND: Routine = {
  ...routine('Op_apply', '>int >int', () => undefined),
  returns: 'ptr',
  run(rank, countAt, typeAt) {
    const process = processOf(rank);
    const { memory, operands } = process;
    const notes = rank.state(newNotes);
    if (notes.scratch) memory.free(notes.scratch);
    notes.scratch = 0;
    if (!operands) return 0;
    const { into, offers, skippedBytes } = operands;
    const { count, type } = into;
    const before = Math.max(0, -type.trueLower);
    notes.scratch = memory.allocate(before + (count - 1) * type.extent + type.trueUpper);
    const address = notes.scratch + before;
    const offer = offers[--operands.left].subarray(skippedBytes, skippedBytes + into.bytes);
    process.items(address, count, type.handle).write(process, offer);
    process.setInt(Number(countAt), count);
    process.setInt(Number(typeAt), type.handle);
    if (operands.left === 0) process.operands = undefined;
    return address;
  },
};

export function leaveOperands(process: Process, operands: Operands): void {
  if (operands.left > 0 && operands.into.bytes > 0) process.operands = operands;
}

const local = (type: ScalarType, at: Place): Variable => ({
  name: '',
  at,
  bytes: type === 'ptr' ? 8 : 4,
  type,
  storage: 'local',
});

function entryOf(table: Variable, handle: Expression): Expression {
  return element(addressOf(table), binary('subtract', handle, constant('i32', USER_OPERATION)), 8);
}

/** It takes three labels. */
function applying({ args, at }: Call, table: Variable, next: Label): Statement[] {
  const [operand, count, type] = [local('ptr', at), addressOf(local('i32', at)), addressOf(local('i32', at))];
  const callee = load('ptr', entryOf(table, args[OPERATION_AT]));
  return [
    { kind: 'label', label: next, at },
    { kind: 'library', routine: NEXT_OPERAND, args: [count, type], result: operand, at },
    { kind: 'branch', condition: read(operand), ifTrue: next + 1, ifFalse: next + 2, at },
    { kind: 'label', label: next + 1, at },
    { kind: 'call', callee, args: [read(operand), args[1], count, type], at },
    { kind: 'goto', label: next, at },
    { kind: 'label', label: next + 2, at },
  ];
}

const createsOperation = (statement: Statement): boolean =>
  statement.kind === 'library' && statement.routine === OP_CREATE;

export function addOwnOperations(procedures: Procedure[]): void {
  if (!procedures.some(({ body }) => body.some(createsOperation))) return;
  const table: Variable = { name: '', at: BUILT_IN, bytes: 8 * MAX_OPERATIONS, storage: 'static' };
  for (const procedure of procedures) {
    let free = procedure.body.reduce((most, each) => Math.max(most, each.kind === 'label' ? each.label : 0), 0) + 1;
    procedure.body = procedure.body.flatMap((statement): Statement[] => {
      if (statement.kind !== 'library') return [statement];
      const { args, at } = statement;
      if (createsOperation(statement)) {
        return [statement, { kind: 'store', address: entryOf(table, load('i32', args[2])), value: args[0], at }];
      }
      if (!REDUCES.test(statement.routine.name) || constantOf(args[OPERATION_AT]) !== undefined) return [statement];
      free += 3;
      return [statement, ...applying(statement, table, free - 3)];
    });
  }
}
