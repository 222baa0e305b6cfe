import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { countsEachRank } from '../../analysis/traffic/collectiveSizes';
import { MPI, refusalOfRanks, runRanks, traceOfJob } from '../../testing/mpiJob';
import { NO_DATA } from '../ir/routine';

const { INT, SUM, IN_PLACE, COMM_WORLD: WORLD, COMM_NULL, PROC_NULL, UNDEFINED } = MPI;

const range = (length) => [...Array(length).keys()];
const sum = (values) => values.reduce((total, value) => total + value, 0);
const startsOf = (counts) => counts.map((_, i) => sum(counts.slice(0, i)));

describe('against a model', () => {
  const cases = fc.integer({ min: 1, max: 5 }).chain((size) =>
    fc.record({
      size: fc.constant(size),
      root: fc.nat(size - 1),
      count: fc.nat(3),
      counts: fc.array(fc.array(fc.nat(3), { minLength: size, maxLength: size }), { minLength: size, maxLength: size }),
      inPlace: fc.boolean(),
      blocks: fc.boolean(),
    }),
  );
  const block = (from, to, count) => range(count).map((i) => 100 * from + 10 * to + i);
  const summed = (ranks, values) => values(0).map((_, i) => sum(ranks.map((rank) => values(rank)[i])));

  /** Each gives the arguments around the buffer that is checked, what that holds at first, and what it holds then. */
  const MODELS = {
    Bcast: ({ root, count }, me) => [
      [],
      [count, INT, root],
      me === root ? block(root, 0, count) : [],
      block(root, 0, count),
    ],
    Gather({ size, root, count, inPlace }, me) {
      const all = range(size).flatMap((from) => block(from, 0, count));
      const isInPlace = inPlace && me === root;
      const first = all.map((value, i) => (isInPlace && Math.floor(i / count) === me ? value : 0));
      return [
        isInPlace ? [IN_PLACE, 0, 0] : [block(me, 0, count), count, INT],
        [count, INT, root],
        first,
        me === root ? all : [],
      ];
    },
    Gatherv: ({ size, root, counts: [counts] }, me) => [
      [block(me, 0, counts[me]), counts[me], INT],
      [counts, startsOf(counts.toReversed()).toReversed(), INT, root],
      [],
      me === root
        ? range(size)
            .toReversed()
            .flatMap((from) => block(from, 0, counts[from]))
        : [],
    ],
    Scatter: ({ size, root, count }, me) => [
      [range(size).flatMap((to) => block(me, to, count)), count, INT],
      [count, INT, root],
      [],
      block(root, me, count),
    ],
    Scatterv: ({ size, root, counts: [counts] }, me) => [
      [range(size).flatMap((to) => block(me, to, counts[to])), counts, startsOf(counts), INT],
      [counts[me], INT, root],
      [],
      block(root, me, counts[me]),
    ],
    Allgather: ({ size, count }, me) => [
      [block(me, 0, count), count, INT],
      [count, INT],
      [],
      range(size).flatMap((from) => block(from, 0, count)),
    ],
    Allgatherv({ size, counts: [counts], inPlace }, me) {
      const filled = (has) =>
        range(size).flatMap((from) => block(from, 0, counts[from]).map((value) => (has(from) ? value : 0)));
      const given = inPlace ? [IN_PLACE, 0, 0] : [block(me, 0, counts[me]), counts[me], INT];
      return [given, [counts, startsOf(counts), INT], filled((from) => inPlace && from === me), filled(() => true)];
    },
    Alltoall({ size, count, inPlace }, me) {
      const mine = range(size).flatMap((to) => block(me, to, count));
      return [
        [inPlace ? IN_PLACE : mine, count, INT],
        [count, INT],
        inPlace ? mine : [],
        range(size).flatMap((from) => block(from, me, count)),
      ];
    },
    Alltoallv: (given, me) => alltoall(given, me, 1, INT),
    Alltoallw: (given, me) => alltoall(given, me, 4, Array(given.size).fill(INT)),
    Reduce: (given, me) => reduce(given, me, me === given.root ? range(given.size) : undefined, given.root),
    Allreduce: (given, me) => reduce(given, me, range(given.size)),
    Scan: (given, me) => reduce(given, me, range(me + 1)),
    Exscan: (given, me) => reduce(given, me, me > 0 ? range(me) : undefined),
    Reduce_scatter: ({ size, counts: [counts] }, me) => [
      [range(size).flatMap((to) => block(me, to, counts[to]))],
      [counts, INT, SUM],
      [],
      summed(range(size), (from) => block(from, me, counts[me])),
    ],
    Reduce_scatter_block: ({ size, count }, me) => [
      [range(size).flatMap((to) => block(me, to, count))],
      [count, INT, SUM],
      [],
      summed(range(size), (from) => block(from, me, count)),
    ],
  };

  function alltoall({ size, counts }, me, unit, type) {
    const side = (own) => [own, startsOf(own).map((start) => start * unit), type];
    const mine = range(size).flatMap((to) => block(me, to, counts[me][to]));
    const theirs = range(size).flatMap((from) => block(from, me, counts[from][me]));
    return [[mine, ...side(counts[me])], side(counts.map((row) => row[me])), [], theirs];
  }

  function reduce({ count, inPlace }, me, ranks, ...root) {
    const [mine, isInPlace] = [block(me, 0, count), inPlace && ranks];
    return [
      [isInPlace ? IN_PLACE : mine],
      [count, INT, SUM, ...root],
      isInPlace ? mine : [],
      ranks ? summed(ranks, (from) => block(from, 0, count)) : [],
    ];
  }

  test.each(Object.keys(MODELS))('MPI_%s', (name) => {
    const padded = (values) => range(16).map((i) => values[i] ?? 0);
    const property = fc.property(cases, (given) => {
      const job = runRanks(given.size, function* (rank) {
        const [before, after, first] = MODELS[name](given, rank.index);
        const buffer = rank.put(padded(first));
        if (given.blocks) yield* rank.call(name, ...before, buffer, ...after, WORLD);
        else
          yield* rank.call(
            'Wait',
            [yield* rank.ask(`I${name}`, ...before, buffer, ...after, WORLD)],
            MPI.STATUS_IGNORE,
          );
        return rank.get(buffer, 16);
      });
      expect(job.results).toEqual(range(given.size).map((me) => padded(MODELS[name](given, me)[3])));
      expect(job.traffic.collectiveCalls).toBe(given.size);
    });
    fc.assert(property, { seed: 3, numRuns: 40 });
  });
});

