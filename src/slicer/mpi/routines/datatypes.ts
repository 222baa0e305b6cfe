import { NO_DATA } from '../../ir/routine';
import { isWanted } from '../buffer';
import { BASIC_TYPES, BOTTOM, CONSTANTS, NULL_HANDLE, UNDEFINED } from '../constants';
import { type Datatype, type Piece, run } from '../datatype';
import type { Process } from '../process';
import { type Body, type MpiRoutine, routine } from '../signature';

/** The width of an address or a displacement. Only the Fortran bindings of MPI-1 have narrow ones. */
type Width = 'int' | 'long';

function numbersAt(process: Process, address: number, count: number, width: Width): number[] {
  if (width === 'int') return [...process.ints(address, count)];
  process.memory.bytes(address, 8 * process.checkCount(count));
  return Array.from({ length: count }, (_, i) => Number(process.memory.long(address + 8 * i)));
}

const store = (process: Process, width: Width, address: number, value: number): undefined =>
  width === 'int' ? process.setInt(address, value) : process.setLong(address, value);

/** The signature lacks the new handle, which comes last. */
function maker(name: string, signature: string, make: (process: Process, ...values: number[]) => Datatype): MpiRoutine {
  return routine(name, `${signature} >int`, (process, ...values) =>
    process.setInt(values[values.length - 1], make(process, ...values).handle),
  );
}

function vector(process: Process, blocks: number, length: number, stride: number, type: Datatype): Datatype {
  const piece = { offset: 0, blocks: process.checkCount(blocks), stride, length: process.checkCount(length), type };
  return process.world.types.make([piece]);
}

function listed(
  process: Process,
  offsets: number[],
  lengthOf: (i: number) => number,
  typeOf: (i: number) => Datatype,
): Datatype {
  return process.world.types.make(offsets.map((offset, i) => run(offset, process.checkCount(lengthOf(i)), typeOf(i))));
}

const hvector = (name: string, width: Width): MpiRoutine =>
  maker(name, `int int ${width} int`, (process, blocks, length, stride, type) =>
    vector(process, blocks, length, stride, process.type(type)),
  );

/** Displacements count items, or else bytes. With `isEven`, one length serves all blocks. */
const indexed = (name: string, width: Width, unit: 'items' | 'bytes', isEven: boolean): MpiRoutine =>
  maker(
    name,
    `count ${isEven ? 'int' : '<int[count]'} <${width}[count] int`,
    (process, count, lengths, places, handle) => {
      const type = process.type(handle);
      const offsets = numbersAt(process, places, count, width).map((place) =>
        unit === 'items' ? place * type.extent : place,
      );
      return listed(
        process,
        offsets,
        (i) => (isEven ? lengths : process.memory.int(lengths + 4 * i)),
        () => type,
      );
    },
  );

const struct = (name: string, width: Width): MpiRoutine =>
  maker(name, `count <int[count] <${width}[count] <int[count]`, (process, count, lengthsAt, places, typesAt) => {
    const [lengths, types] = [process.ints(lengthsAt, count), process.ints(typesAt, count)];
    return listed(
      process,
      numbersAt(process, places, count, width),
      (i) => lengths[i],
      (i) => process.type(types[i]),
    );
  });

/** A part of an array. `select` gives what an axis keeps, of rows of the type `row`. */
function partOfArray(
  process: Process,
  sizes: Int32Array,
  order: number,
  item: number,
  select: (axis: number, row: Datatype) => Piece[],
): Datatype {
  const axes = order === CONSTANTS.ORDER_C ? [...sizes.keys()].reverse() : [...sizes.keys()];
  return axes.reduce(
    (row, axis) => process.world.types.make(select(axis, row), { lower: 0, extent: sizes[axis] * row.extent }),
    process.type(item),
  );
}

