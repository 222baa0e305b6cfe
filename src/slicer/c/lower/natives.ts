/** The library functions that are lowered in place: to an action, a routine, a pure function or nothing. */
import { binary, constant, constantOf, convert, pure, read } from '../../ir/expressions';
import type { Expression, ScalarType } from '../../ir/program';
import type { Parameter, Routine } from '../../ir/routine';
import { NOTE_OUTPUT, OPEN_OUTPUT } from '../../libc/files';
import { IDLE_FUNCTIONS, INEXACT_FUNCTIONS } from '../../libc/foreign';
import { PURE_FUNCTIONS } from '../../libc/math';
import { ROUTINES } from '../../libc/routines';
import { MPI_ROUTINES } from '../../mpi/interface';
import { type Node, nameOf } from '../parse/syntax';
import type { Lowering } from './lowering';
import type { Operand } from './scope';
import { type FunctionType, functionType, INT, inexactType, TYPE_OF_SCALAR, VOID } from './types';
import { copyRecord } from './values';

interface Call {
  /** The arguments before they were converted. */
  operands: Operand[];
  nodes: Node[];
  isDiscarded: boolean;
}

export interface Native {
  type: FunctionType;
  /** Its `sizeof` arguments serve only to size or to cover a block of memory. */
  sizesMemory?: boolean;
  /** Giving nothing gives 0. */
  lower(cx: Lowering, args: Expression[], call: Call): Expression | undefined;
}

function typeOf(returns: ScalarType | undefined, parameters: ScalarType[], isVariadic = false): FunctionType {
  return functionType(
    returns ? TYPE_OF_SCALAR[returns] : VOID,
    parameters.map((scalar) => TYPE_OF_SCALAR[scalar]),
    isVariadic,
  );
}

function allocate(cx: Lowering, bytes: Expression, resizes?: Expression): Expression {
  const result = cx.temporary('ptr');
  const name = cx.targetName || (cx.procedure.name && `${cx.procedure.name}()`);
  cx.add({ kind: 'allocate', result, bytes, name, resizes });
  return read(result);
}

const memory = (returns: ScalarType | undefined, parameters: ScalarType[], lower: Native['lower']): Native => ({
  type: typeOf(returns, parameters),
  sizesMemory: true,
  lower,
});

/** An allocator that is told where to put the pointer. */
function allocateInto(cx: Lowering, target: Expression, node: Node | undefined, bytes: Expression): undefined {
  cx.store(
    target,
    cx.using({ targetName: node ? nameOf(node) : '' }, () => allocate(cx, bytes)),
  );
}

const MALLOC = memory('ptr', ['i64'], (cx, [bytes]) => allocate(cx, bytes));
const ALIGNED_ALLOC = memory('ptr', ['i64', 'i64'], (cx, [, bytes]) => allocate(cx, bytes));
const ALLOC_ALIGNED = memory('ptr', ['i64', 'i64'], (cx, [bytes]) => allocate(cx, bytes));
const FREE = memory('i32', ['ptr'], (cx, [address]) => void cx.add({ kind: 'free', address }));

const MEMMOVE = memory('ptr', ['ptr', 'ptr', 'i64'], (cx, [target, from, bytes], { operands, isDiscarded }) => {
  const to = isDiscarded ? target : cx.hold(target);
  const [first, second] = operands.map(({ type }) => (type.kind === 'pointer' ? type.to : VOID));
  if (first === second && first.kind === 'record' && constantOf(bytes) === first.bytes) copyRecord(cx, to, from, first);
  else cx.add({ kind: 'copy', to, from, bytes, mayRunOn: true });
  return to;
});

const MEMSET = memory('ptr', ['ptr', 'i32', 'i64'], (cx, [target, byte, bytes], { isDiscarded }) => {
  const to = isDiscarded ? target : cx.hold(target);
  cx.add({ kind: 'fill', to, byte, bytes, mayRunOn: true });
  return to;
});

function exit(runsHandlers: boolean): Native {
  return {
    type: typeOf(undefined, ['i32']),
    lower(cx, [status]) {
      if (runsHandlers) cx.linker.runExitHandlers(cx);
      cx.add({ kind: 'end', fails: (constantOf(status) ?? 0) !== 0 });
      return undefined;
    },
  };
}

const ABORT: Native = { type: typeOf('i32', [], true), lower: (cx) => void cx.add({ kind: 'end', fails: true }) };

/** What is printed is dropped. Only a program that looks at the count has it formatted. */
function print(skipped: number): Native {
  return {
    type: typeOf('i32', [], true),
    lower(cx, args, { isDiscarded }) {
      const routine = ROUTINES.get('snprintf');
      if (isDiscarded || !routine || args[skipped]?.type !== 'ptr') return undefined;
      return callRoutine(cx, routine, [constant('ptr', 0), constant('u64', 0), ...args.slice(skipped)]);
    },
  };
}

const passOn = (returns: ScalarType, row: number): Native => ({
  type: typeOf(
    returns,
    Array.from({ length: row + 1 }, (_, at) => (at === row ? returns : 'i64')),
    true,
  ),
  lower: (_, args) => args[row],
});

