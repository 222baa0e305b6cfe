/** The values are those of Open MPI 4.1, and handles are its Fortran ones in both languages. */
import type { ScalarType } from '../ir/program';

export const ANY_SOURCE = -1;
export const ANY_TAG = -1;
export const PROC_NULL = -2;
export const UNDEFINED = -32766;
export const TAG_UB = 2147483647;

export const COMM_WORLD = 0;
export const COMM_SELF = 1;
export const COMM_NULL = 2;
export const GROUP_EMPTY = 1;
export const MESSAGE_NO_PROC = 1;
/** The null handle of all but communicators. */
export const NULL_HANDLE = 0;

export const BOTTOM = 16;
export const IN_PLACE = 32;
export const UNWEIGHTED = 128;

export const STATUS_BYTES = 24;

/** By handle, from 1. */
export const OPERATIONS = 'MAX MIN SUM PROD LAND BAND LOR BOR LXOR BXOR MAXLOC MINLOC REPLACE NO_OP'.split(' ');

/** The handle of the first operation that the program makes. */
export const USER_OPERATION = OPERATIONS.length + 1;

/** A `complex` has two of its scalar, and a `pair` has a value and then an index. One without a scalar is only bytes. */
export interface BasicType {
  handle: number;
  bytes: number;
  scalar?: ScalarType;
  shape?: 'complex' | 'pair';
  index?: ScalarType;
}

const plain = (handle: number, bytes: number, scalar?: ScalarType): BasicType => ({ handle, bytes, scalar });

const complex = (handle: number, bytes: number, scalar?: ScalarType): BasicType => ({
  ...plain(handle, bytes, scalar),
  shape: 'complex',
});

const pair = (handle: number, bytes: number, scalar: ScalarType | undefined, index: ScalarType): BasicType => ({
  ...plain(handle, bytes, scalar),
  shape: 'pair',
  index,
});

export const BASIC_TYPES = {
  BYTE: plain(1, 1, 'u8'),
  PACKED: plain(2, 1),
  UB: plain(3, 0),
  LB: plain(4, 0),
  CHARACTER: plain(5, 1, 'u8'),
  LOGICAL: plain(6, 4, 'i32'),
  INTEGER: plain(7, 4, 'i32'),
  INTEGER1: plain(8, 1, 'i8'),
  INTEGER2: plain(9, 2, 'i16'),
  INTEGER4: plain(10, 4, 'i32'),
  INTEGER8: plain(11, 8, 'i64'),
  REAL: plain(13, 4, 'f32'),
  REAL4: plain(14, 4, 'f32'),
  REAL8: plain(15, 8, 'f64'),
  REAL16: plain(16, 16),
  DOUBLE_PRECISION: plain(17, 8, 'f64'),
  COMPLEX: complex(18, 8, 'f32'),
  COMPLEX8: complex(19, 8, 'f32'),
  COMPLEX16: complex(20, 16, 'f64'),
  COMPLEX32: complex(21, 32),
  DOUBLE_COMPLEX: complex(22, 16, 'f64'),
  '2REAL': pair(23, 8, 'f32', 'f32'),
  '2DOUBLE_PRECISION': pair(24, 16, 'f64', 'f64'),
  '2INTEGER': pair(25, 8, 'i32', 'i32'),
  LOGICAL1: plain(29, 1, 'i8'),
  LOGICAL2: plain(30, 2, 'i16'),
  LOGICAL4: plain(31, 4, 'i32'),
  LOGICAL8: plain(32, 8, 'i64'),
  WCHAR: plain(33, 4, 'i32'),
  CHAR: plain(34, 1, 'i8'),
  UNSIGNED_CHAR: plain(35, 1, 'u8'),
  SIGNED_CHAR: plain(36, 1, 'i8'),
  SHORT: plain(37, 2, 'i16'),
  UNSIGNED_SHORT: plain(38, 2, 'u16'),
  INT: plain(39, 4, 'i32'),
  UNSIGNED: plain(40, 4, 'u32'),
  LONG: plain(41, 8, 'i64'),
  UNSIGNED_LONG: plain(42, 8, 'u64'),
  LONG_LONG: plain(43, 8, 'i64'),
  LONG_LONG_INT: plain(43, 8, 'i64'),
  UNSIGNED_LONG_LONG: plain(44, 8, 'u64'),
  FLOAT: plain(45, 4, 'f32'),
  DOUBLE: plain(46, 8, 'f64'),
  LONG_DOUBLE: plain(47, 16),
  FLOAT_INT: pair(48, 8, 'f32', 'i32'),
  DOUBLE_INT: pair(49, 12, 'f64', 'i32'),
  LONG_DOUBLE_INT: pair(50, 20, undefined, 'i32'),
  LONG_INT: pair(51, 12, 'i64', 'i32'),
  '2INT': pair(52, 8, 'i32', 'i32'),
  SHORT_INT: pair(53, 6, 'i16', 'i32'),
  CXX_BOOL: plain(54, 1, 'u8'),
  INT8_T: plain(58, 1, 'i8'),
  UINT8_T: plain(59, 1, 'u8'),
  INT16_T: plain(60, 2, 'i16'),
  UINT16_T: plain(61, 2, 'u16'),
  INT32_T: plain(62, 4, 'i32'),
  UINT32_T: plain(63, 4, 'u32'),
  INT64_T: plain(64, 8, 'i64'),
  UINT64_T: plain(65, 8, 'u64'),
  AINT: plain(66, 8, 'i64'),
  OFFSET: plain(67, 8, 'i64'),
  C_BOOL: plain(68, 1, 'u8'),
  C_COMPLEX: complex(69, 8, 'f32'),
  C_FLOAT_COMPLEX: complex(69, 8, 'f32'),
  C_DOUBLE_COMPLEX: complex(70, 16, 'f64'),
  C_LONG_DOUBLE_COMPLEX: complex(71, 32),
  COUNT: plain(72, 8, 'i64'),
};