describe('reductions', () => {
  const allreduce = (operation, datatype, type, values, count = values[0].length) =>
    runRanks(values.length, function* (rank) {
      const buffer = rank.put(values[rank.index], type);
      yield* rank.call('Allreduce', IN_PLACE, buffer, count, MPI[datatype], MPI[operation], WORLD);
      return rank.get(buffer, values[0].length, type);
    }).results[0];

  test.each([
    ['SUM', 'INT', 'i32', [[2 ** 31 - 1], [1]], [-(2 ** 31)]],
    ['PROD', 'INT', 'i32', [[123456789], [987654321]], [Math.imul(123456789, 987654321)]],
    ['SUM', 'LONG', 'i64', [[2n ** 62n], [3]], [2n ** 62n + 3n]],
    ['MAX', 'UNSIGNED_LONG', 'u64', [[2n ** 64n - 1n], [3]], [2n ** 64n - 1n]],
    ['MIN', 'UNSIGNED', 'u32', [[2 ** 32 - 1], [3]], [3]],
    ['SUM', 'FLOAT', 'f32', [[2 ** 24], [1], [1]], [2 ** 24]],
    [
      'LAND',
      'LOGICAL',
      'i32',
      [
        [5, 5],
        [2, 0],
      ],
      [1, 0],
    ],
    [
      'LOR',
      'INT',
      'i32',
      [
        [0, 0],
        [2, 0],
      ],
      [1, 0],
    ],
    [
      'LXOR',
      'INT',
      'i32',
      [
        [5, 5],
        [2, 0],
      ],
      [0, 1],
    ],
    ['BAND', 'BYTE', 'u8', [[0xf6], [0x93]], [0x92]],
    ['BOR', 'SHORT', 'i16', [[-8], [3]], [-5]],
    ['BXOR', 'LONG', 'i64', [[2 ** 40 + 1], [3]], [2 ** 40 + 2]],
  ])('MPI_%s of MPI_%s', (operation, datatype, type, values, expected) => {
    expect(allreduce(operation, datatype, type, values)).toEqual(expected);
  });

  test('pairs and complex numbers', () => {
    expect(
      allreduce(
        'MAXLOC',
        '2INT',
        'i32',
        [
          [4, 9],
          [7, 5],
          [7, 2],
        ],
        1,
      ),
    ).toEqual([7, 2]);
    expect(
      allreduce(
        'MINLOC',
        '2DOUBLE_PRECISION',
        'f64',
        [
          [0.5, 3],
          [0.5, 8],
          [2, 0],
        ],
        1,
      ),
    ).toEqual([0.5, 3]);
    expect(
      allreduce(
        'MINLOC',
        'LONG_INT',
        'i64',
        [
          [5, 0, 1, 0],
          [3, 1, 2, 1],
        ],
        2,
      ),
    ).toEqual([3, 1, 1, 0]);
    expect(
      allreduce(
        'PROD',
        'DOUBLE_COMPLEX',
        'f64',
        [
          [1, 2],
          [3, 4],
        ],
        1,
      ),
    ).toEqual([-5, 10]);
  });

  test("the program's own operation is refused only if its result is used", () => {
    const reduce = (isUsed) =>
      function* (rank) {
        const operation = yield* rank.ask('Op_create', 0, 1);
        yield* rank.call('Allreduce', IN_PLACE, isUsed ? [1] : NO_DATA, 1, INT, operation, WORLD);
      };
    expect(runRanks(2, reduce(false)).kind).toBe('done');
    expect(refusalOfRanks(2, reduce(true))).toMatchObject({ kind: 'unsupported', places: [{ line: 1 }] });
  });
});

