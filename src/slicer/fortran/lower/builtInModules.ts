/** The modules that come with the compiler and with MPI. `mpif.h` is read as `use mpi`. */
import { constant } from '../../ir/expressions';
import { BUILT_IN } from '../../ir/program';
import { MPI_ADDRESSES, MPI_CONSTANTS } from '../../mpi/interface';
import { emptyUnit } from '../syntax/units';
import { int, ZERO } from '../values/integers';
import { integer, literal, logical, scalar } from '../values/scalars';
import { INTEGER, LONG, type Operand, type RecordType, type Type } from '../values/types';
import { declareUnit } from './declare';
import type { Scope, World } from './scope';

const STATUS: RecordType = {
  name: 'mpi_status',
  bytes: 24,
  alignment: 4,
  members: ['mpi_source', 'mpi_tag', 'mpi_error', '(cancelled)', '(bytes)', '(more bytes)'].map((name, index) => ({
    name,
    offset: index * 4,
    type: INTEGER,
    lowers: [],
    extents: [],
  })),
};

const FORTRAN_ENV = {
  ...{ input_unit: 5, output_unit: 6, error_unit: 0, iostat_end: -1, iostat_eor: -2 },
  ...{ int8: 1, int16: 2, int32: 4, int64: 8, real32: 4, real64: 8, real128: 16 },
  ...{ numeric_storage_size: 32, character_storage_size: 8, file_storage_size: 8 },
};

const C_KINDS = {
  1: 'signed_char char bool int8_t int_least8_t int_fast8_t',
  2: 'short int16_t int_least16_t',
  4: 'int int32_t int_least32_t float float_complex',
  8: 'long long_long size_t int64_t int_least64_t int_fast64_t intptr_t intmax_t ptrdiff_t double double_complex',
  10: 'long_double long_double_complex',
};

const numbers = (values: Iterable<readonly [string, number]>): [string, Operand][] =>
  [...values].map(([name, value]) => [name.toLowerCase(), integer(int(value))]);

export function addBuiltInModules(world: World): void {
  const add = (name: string, values: [string, Operand][], handles: [string, Type][] = []): Scope => {
    const scope = declareUnit(world, emptyUnit({ kind: 'module', name, dummies: [], prefixes: [] }, BUILT_IN));
    for (const [each, value] of values) scope.declare(each, BUILT_IN).value = value;
    for (const [each, type] of handles) scope.declare(each, BUILT_IN).handleType = type;
    world.modules.set(name, scope);
    return scope;
  };
  const mpi: [string, Operand][] = [
    ...numbers(MPI_CONSTANTS),
    ...[...MPI_ADDRESSES].map(([name, address]): [string, Operand] => [
      name.toLowerCase(),
      { type: INTEGER, address: constant('ptr', address), isSentinel: true },
    ]),
    ['mpi_subarrays_supported', logical(ZERO)],
    ['mpi_async_protects_nonblocking', logical(ZERO)],
  ];
  add('mpi', mpi);
  const handles = 'comm datatype errhandler file group info message op request win'.split(' ');
  const modern = add(
    'mpi_f08',
    mpi,
    handles.map((name) => [`mpi_${name}`, INTEGER]),
  );
  modern.declare(STATUS.name, BUILT_IN).record = STATUS;
  add('iso_fortran_env', numbers(Object.entries(FORTRAN_ENV)));
  const kinds = Object.entries(C_KINDS).flatMap(([kind, names]) =>
    names.split(' ').map((name) => [`c_${name}`, Number(kind)] as const),
  );
  const nulls: [string, Operand][] = [
    ['c_null_char', literal('\0')],
    ['c_new_line', literal('\n')],
    ['c_null_ptr', scalar(LONG, ZERO)],
  ];
  add('iso_c_binding', [...numbers(kinds), ...nulls], [['c_ptr', LONG]]);
  for (const name of ['omp_lib', 'omp_lib_kinds', 'openacc', 'ieee_arithmetic', 'ieee_exceptions', 'ieee_features'])
    add(name, []);
}
