/** glibc's generators, number for number. */
import type { Value } from '../ir/program';
import type { Routine } from '../ir/routine';
import type { Rank } from '../run/rank';
import { LONG, pointer, routine, value } from './signature';

const DEGREE = 31;
const SEPARATION = 3;

/** The additive generator of `rand` and `random`. */
class Additive {
  private readonly table = new Int32Array(DEGREE);
  private rear = 0;

  constructor(seed: number) {
    const { table } = this;
    table[0] = seed || 1;
    for (let row = 1; row < DEGREE; row++) {
      const word = 16807 * (table[row - 1] % 127773) - 2836 * Math.trunc(table[row - 1] / 127773);
      table[row] = word < 0 ? word + 2147483647 : word;
    }
    for (let discarded = 0; discarded < 10 * DEGREE; discarded++) this.next();
  }

  next(): number {
    const front = (this.rear + SEPARATION) % DEGREE;
    this.table[front] += this.table[this.rear];
    this.rear = (this.rear + 1) % DEGREE;
    return this.table[front] >>> 1;
  }
}

const additive = (): Additive => new Additive(1);

const HALF = 2 ** 24;

/** One step of the 48-bit generator, in halves so that no product passes 2^53. */
function step48(state: number): number {
  const [high, low] = [Math.floor(state / HALF), state % HALF];
  const lowProduct = low * 0xece66d + 0xb;
  return ((high * 0xece66d + low * 0x5de + Math.floor(lowProduct / HALF)) % HALF) * HALF + (lowProduct % HALF);
}

const congruential = (): { state: number } => ({ state: 0 });

const VIEWS_OF_48: [shared: string, own: string, returns: 'f64' | 'i64', view: (state: number) => number][] = [
  ['drand48', 'erand48', 'f64', (state) => state / 2 ** 48],
  ['lrand48', 'nrand48', 'i64', (state) => Math.floor(state / 2 ** 17)],
  ['mrand48', 'jrand48', 'i64', (state) => Math.floor(state / 2 ** 16) | 0],
];

function stepAt({ memory }: Rank, address: Value): number {
  const at = Number(address);
  const state = step48(Number(memory.load('u32', at + 2)) * 2 ** 16 + Number(memory.load('u16', at)));
  memory.store('u16', at, state % 2 ** 16);
  memory.store('u32', at + 2, Math.floor(state / 2 ** 16));
  return state;
}

function reentrant({ memory }: Rank, address: Value): number {
  let state = memory.int(Number(address));
  let result = 0;
  for (const bits of [11, 10, 10]) {
    state = (Math.imul(state, 1103515245) + 12345) | 0;
    result = (result << bits) ^ ((state >>> 16) % 2 ** bits);
  }
  memory.setInt(Number(address), state);
  return result;
}

const seeds = (state: string): Partial<Routine> => ({ state, changesState: true });
const draws = (state: string): Partial<Routine> => ({ ...seeds(state), varies: 'random' });

export const RANDOM_ROUTINES = [
  routine('rand', 'i32', [], (rank) => rank.state(additive).next(), draws('random')),
  routine('random', 'i64', [], (rank) => rank.state(additive).next(), draws('random')),
  ...['srand', 'srandom'].map((name) =>
    routine(
      name,
      undefined,
      [value('u32')],
      (rank, seed) => void rank.setState(additive, new Additive(Number(seed))),
      seeds('random'),
    ),
  ),
  routine('rand_r', 'i32', [pointer('inOut', 4)], reentrant, { varies: 'random' }),
  routine(
    'srand48',
    undefined,
    [LONG],
    (rank, seed) =>
      void rank.setState(congruential, { state: Number(BigInt.asUintN(32, BigInt(seed))) * 2 ** 16 + 0x330e }),
    seeds('rand48'),
  ),
  ...VIEWS_OF_48.flatMap(([shared, own, returns, view]) => [
    routine(
      shared,
      returns,
      [],
      (rank) => {
        const generator = rank.state(congruential);
        generator.state = step48(generator.state);
        return view(generator.state);
      },
      draws('rand48'),
    ),
    routine(own, returns, [pointer('inOut', 6)], (rank, address) => view(stepAt(rank, address)), { varies: 'random' }),
  ]),
];