describe('collectives', () => {
  test('ask for the payloads that the slice lacks', () => {
    const { pairs, sites } = runRanks(3, function* (rank) {
      rank.line = rank.index === 0 ? 5 : 6;
      const buffer = rank.index === 0 ? rank.room(1) : NO_DATA;
      yield* rank.call('Reduce', buffer, buffer, 1, INT, SUM, 0, WORLD);
    });
    expect(pairs.map(({ sendSite, receiveSite }) => [sites[sendSite].line, sites[receiveSite].line])).toEqual([[6, 5]]);
  });

  test.each([
    [(me) => (me ? ['Barrier'] : ['Bcast', NO_DATA, 1, INT, 0]), 'Rank 1 calls MPI_Barrier.'],
    [(me) => ['Bcast', NO_DATA, 1, INT, me], 'Rank 1 calls MPI_Bcast with root 1.'],
    [(me) => ['Allreduce', NO_DATA, NO_DATA, 1 + me, INT, SUM], 'Rank 1 calls MPI_Allreduce for MPI_SUM of 8 bytes.'],
    [(me) => ['Gather', NO_DATA, 1 + me, INT, NO_DATA, 1, INT, 0], 'Rank 1 sends it 8 bytes.'],
    [(me) => (me ? undefined : ['Bcast', NO_DATA, 1, INT, 0]), 'Rank 0 calls MPI_Bcast.'],
  ])('that do not agree are refused (%#)', (callOf, told) => {
    const { kind, places } = refusalOfRanks(2, function* (rank) {
      if (callOf(rank.index)) yield* rank.call(...callOf(rank.index), WORLD);
    });
    expect([kind, places.at(-1).message]).toEqual(['fault', told]);
  });

  test('are in the trace with their roots, bytes and waits', () => {
    const trace = traceOfJob(
      runRanks(3, function* (rank) {
        for (const _ of range(rank.index === 2 ? 4 : 0)) yield* rank.call('Send', NO_DATA, 0, INT, PROC_NULL, 0, WORLD);
        yield* rank.call('Bcast', NO_DATA, 3, MPI.CHAR, 2, WORLD);
      }),
    );
    const [first, , root] = trace.batches;
    expect(trace).toMatchObject({ timeAxis: 'logical', rankCount: 3, sites: [[{ file: 'test.c', line: 1 }]] });
    expect([...first.collectives.root, ...first.collectives.receivedBytes, ...root.collectives.sentBytes]).toEqual([
      2, 3, 9,
    ]);
    expect(first.spans.endNs[0]).toBeGreaterThan(root.spans.startNs[4]);
    expect(countsEachRank(trace)).toBe(true);
  });
});