function subarray(process: Process, ...[count, sizesAt, lengthsAt, startsAt, order, item]: number[]): Datatype {
  const [sizes, lengths, starts] = [sizesAt, lengthsAt, startsAt].map((address) => process.ints(address, count));
  return partOfArray(process, sizes, order, item, (axis, row) => {
    if (starts[axis] < 0 || lengths[axis] < 0 || starts[axis] + lengths[axis] > sizes[axis]) {
      throw process.fault('with a part that lies outside the array');
    }
    return [run(starts[axis] * row.extent, lengths[axis], row)];
  });
}

function darray(
  process: Process,
  ...[size, rank, count, sizesAt, waysAt, blocksAt, gridAt, order, item]: number[]
): Datatype {
  const [sizes, ways, wishes, grid] = [sizesAt, waysAt, blocksAt, gridAt].map((address) =>
    process.ints(address, count),
  );
  const ranksFrom = (axis: number) => grid.subarray(axis).reduce((ranks, length) => ranks * length, 1);
  if (ranksFrom(0) !== size || grid.some((length) => length < 1))
    throw process.fault(`with a grid that is not of ${size} ranks`);
  process.checkRank(rank, { size });
  return partOfArray(process, sizes, order, item, (axis, row) => {
    if (ways[axis] === CONSTANTS.DISTRIBUTE_NONE) return [run(0, sizes[axis], row)];
    const usual = ways[axis] === CONSTANTS.DISTRIBUTE_BLOCK ? Math.ceil(sizes[axis] / grid[axis]) : 1;
    const length = wishes[axis] === CONSTANTS.DISTRIBUTE_DFLT_DARG ? usual : wishes[axis];
    if (length < 1) throw process.fault(`with blocks of ${length} items`);
    const [first, period] = [(Math.floor(rank / ranksFrom(axis + 1)) % grid[axis]) * length, grid[axis] * length];
    const blocks = Math.max(0, Math.floor((sizes[axis] - first - length) / period) + 1);
    const restAt = first + blocks * period;
    return [
      { offset: first * row.extent, blocks, stride: period * row.extent, length, type: row },
      run(restAt * row.extent, Math.max(0, sizes[axis] - restAt), row),
    ];
  });
}

const getAddress = (name: string, width: Width): MpiRoutine =>
  routine(name, `address >${width}`, (process, address, result) =>
    store(process, width, result, address === BOTTOM ? 0 : address),
  );

const measure = (name: string, width: Width, ...measures: ((type: Datatype) => number)[]): MpiRoutine =>
  routine(name, `int ${measures.map(() => `>${width}`).join(' ')}`, (process, handle, ...results) => {
    for (const [i, of] of measures.entries()) store(process, width, results[i], of(process.type(handle)));
    return undefined;
  });

/** A routine of MPI-1, which later versions renamed. */
const outdated = (make: (width: Width) => MpiRoutine): MpiRoutine => ({ ...make('long'), fortran: make('int') });

/** Gives where the bytes start. */
function advance(process: Process, positionAt: number, bytes: number, room: number): number {
  const position = process.memory.int(positionAt);
  if (position < 0 || position + bytes > room)
    throw process.fault(`for ${bytes} bytes at ${position} in a buffer of ${room}`);
  process.setInt(positionAt, position + bytes);
  return position;
}

const packItems: Body = (process, from, count, type, to, room, positionAt) => {
  const items = process.items(from, count, type);
  const position = advance(process, positionAt, items.bytes, room);
  if (!isWanted(to) || !items.hasData) return undefined;
  items.readInto(process, process.memory.bytes(to + position, items.bytes));
};

const unpackItems: Body = (process, from, room, positionAt, to, count, type) => {
  const items = process.items(to, count, type);
  const position = advance(process, positionAt, items.bytes, room);
  if (from === NO_DATA || !items.hasData) return undefined;
  items.write(process, process.memory.bytes(from + position, items.bytes));
};

