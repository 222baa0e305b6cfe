/** What a process knows of its surroundings: its arguments, the clock and random numbers. */
import type { Routine } from '../../ir/routine';
import type { Rank } from '../../run/rank';
import { asBytes, routine, text, value, writeText } from './routines';

const MODULUS = 2 ** 31 - 1;
const MULTIPLIER = 16807;

const argumentAt = ({ surroundings }: Rank, number: number): string =>
  asBytes(['program', ...surroundings.args][number] ?? '');

export const ARGUMENT_COUNT = routine(
  'command_argument_count',
  [],
  { returns: 'i32' },
  (rank) => rank.surroundings.args.length,
);

/** Gives its whole length. */
export const ARGUMENT = routine(
  'get_command_argument',
  [...text(0, 'out'), value()],
  { returns: 'i32' },
  (rank, address, length, number) => {
    writeText(rank, address, length, argumentAt(rank, number));
    return argumentAt(rank, number).length;
  },
);

/** Gives its argument: the answer of a machine with an empty environment. */
export const fromEnvironment = (name: string): Routine =>
  routine(name, [value()], { returns: 'i32', varies: 'environment' }, (_, answer) => answer);

const clock = (): { milliseconds: number } => ({ milliseconds: 0 });

/** In milliseconds. It moves on whenever it is read, so that a loop that waits for it ends. */
export const clockNamed = (name: string): Routine =>
  routine(name, [], { returns: 'i32', varies: 'clock' }, (rank) => ++rank.state(clock).milliseconds);

/** Park and Miller's, as gfortran's RAND is. Unless they are seeded, ranks differ in RANDOM_NUMBER and agree in RAND. */
const generators = ({ index }: Rank): number[] => [1, 1 + (((index + 1) * 48271 * 69621) % (MODULUS - 1))];

const DRAWS = { state: 'random', changesState: true };

export const SEED = routine('seed', [value(), value()], DRAWS, (rank, generator, seed) => {
  rank.state(generators)[generator] = Math.abs(seed) % MODULUS || 123459876;
  return undefined;
});

/** From 1 to 2 ** 31 - 2. */
export const drawNamed = (name: string): Routine =>
  routine(name, [value()], { ...DRAWS, returns: 'i32', varies: 'random' }, (rank, generator) => {
    const states = rank.state(generators);
    states[generator] = (states[generator] * MULTIPLIER) % MODULUS;
    return states[generator];
  });
