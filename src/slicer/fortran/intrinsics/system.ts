/** Subroutines, and the functions that ask the system. */
import { binary, both, compare, constant, convert, select } from '../../ir/expressions';
import type { Expression } from '../../ir/program';
import { ARGUMENT, ARGUMENT_COUNT, clockNamed, drawNamed, fromEnvironment, SEED } from '../library/process';
import { forEachElement } from '../values/arrays';
import { assign, storeScalar } from '../values/assignment';
import type { Code } from '../values/code';
import { copyDescriptor, descriptorOf, nullify } from '../values/descriptors';
import { int, minus, NULL, numberOf, ONE, plus, times, ZERO } from '../values/integers';
import { release } from '../values/records';
import { indexOf, integer, literal, logical, scalar } from '../values/scalars';
import { textArguments } from '../values/strings';
import { DOUBLE, lengthOf, type NumericType, type Operand, REAL } from '../values/types';
import { type Call, type Entries, intrinsic } from './intrinsic';

const [OLD_GENERATOR, NEW_GENERATOR] = [ZERO, ONE];
const SEED_SIZE = 8;

const subroutine = (names: string, dummies: string, lower: (call: Call) => void): Entries =>
  intrinsic(names, dummies, (call) => {
    lower(call);
    return integer(ZERO);
  });

function give(code: Code, target: Operand | undefined, value: Operand): void {
  if (target) code.when(target.presence ?? ONE, () => assign(code, target, value));
}

const seconds = (code: Code, name: string): Expression =>
  binary('divide', convert('f64', code.library(clockNamed(name), [])), constant('f64', 1000));

const timer = (name: string, type: NumericType): Entries =>
  intrinsic(name, '', ({ code }) => scalar(type, seconds(code, name)));

/** The top 24 bits of a draw, so that it stays below 1 in single precision. */
function fraction(draw: Expression): Expression {
  return binary('divide', convert('f64', binary('shiftRight', minus(draw, ONE), int(7))), constant('f64', 2 ** 24));
}

function oldDraw({ code, values: [flag] }: Call, name: string): Expression {
  const seed = flag ? code.share(indexOf(flag)) : ZERO;
  code.when(seed, () => code.library(SEED, [OLD_GENERATOR, select(compare('==', seed, ONE), ZERO, seed)]));
  return code.library(drawNamed(name), [OLD_GENERATOR]);
}

function randomSeed({ code, values: [size, put, get] }: Call): void {
  give(code, size, integer(int(SEED_SIZE)));
  if (get) give(code, get, integer(code.library(drawNamed('random_seed'), [NEW_GENERATOR])));
  if (!put) return;
  const hash = code.cell(ZERO);
  forEachElement(code, put, (element) => hash.set(times(plus(hash.get(), indexOf(element)), int(1_103_515_245))));
  code.library(SEED, [NEW_GENERATOR, hash.get()]);
}

function commandArgument({ code, values: [, value, length, status], required }: Call): void {
  const number = code.hold(indexOf(required(0)));
  const whole = code.library(ARGUMENT, [...(value ? textArguments(value) : [NULL, ZERO]), number]);
  give(code, length, integer(whole));
  if (!status) return;
  const exists = both(compare('>=', number, ZERO), compare('<=', number, code.library(ARGUMENT_COUNT, [])));
  const isCut = value ? compare('>', whole, lengthOf(value)) : ZERO;
  give(code, status, integer(select(exists, minus(ZERO, isCut), int(42))));
}

/** Each output depends on the routine, so that the user is told if one matters. */
function blank(code: Code, text: Operand | undefined, cause: Expression): void {
  code.when(compare('>=', cause, ZERO), () => give(code, text, literal('')));
}

function environmentVariable({ code, values: [, value, length, status] }: Call): void {
  const absent = code.library(fromEnvironment('get_environment_variable'), [ONE]);
  blank(code, value, absent);
  give(code, length, integer(minus(absent, ONE)));
  give(code, status, integer(absent));
}

function moveAllocation({ code, required }: Call): void {
  const [from, to] = [descriptorOf(required(0)), descriptorOf(required(1))];
  release(code, required(1));
  copyDescriptor(code, to.address, from.address, to.rank);
  nullify(code, from);
}

const always = (names: string, value: Operand): Entries => intrinsic(names, '', () => value);

export const SYSTEM_FUNCTIONS: Entries = [
  ...intrinsic('command_argument_count iargc', '', ({ code }) => integer(code.library(ARGUMENT_COUNT, []))),
  ...intrinsic('getpid', '', ({ code }) => integer(code.library(fromEnvironment('getpid'), [int(1000)]))),
  ...intrinsic('irand', 'flag', (call) => integer(oldDraw(call, 'irand'))),
  ...intrinsic('rand ran', 'flag', (call) => scalar(REAL, fraction(oldDraw(call, 'rand')))),
  ...['second', 'secnds', 'etime', 'dtime'].flatMap((name) => timer(name, REAL)),
  ...timer('omp_get_wtime', DOUBLE),
  ...always('omp_get_thread_num omp_get_level', integer(ZERO)),
  ...always('omp_get_num_threads omp_get_max_threads omp_get_num_procs', integer(ONE)),
  ...always('omp_in_parallel', logical(ZERO)),
];

export const SUBROUTINES: Entries = [
  ...subroutine('flush sleep backtrace omp_set_num_threads omp_set_dynamic omp_set_nested', 'unit', () => undefined),
  ...subroutine('abort', '', ({ code }) => code.add({ kind: 'end', fails: true })),
  ...subroutine('exit', 'status', ({ code, values: [status] }) =>
    code.add({ kind: 'end', fails: status !== undefined && (numberOf(indexOf(status)) ?? 0) !== 0 }),
  ),
  ...subroutine('get_command_argument getarg', 'number value length status', commandArgument),
  ...subroutine('get_environment_variable getenv', 'name value length status trim_name', environmentVariable),
  ...subroutine('hostnm getcwd', 'c status', ({ code, values: [text, status] }) => {
    blank(code, text, code.library(fromEnvironment('hostnm'), [ZERO]));
    give(code, status, integer(ZERO));
  }),
  ...subroutine('cpu_time second', 'time', ({ code, required }) =>
    give(code, required(0), scalar(DOUBLE, seconds(code, 'cpu_time'))),
  ),
  ...subroutine('system_clock', 'count count_rate count_max', ({ code, values: [count, rate, most] }) => {
    give(code, count, integer(code.library(clockNamed('system_clock'), [])));
    give(code, rate, integer(int(1000)));
    give(code, most, integer(int(2 ** 31 - 1)));
  }),
  ...subroutine('date_and_time fdate', 'date time zone values', ({ code, values: [date, time, zone, numbers] }) => {
    const now = code.library(clockNamed('date_and_time'), []);
    for (const text of [date, time, zone]) blank(code, text, now);
    give(code, numbers, integer(now));
  }),
  ...subroutine('srand', 'seed', ({ code, required }) => code.library(SEED, [OLD_GENERATOR, indexOf(required(0))])),
  ...subroutine('random_seed', 'size put get', randomSeed),
  ...subroutine('random_number', 'harvest', ({ code, required }) =>
    forEachElement(code, required(0), (element) =>
      storeScalar(code, element, scalar(DOUBLE, fraction(code.library(drawNamed('random_number'), [NEW_GENERATOR])))),
    ),
  ),
  ...subroutine('move_alloc', 'from to', moveAllocation),
];
