import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MPI, refusalOfRanks, runRanks } from '../../testing/mpiJob';
import { NO_DATA } from '../ir/routine';

const { INT, CHAR, DOUBLE, COMM_WORLD: WORLD, STATUS_IGNORE: IGNORE } = MPI;

const range = (length) => [...Array(length).keys()];
const alone = (program) => runRanks(1, program).results[0];

function* boundsOf(rank, type) {
  const bounds = rank.room(4);
  yield* rank.call('Type_get_extent', type, bounds, bounds + 8);
  return [yield* rank.ask('Type_size', type), ...rank.get(bounds, 2, 'i64')];
}

/** Which ints of an array the items are, in order. */
function* selection(rank, type, count, length) {
  const picked = (count * (yield* rank.ask('Type_size', type))) / 4;
  const into = rank.room(picked);
  yield* rank.call('Sendrecv', range(length), count, type, 0, 0, into, picked, INT, 0, 0, WORLD, IGNORE);
  return rank.get(into, picked);
}

describe('datatypes', () => {
  const small = fc.integer({ min: 1, max: 3 });
  const steps = fc.array(
    fc.oneof(
      fc.tuple(fc.constant('contiguous'), small),
      fc.tuple(fc.constant('vector'), small, small, fc.integer({ min: -4, max: 4 })),
      fc.tuple(
        fc.constant('indexed'),
        fc.array(fc.tuple(small, fc.integer({ min: -3, max: 5 })), { minLength: 1, maxLength: 3 }),
      ),
      fc.tuple(fc.constant('resized'), fc.integer({ min: -2, max: 2 }), small),
    ),
    { maxLength: 3 },
  );

  /** The standard's type map, in ints. */
  function mapOf({ places, lower, extent }, [kind, ...values]) {
    if (kind === 'resized') return { places, lower: values[0], extent: values[1] };
    const blocks = {
      contiguous: () => [[values[0], 0]],
      vector: () => range(values[0]).map((i) => [values[1], i * values[2]]),
      indexed: () => values[0],
    }[kind]();
    const starts = blocks.flatMap(([length, at]) => range(length).map((i) => (at + i) * extent));
    const [least, most] = [Math.min(...starts), Math.max(...starts)];
    return {
      places: starts.flatMap((start) => places.map((place) => start + place)),
      lower: least + lower,
      extent: most - least + extent,
    };
  }

  function make(rank, type, [kind, ...values]) {
    if (kind === 'resized') return rank.ask('Type_create_resized', type, 4 * values[0], 4 * values[1]);
    if (kind !== 'indexed') return rank.ask(`Type_${kind}`, ...values, type);
    return rank.ask(
      'Type_indexed',
      values[0].length,
      values[0].map(([length]) => length),
      values[0].map(([, at]) => at),
      type,
    );
  }

  test('pack and unpack what their type maps say', () => {
    const property = fc.property(steps, small, (recipe, count) => {
      const map = recipe.reduce(mapOf, { places: [0], lower: 0, extent: 1 });
      const { places } = mapOf(map, ['contiguous', count]);
      const origin = -Math.min(0, ...places);
      const length = origin + Math.max(0, ...places) + 1;
      const [bounds, packed, unpacked, position] = alone(function* (rank) {
        let type = INT;
        for (const step of recipe) type = yield* make(rank, type, step);
        const [from, middle, to] = [
          rank.put(range(length).map((i) => i + 1)),
          rank.room(places.length),
          rank.room(length),
        ];
        const positions = rank.room(2);
        yield* rank.call('Pack', from + 4 * origin, count, type, middle, 4 * places.length, positions, WORLD);
        yield* rank.call('Unpack', middle, 4 * places.length, positions + 4, to + 4 * origin, count, type, WORLD);
        return [
          yield* boundsOf(rank, type),
          rank.get(middle, places.length),
          rank.get(to, length),
          rank.get(positions, 2),
        ];
      });
      expect(bounds).toEqual([4 * map.places.length, 4 * map.lower + 0, 4 * map.extent]);
      expect(packed).toEqual(places.map((place) => origin + place + 1));
      expect(unpacked).toEqual(range(length).map((i) => (places.includes(i - origin) ? i + 1 : 0)));
      expect(position).toEqual([4 * places.length, 4 * places.length]);
    });
    fc.assert(property, { seed: 5, numRuns: 200 });
  });

  test('a structure is padded as in C, unless it has a bound of its own', () => {
    const found = alone(function* (rank) {
      const padded = yield* rank.ask('Type_create_struct', 2, [1, 3], rank.put([0, 8], 'i64'), [DOUBLE, CHAR]);
      rank.isFortran = true;
      const bounded = yield* rank.ask('Type_struct', 3, [1, 3, 1], [0, 8, 11], [DOUBLE, CHAR, MPI.UB]);
      return [yield* boundsOf(rank, padded), yield* boundsOf(rank, bounded), yield* boundsOf(rank, MPI.DOUBLE_INT)];
    });
    expect(found).toEqual([
      [11, 0, 16],
      [11, 0, 11],
      [12, 0, 16],
    ]);
  });

  test.each([
    ['subarray', [2, [3, 4], [2, 2], [1, 1], MPI.ORDER_C], [5, 6, 9, 10]],
    ['subarray', [2, [3, 4], [2, 2], [1, 1], MPI.ORDER_FORTRAN], [4, 5, 7, 8]],
    ['darray', [2, 1, 1, [7], [MPI.DISTRIBUTE_CYCLIC], [2], [2], MPI.ORDER_C], [2, 3, 6]],
    ['darray', [4, 2, 2, [3, 4], [0, 0], [-1, -1], [2, 2], MPI.ORDER_C], [8, 9]],
  ])('a %s of %j', (kind, values, expected) => {
    const picked = alone(function* (rank) {
      return yield* selection(rank, yield* rank.ask(`Type_create_${kind}`, ...values, INT), 1, 12);
    });
    expect(picked).toEqual(expected);
  });

  test('whole addresses reach their variables from MPI_BOTTOM, and a short message fills the first', () => {
    const found = alone(function* (rank) {
      const [first, second, addresses, status] = [rank.room(2), rank.room(2), rank.room(4), rank.room(6)];
      for (const [i, variable] of [second, first].entries())
        yield* rank.call('Get_address', variable, addresses + 8 * i);
      const type = yield* rank.ask('Type_create_hindexed_block', 2, 2, addresses, INT);
      yield* rank.call('Sendrecv', [7, 8, 9], 3, INT, 0, 0, MPI.BOTTOM, 1, type, 0, 0, WORLD, status);
      return [
        rank.get(first, 2),
        rank.get(second, 2),
        yield* rank.ask('Get_count', status, type),
        yield* rank.ask('Get_elements', status, type),
      ];
    });
    expect(found).toEqual([[9, 0], [7, 8], MPI.UNDEFINED, 3]);
  });

  test('packing without data still moves the position, and stops at the end of the buffer', () => {
    const { message } = refusalOfRanks(1, function* (rank) {
      for (const position = rank.room(1); ; )
        yield* rank.call('Pack', NO_DATA, 3, DOUBLE, NO_DATA, 60, position, WORLD);
    });
    expect(message).toBe('Rank 0 calls MPI_Pack for 24 bytes at 48 in a buffer of 60.');
  });
});