describe('communicators', () => {
  function* membersOf(rank, communicator) {
    if (communicator === COMM_NULL) return null;
    const size = yield* rank.ask('Comm_size', communicator);
    const all = rank.room(size);
    yield* rank.call('Allgather', [rank.index], 1, INT, all, 1, INT, communicator);
    expect(rank.get(all, size)[yield* rank.ask('Comm_rank', communicator)]).toBe(rank.index);
    return rank.get(all, size);
  }

  test('a split orders by key and then by rank', () => {
    const wishes = fc.array(fc.tuple(fc.constantFrom(0, 1, 7, UNDEFINED), fc.integer({ min: -1, max: 2 })), {
      minLength: 1,
      maxLength: 9,
    });
    const property = fc.property(wishes, (all) => {
      const { results } = runRanks(all.length, function* (rank) {
        return yield* membersOf(rank, yield* rank.ask('Comm_split', WORLD, ...all[rank.index]));
      });
      const alike = (colour) =>
        range(all.length)
          .filter((other) => all[other][0] === colour)
          .sort((a, b) => all[a][1] - all[b][1]);
      expect(results).toEqual(all.map(([colour]) => (colour === UNDEFINED ? null : alike(colour))));
    });
    fc.assert(property, { seed: 4, numRuns: 60 });
  });

  test('are made from groups', () => {
    const { results } = runRanks(6, function* (rank) {
      const all = yield* rank.ask('Comm_group', WORLD);
      const odd = yield* rank.ask('Group_range_incl', all, 1, [5, 0, -2]);
      const low = yield* rank.ask('Group_excl', all, 3, [5, 3, 4]);
      const union = yield* rank.ask('Group_union', odd, low);
      const common = yield* rank.ask('Group_intersection', low, odd);
      return [
        yield* membersOf(rank, yield* rank.ask('Comm_create', WORLD, union)),
        yield* membersOf(rank, yield* rank.ask('Comm_create_group', WORLD, odd, 0)),
        yield* rank.ask('Group_translate_ranks', common, 1, [0], odd),
        yield* rank.ask('Comm_compare', WORLD, yield* rank.ask('Comm_dup', WORLD)),
      ];
    });
    expect(results[3]).toEqual([[5, 3, 1, 0, 2], [5, 3, 1], 2, MPI.CONGRUENT]);
    expect(results[4]).toEqual([null, null, 2, MPI.CONGRUENT]);
  });

  test.each([
    [72, [0, 0], [12, 6]],
    [4096, [0, 0, 0], [16, 16, 16]],
    [18, [0, 3, 0], [3, 3, 2]],
    [1, [0, 0], [1, 1]],
  ])('%i ranks on %j are %j', (ranks, given, expected) => {
    const { results } = runRanks(1, function* (rank) {
      const dimensions = rank.put(given);
      yield* rank.call('Dims_create', ranks, given.length, dimensions);
      return rank.get(dimensions, given.length);
    });
    expect(results[0]).toEqual(expected);
  });

  test('a grid has shifts, rows and neighbours', () => {
    const { results } = runRanks(7, function* (rank) {
      const grid = yield* rank.ask('Cart_create', WORLD, 2, [2, 3], [0, 1], 1);
      if (grid === COMM_NULL) return null;
      const [out, into] = [rank.room(6), rank.put([-1, -1, -1, -1])];
      yield* rank.call('Cart_coords', grid, rank.index, 2, out);
      for (const axis of [0, 1]) yield* rank.call('Cart_shift', grid, axis, 1, out + 8 + 8 * axis, out + 12 + 8 * axis);
      yield* rank.call(
        'Neighbor_alltoall',
        range(4).map((i) => 10 * rank.index + i),
        1,
        INT,
        into,
        1,
        INT,
        grid,
      );
      const column = yield* membersOf(rank, yield* rank.ask('Cart_sub', grid, [1, 0]));
      return [rank.get(out, 6), rank.get(into, 4), column, yield* rank.ask('Cart_rank', grid, [1, -1])];
    });
    expect(results[2]).toEqual([[0, 2, PROC_NULL, 5, 1, 0], [-1, 50, 13, 2], [2, 5], 5]);
    expect(results[6]).toBe(null);
  });

  test.each([
    [
      'Dist_graph_create_adjacent',
      (me) => [2, Array(2).fill((me + 2) % 3), MPI.UNWEIGHTED, 2, Array(2).fill((me + 1) % 3), MPI.UNWEIGHTED, 0],
    ],
    ['Dist_graph_create', (me) => [me ? 0 : 3, [0, 1, 2], [2, 2, 2], [1, 1, 2, 2, 0, 0], MPI.UNWEIGHTED, 0]],
  ])('MPI_%s pairs up parallel edges in order', (name, edgesOf) => {
    const { results } = runRanks(3, function* (rank) {
      const [ring, into] = [yield* rank.ask(name, WORLD, ...edgesOf(rank.index), 0), rank.room(3)];
      yield* rank.call(
        'Neighbor_alltoallv',
        [1, 2, 3].map((i) => 10 * rank.index + i),
        [1, 2],
        [0, 1],
        INT,
        into,
        [1, 2],
        [2, 0],
        INT,
        ring,
      );
      return rank.get(into, 3);
    });
    expect(results[0]).toEqual([22, 23, 21]);
  });

  test('thousands of ranks share their groups', () => {
    function* withoutFirst(rank) {
      const workers = yield* rank.ask('Group_excl', yield* rank.ask('Comm_group', WORLD), 1, [0]);
      const communicator = yield* rank.ask('Comm_create', WORLD, workers);
      return communicator === COMM_NULL ? -1 : yield* rank.ask('Comm_rank', communicator);
    }
    expect(runRanks(4096, withoutFirst, { limits: { members: 4 * 4096 } }).results).toEqual(
      range(4096).map((rank) => rank - 1),
    );
  });
});