const numbered = (first: number, names: string): Record<string, number> =>
  Object.fromEntries(names.split(/\s+/).map((name, index) => [name, first + index]));

const ERRORS = `BUFFER COUNT TYPE TAG COMM RANK REQUEST ROOT GROUP OP TOPOLOGY DIMS ARG UNKNOWN TRUNCATE OTHER INTERN
  IN_STATUS PENDING ACCESS AMODE ASSERT BAD_FILE BASE CONVERSION DISP DUP_DATAREP FILE_EXISTS FILE_IN_USE FILE INFO_KEY
  INFO_NOKEY INFO_VALUE INFO IO KEYVAL LOCKTYPE NAME NO_MEM NOT_SAME NO_SPACE NO_SUCH_FILE PORT QUOTA READ_ONLY
  RMA_CONFLICT RMA_SYNC SERVICE SIZE SPAWN UNSUPPORTED_DATAREP UNSUPPORTED_OPERATION WIN`;

/** Without their `MPI_`. Those of files and windows are here so that a program that does not run them can be read. */
export const CONSTANTS: Record<string, number> = {
  ...{ VERSION: 3, SUBVERSION: 1, SUCCESS: 0, ERR_LASTCODE: 92, BSEND_OVERHEAD: 128, KEYVAL_INVALID: -1 },
  ...{ ANY_SOURCE, ANY_TAG, PROC_NULL, ROOT: -4, UNDEFINED },
  ...{ COMM_WORLD, COMM_SELF, COMM_NULL, GROUP_EMPTY, MESSAGE_NO_PROC, INFO_ENV: 1, COMM_TYPE_SHARED: 0 },
  ...Object.fromEntries(
    'GROUP REQUEST MESSAGE DATATYPE OP INFO ERRHANDLER WIN FILE'.split(' ').map((kind) => [`${kind}_NULL`, 0]),
  ),
  ...{ STATUS_SIZE: STATUS_BYTES / 4, SOURCE: 1, TAG: 2, ERROR: 3 },
  ...{ ADDRESS_KIND: 8, OFFSET_KIND: 8, COUNT_KIND: 8, INTEGER_KIND: 4 },
  ...{ MAX_PROCESSOR_NAME: 256, MAX_ERROR_STRING: 256, MAX_LIBRARY_VERSION_STRING: 256, MAX_OBJECT_NAME: 64 },
  ...{ MAX_INFO_KEY: 36, MAX_INFO_VAL: 256, MAX_PORT_NAME: 1024, MAX_DATAREP_STRING: 128 },
  ...Object.fromEntries(Object.entries(BASIC_TYPES).map(([name, { handle }]) => [name, handle])),
  ...numbered(1, OPERATIONS.join(' ')),
  ...numbered(1, ERRORS.replace(/\w+/g, 'ERR_$&')),
  ...numbered(1, 'ERRORS_ARE_FATAL ERRORS_RETURN'),
  ...numbered(0, 'TAG_UB HOST IO WTIME_IS_GLOBAL APPNUM LASTUSEDCODE UNIVERSE_SIZE'),
  ...numbered(0, 'IDENT CONGRUENT SIMILAR UNEQUAL'),
  ...numbered(0, 'THREAD_SINGLE THREAD_FUNNELED THREAD_SERIALIZED THREAD_MULTIPLE'),
  ...numbered(1, 'CART GRAPH DIST_GRAPH'),
  ...numbered(0, 'ORDER_C ORDER_FORTRAN'),
  ...numbered(-1, 'DISTRIBUTE_DFLT_DARG DISTRIBUTE_BLOCK DISTRIBUTE_CYCLIC DISTRIBUTE_NONE'),
  ...numbered(1, 'TYPECLASS_INTEGER TYPECLASS_REAL TYPECLASS_COMPLEX'),
  ...numbered(1, 'LOCK_EXCLUSIVE LOCK_SHARED'),
  ...{ MODE_CREATE: 1, MODE_RDONLY: 2, MODE_WRONLY: 4, MODE_RDWR: 8, MODE_DELETE_ON_CLOSE: 16, MODE_UNIQUE_OPEN: 32 },
  ...{ MODE_EXCL: 64, MODE_APPEND: 128, MODE_SEQUENTIAL: 256, SEEK_SET: 600, SEEK_CUR: 602, SEEK_END: 604 },
  ...{ MODE_NOCHECK: 1, MODE_NOPRECEDE: 2, MODE_NOPUT: 4, MODE_NOSTORE: 8, MODE_NOSUCCEED: 16 },
};

export const ADDRESSES: Record<string, number> = {
  ...{ BOTTOM, IN_PLACE, STATUS_IGNORE: 48, STATUSES_IGNORE: 64, ERRCODES_IGNORE: 80, ARGV_NULL: 96, ARGVS_NULL: 112 },
  ...{ UNWEIGHTED, WEIGHTS_EMPTY: 144 },
};