const SIZED = new Map([
  [
    CONSTANTS.TYPECLASS_INTEGER,
    [BASIC_TYPES.INTEGER1, BASIC_TYPES.INTEGER2, BASIC_TYPES.INTEGER4, BASIC_TYPES.INTEGER8],
  ],
  [CONSTANTS.TYPECLASS_REAL, [BASIC_TYPES.REAL4, BASIC_TYPES.REAL8, BASIC_TYPES.REAL16]],
  [CONSTANTS.TYPECLASS_COMPLEX, [BASIC_TYPES.COMPLEX8, BASIC_TYPES.COMPLEX16, BASIC_TYPES.COMPLEX32]],
]);

export const DATATYPE_ROUTINES: MpiRoutine[] = [
  maker('Type_contiguous', 'int int', (process, count, type) => vector(process, 1, count, 0, process.type(type))),
  maker('Type_dup', 'int', (process, type) => vector(process, 1, 1, 0, process.type(type))),
  maker('Type_vector', 'int int int int', (process, blocks, length, stride, handle) => {
    const type = process.type(handle);
    return vector(process, blocks, length, stride * type.extent, type);
  }),
  hvector('Type_create_hvector', 'long'),
  indexed('Type_indexed', 'int', 'items', false),
  indexed('Type_create_indexed_block', 'int', 'items', true),
  indexed('Type_create_hindexed', 'long', 'bytes', false),
  indexed('Type_create_hindexed_block', 'long', 'bytes', true),
  struct('Type_create_struct', 'long'),
  maker('Type_create_subarray', 'count <int[count] <int[count] <int[count] int int', subarray),
  maker('Type_create_darray', 'int int count <int[count] <int[count] <int[count] <int[count] int int', darray),
  maker('Type_create_resized', 'int long long', (process, type, lower, extent) =>
    process.world.types.make([run(0, 1, process.type(type))], { lower, extent }),
  ),
  maker('Type_match_size', 'int int', (process, family, size) =>
    process.type(SIZED.get(family)?.find(({ bytes }) => bytes === size)?.handle ?? NULL_HANDLE),
  ),
  routine('Type_commit', '<>int', (process, handleAt) => void process.type(process.memory.int(handleAt))),
  routine('Type_free', '>int', (process, handleAt) => process.setInt(handleAt, NULL_HANDLE)),
  measure('Type_size', 'int', ({ size }) => (size < 2 ** 31 ? size : UNDEFINED)),
  measure('Type_size_x', 'long', ({ size }) => size),
  ...['', '_x'].flatMap((suffix) => [
    measure(
      `Type_get_extent${suffix}`,
      'long',
      ({ lower }) => lower,
      ({ extent }) => extent,
    ),
    measure(
      `Type_get_true_extent${suffix}`,
      'long',
      ({ trueLower }) => trueLower,
      (type) => type.trueUpper - type.trueLower,
    ),
  ]),
  getAddress('Get_address', 'long'),
  routine('Aint_add', 'long long', (_, base, step) => base + step, { returns: 'i64' }),
  routine('Aint_diff', 'long long', (_, left, right) => left - right, { returns: 'i64' }),
  outdated((width) => getAddress('Address', width)),
  outdated((width) => hvector('Type_hvector', width)),
  outdated((width) => indexed('Type_hindexed', width, 'bytes', false)),
  outdated((width) => struct('Type_struct', width)),
  outdated((width) => measure('Type_extent', width, ({ extent }) => extent)),
  outdated((width) => measure('Type_lb', width, ({ lower }) => lower)),
  outdated((width) => measure('Type_ub', width, ({ lower, extent }) => lower + extent)),
  routine('Pack', 'send[count] count int receive int <>int int', packItems),
  routine('Unpack', 'send int <>int receive[count] count int int', unpackItems),
  routine('Pack_size', 'int int int >int', (process, count, type, _communicator, size) =>
    process.setInt(size, process.items(NO_DATA, count, type).bytes),
  ),
];