describe('queries', () => {
  test('give C pointers and terminated strings, and Fortran values and padded ones', () => {
    const found = alone(function* (rank) {
      const [value, name, length] = [rank.room(2), rank.room(2), rank.room(1)];
      const text = () => String.fromCharCode(...rank.get(name, 7, 'u8'));
      yield* rank.ask('Comm_get_attr', WORLD, MPI.TAG_UB, value);
      yield* rank.call('Get_processor_name', name, length);
      const inC = [rank.memory.int(rank.get(value, 1, 'ptr')[0]), text()];
      rank.isFortran = true;
      yield* rank.ask('Comm_get_attr', WORLD, MPI.TAG_UB, value);
      yield* rank.call('Get_processor_name', name, length, 7);
      return [...inC, ...rank.get(value, 1, 'i64'), text(), ...rank.get(length, 1)];
    });
    expect(found).toEqual([2 ** 31 - 1, 'node0\0\0', 2 ** 31 - 1, 'node0  ', 5]);
  });

  test('a loop that watches the clock ends', () => {
    const looks = alone(function* (rank) {
      let count = 0;
      for (const start = yield* rank.call('Wtime'); (yield* rank.call('Wtime')) - start < 0.00995; ) count++;
      return count;
    });
    expect(looks).toBeGreaterThan(900);
    expect(looks).toBeLessThan(1000);
  });
});
