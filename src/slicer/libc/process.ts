/** What a process knows of its surroundings: its arguments, the clock and the host. */
import type { Value } from '../ir/program';
import type { Routine } from '../ir/routine';
import type { Rank } from '../run/rank';
import { BUFFER, pointer, routine, SIZE } from './signature';
import { encoded, isWanted, writeBytes } from './strings';

const POINTER_BYTES = 8;
const START_SECONDS = 1_700_000_000;

/** The clock moves on whenever it is read, so that a loop that waits for it ends. */
const MICROSECONDS_PER_READING = 1000;

const UNUSED = { role: 'unused', type: 'ptr' } as const;

const clock = (): { microseconds: number } => ({ microseconds: 0 });

function readMicroseconds(rank: Rank): number {
  const state = rank.state(clock);
  state.microseconds += MICROSECONDS_PER_READING;
  return state.microseconds;
}

const secondsAt = (microseconds: number): number => START_SECONDS + Math.floor(microseconds / 1e6);

function storeSeconds(rank: Rank, address: Value): number {
  const seconds = secondsAt(readMicroseconds(rank));
  if (isWanted(address)) rank.memory.setLong(Number(address), seconds);
  return seconds;
}

/** Fills a `timeval` or a `timespec`. */
function storeTime(rank: Rank, address: Value, unitsPerMicrosecond: number): number {
  const microseconds = readMicroseconds(rank);
  if (isWanted(address)) {
    rank.memory.setLong(Number(address), secondsAt(microseconds));
    rank.memory.setLong(Number(address) + 8, (microseconds % 1e6) * unitsPerMicrosecond);
  }
  return 0;
}

/** A vector of strings that ends in null, in one block with them. */
function storeVector({ memory }: Rank, words: string[]): number {
  const texts = words.map((word) => `${encoded(word)}\0`);
  const vectorBytes = (texts.length + 1) * POINTER_BYTES;
  const vector = memory.allocate(texts.reduce((bytes, text) => bytes + text.length, vectorBytes));
  let address = vector + vectorBytes;
  texts.forEach((text, row) => {
    memory.store('ptr', vector + row * POINTER_BYTES, address);
    writeBytes(memory, address, text);
    address += text.length;
  });
  return vector;
}

const CLOCK: Partial<Routine> = { varies: 'clock' };
const HOST: Partial<Routine> = { varies: 'environment' };

export const PROCESS_ROUTINES = [
  routine('__argument_count', 'i32', [], ({ surroundings }) => surroundings.args.length + 1),
  routine('__arguments', 'ptr', [], (rank) => storeVector(rank, ['program', ...rank.surroundings.args])),
  routine('__environment', 'ptr', [], (rank) => storeVector(rank, []), HOST),
  routine('getenv', 'ptr', [UNUSED], () => 0, HOST),
  routine('getpid', 'i32', [], ({ index }) => 1000 + index, HOST),
  routine(
    'gethostname',
    'i32',
    [BUFFER, SIZE],
    ({ memory }, buffer, capacity) => {
      writeBytes(memory, buffer, 'localhost\0'.slice(0, Number(capacity)));
      return 0;
    },
    HOST,
  ),
  routine('time', 'i64', [pointer('out', 8)], storeSeconds, CLOCK),
  routine('clock', 'i64', [], readMicroseconds, CLOCK),
  routine('omp_get_wtime', 'f64', [], (rank) => readMicroseconds(rank) / 1e6, CLOCK),
  routine('gettimeofday', 'i32', [pointer('out', 16), UNUSED], (rank, address) => storeTime(rank, address, 1), CLOCK),
  routine(
    'clock_gettime',
    'i32',
    [{ role: 'unused', type: 'i32' }, pointer('out', 16)],
    (rank, _, address) => storeTime(rank, address, 1000),
    CLOCK,
  ),
];