function firstCharacter(text: Expression): string {
  if (text.kind === 'convert') return firstCharacter(text.operand);
  return String.fromCharCode((text.kind === 'address' && text.variable.data?.[0]) || 0);
}

const FOPEN: Native = {
  type: typeOf('ptr', ['ptr', 'ptr']),
  lower(cx, [path, mode]) {
    if (!'wa'.includes(firstCharacter(mode))) return callRoutine(cx, ROUTINES.get('fopen') as Routine, [path, mode]);
    callRoutine(cx, NOTE_OUTPUT, [path]);
    return callRoutine(cx, OPEN_OUTPUT, []);
  },
};

const ACTIONS = new Map<string, Native>(
  Object.entries({
    malloc: MALLOC,
    valloc: MALLOC,
    fftw_malloc: MALLOC,
    fftwf_malloc: MALLOC,
    aligned_alloc: ALIGNED_ALLOC,
    memalign: ALIGNED_ALLOC,
    _mm_malloc: ALLOC_ALIGNED,
    mkl_malloc: ALLOC_ALIGNED,
    calloc: memory('ptr', ['i64', 'i64'], (cx, [count, bytes]) => allocate(cx, binary('multiply', count, bytes))),
    realloc: memory('ptr', ['ptr', 'i64'], (cx, [resizes, bytes]) => allocate(cx, bytes, resizes)),
    alloca: memory('ptr', ['i64'], (cx, [bytes]) => allocate(cx, bytes)),
    posix_memalign: memory('i32', ['ptr', 'i64', 'i64'], (cx, [target, , bytes], { nodes }) =>
      allocateInto(cx, target, nodes[0], bytes),
    ),
    MPI_Alloc_mem: memory('i32', ['i64', 'i32', 'ptr'], (cx, [bytes, , target], { nodes }) =>
      allocateInto(cx, target, nodes[2], bytes),
    ),
    free: FREE,
    fftw_free: FREE,
    fftwf_free: FREE,
    _mm_free: FREE,
    mkl_free: FREE,
    MPI_Free_mem: FREE,
    memcpy: MEMMOVE,
    memmove: MEMMOVE,
    memset: MEMSET,
    exit: exit(true),
    _exit: exit(false),
    _Exit: exit(false),
    abort: ABORT,
    __builtin_trap: ABORT,
    __builtin_unreachable: ABORT,
    err: ABORT,
    errx: ABORT,
    MPI_Abort: ABORT,
    fopen: FOPEN,
    printf: print(0),
    fprintf: print(1),
    dprintf: print(1),
    putchar: passOn('i32', 0),
    putc: passOn('i32', 0),
    fputc: passOn('i32', 0),
    fwrite: passOn('u64', 2),
    write: passOn('i64', 2),
    __builtin_expect: passOn('i64', 0),
    __builtin_assume_aligned: passOn('ptr', 0),
  }),
);

function callRoutine(cx: Lowering, routine: Routine, values: Expression[]): Expression | undefined {
  const { parameters, rest, returns } = routine;
  // What follows a format is of any type, and a pointer among it is a string to be read.
  const further = values.slice(parameters.length).map(({ type }): Parameter => {
    if (rest?.role !== 'value') return rest ?? { role: 'unused', type };
    return { role: type === 'ptr' ? 'in' : 'value', type };
  });
  const all = [...parameters, ...further];
  const args = all.map(({ role, type }, row) => (role === 'unused' ? constant(type, 0) : convert(type, values[row])));
  const result = returns && cx.temporary(returns);
  cx.add({ kind: 'library', routine: rest ? { ...routine, parameters: all } : routine, args, result });
  return result && read(result);
}

function fromRoutine(routine: Routine): Native {
  const type = typeOf(
    routine.returns ?? 'i32',
    routine.parameters.map((parameter) => parameter.type),
    routine.rest !== undefined,
  );
  return { type, lower: (cx, args) => callRoutine(cx, routine, args) };
}

export function nativeNamed(name: string): Native | undefined {
  return exactlyNamed(name) ?? exactlyNamed(name.replace(/^__builtin_|^P(?=MPI_)/, ''));
}

function exactlyNamed(name: string): Native | undefined {
  const action = ACTIONS.get(name);
  if (action) return action;
  const routine = name.startsWith('MPI_') ? MPI_ROUTINES.get(name.toLowerCase()) : ROUTINES.get(name);
  if (routine) return fromRoutine(routine);
  const math = PURE_FUNCTIONS.get(name);
  if (math)
    return { type: typeOf(math.returns, math.parameters), lower: (_, args) => pure(math.returns, math.apply, args) };
  const idle = IDLE_FUNCTIONS.get(name);
  if (idle !== undefined) return { type: functionType(INT, [], true), lower: () => constant('i32', idle) };
  if (!INEXACT_FUNCTIONS.test(name)) return undefined;
  const returns = inexactType('long double and complex numbers', 16);
  return { type: functionType(returns, [], true), lower: (cx) => cx.unknown(returns, returns.reason).value };
}
