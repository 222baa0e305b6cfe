import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { predicted, refused, sentValues } from '../testing/slicing';

/** Line n of `body` is line n of the file. It has `rank`, `size`, `SEND(count)` to the other of two ranks, and `RECV()`. */
function program(body, before = '') {
  const head = `#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define WORLD MPI_COMM_WORLD
#define SEND(count) MPI_Sendrecv(junk, count, MPI_BYTE, 1 - rank, 0, sink, 999, MPI_BYTE, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE)
int rank, size; char junk[999], sink[999];
${before}
int main(int argc, char **argv) {
  MPI_Init(&argc, &argv); MPI_Comm_rank(WORLD, &rank); MPI_Comm_size(WORLD, &size);
#include "body.h"
  MPI_Finalize();
  return 0;
}`;
  return { 'main.c': head, 'body.h': body };
}

const run = (body, before, settings) => predicted(program(body, before), { ranks: 2, ...settings });
const statements = ({ prediction }) => prediction.slice.files.find(({ path }) => path === 'body.h').statements;
const linesWhere = (result, holds) => [
  ...new Set(
    statements(result)
      .filter(holds)
      .map(({ line }) => line),
  ),
];
const keptLines = (result) => linesWhere(result, ({ fate }) => fate === 'kept');
const markedLines = (result) => linesWhere(result, ({ marked }) => marked);
const dropped = ({ prediction }) =>
  prediction.droppedArrays.map(({ name }) => name).filter((name) => !/junk|sink/.test(name));
const sentBytes = ({ job }) => job.traffic.bytes;

function chainFrom(result, line) {
  const { links } = result.prediction.slice;
  const chain = [];
  for (let row = statements(result).find((each) => each.line === line).link; row >= 0; row = links[row].next) {
    chain.push([links[row].line, links[row].tie, links[row].name].join(' ').trim());
  }
  return chain;
}

describe('what is kept', () => {
  test('a loop that shares its index with a live one goes', () => {
    const result = run(`int i, n = 0; double x = 0;
      for (i = 0; i < 2000000000; i++)
        x += i;
      for (i = 0; i < 3; i++)
        n += 10;
      SEND(n);`);
    expect(keptLines(result)).toEqual([1, 4, 5, 6]);
    expect(sentBytes(result)).toBe(60);
  });

  test('one member of a record, and one result of an allocation wrapper, keep their storage', () => {
    const result = run(
      `struct grid *g = get(sizeof *g);
      g->counts = get(2 * sizeof(int));
      g->u = get(1L << 40);
      clear(g->u, 1L << 40);
      clear(g->counts, 2 * sizeof(int));
      g->counts[rank] += 7;
      g->u[5] = g->counts[0];
      SEND(g->counts[rank]);`,
      `struct grid { double *u; int *counts; };
      void *get(size_t bytes) { void *block = malloc(bytes); if (!block) MPI_Abort(WORLD, 1); return block; }
      void clear(void *block, size_t bytes) { memset(block, 0, bytes); }`,
    );
    expect(keptLines(result)).toEqual([1, 2, 5, 6, 8]);
    expect(result.prediction.droppedArrays[0].bytes).toBe(2 * 2 ** 40);
    expect(result.prediction.keptBytes).toBeLessThan(1000);
    expect(sentBytes(result)).toBe(14);
  });

  test('a member that is reached through a cast stays', () => {
    const body = `struct { int a, b; } pairs[2] = {{1, 2}, {3, 4}};
      ((int *)pairs)[2 * size + 1] = 9;
      MPI_Send(&pairs[1].b, 1, MPI_INT, 0, 0, WORLD);`;
    expect(sentValues(program(body))).toEqual([9]);
  });

  test('the rows of a table add up to what is saved', () => {
    const result = run(`double **rows = malloc(10 * sizeof *rows);
      for (int i = 0; i < 10; i++) rows[i] = malloc(1000);
      SEND(1);`);
    expect(result.prediction.droppedArrays[0]).toMatchObject({ line: 2, bytes: 20_000 });
  });

  test('a callee that may end the rank decides what follows', () => {
    const result = run(
      'SEND(1); leave(size); SEND(2);',
      'void leave(int n) { if (n < 3) { MPI_Finalize(); exit(0); } }',
    );
    expect(sentBytes(result)).toBe(2);
  });
});

describe('messages', () => {
  const EXCHANGE = `void swap(void *out, void *in, int bytes) {
    MPI_Sendrecv(out, bytes, MPI_BYTE, 1 - rank, 0, in, bytes, MPI_BYTE, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE);
  }`;

  test('only the send that a marked receive meets is marked, though all have one tag', () => {
    const result = run(`int n = 0; double field[1000];
      n = 5 + size;
      if (rank == 0) MPI_Send(&n, 1, MPI_INT, 1, 0, WORLD);
      if (rank == 0) MPI_Send(field, 1, MPI_DOUBLE, 1, 0, WORLD);
      int m = 0;
      if (rank == 1) MPI_Recv(&m, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
      if (rank == 1) MPI_Recv(field, 1, MPI_DOUBLE, 0, 0, WORLD, MPI_STATUS_IGNORE);
      SEND(m);`);
    expect(markedLines(result)).toEqual([3, 6]);
    expect(dropped(result)).toEqual(['field']);
    expect(sentBytes(result)).toBe(4 + 8 + 7);
    expect(chainFrom(result, 2)).toEqual(['2 data n', '3 message', '6 data m', '8 mpi MPI_Sendrecv']);
  });

  test('a shared exchange carries data for one caller alone', () => {
    const body =
      'int mine = 10 + rank, theirs; double u[500], v[500]; swap(u, v, 4000); swap(&mine, &theirs, 4); SEND(theirs);';
    const result = run(body, EXCHANGE);
    expect(dropped(result).sort()).toEqual(['u', 'v']);
    expect(sentBytes(result)).toBe(8000 + 8 + 21);
  });

  test('data follows persistent requests, a broadcast made at two places, and a reduction in place', () => {
    const result = run(`int out, in, n = 0; MPI_Request requests[2];
      MPI_Send_init(&out, 1, MPI_INT, 1 - rank, 1, WORLD, &requests[0]);
      MPI_Recv_init(&in, 1, MPI_INT, 1 - rank, 1, WORLD, &requests[1]);
      in = 0; out = 3 + rank;
      MPI_Startall(2, requests); MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
      MPI_Allreduce(MPI_IN_PLACE, &in, 1, MPI_INT, MPI_SUM, WORLD);
      if (rank == 0) MPI_Bcast(&in, 1, MPI_INT, 0, WORLD); else MPI_Bcast(&n, 1, MPI_INT, 0, WORLD);
      SEND(n);`);
    expect(sentBytes(result)).toBe(8 + 7);
  });

  test('a datatype made of addresses carries variables that the call does not name', () => {
    const result =
      run(`int a = 0, b = 0, lengths[] = {1, 1}; MPI_Aint at[2]; MPI_Datatype both, types[] = {MPI_INT, MPI_INT};
      if (rank == 0) b = 11;
      MPI_Get_address(&a, &at[0]); MPI_Get_address(&b, &at[1]); at[1] -= at[0]; at[0] = 0;
      MPI_Type_create_struct(2, lengths, at, types, &both); MPI_Type_commit(&both);
      MPI_Bcast(&a, 1, both, 0, WORLD);
      SEND(b);`);
    expect(sentBytes(result)).toBe(22);
  });
});

describe('conditions', () => {
  const solver = (loop) => `double *u = calloc(1000, sizeof *u), error = 1, mine; int step = 0;
    ${loop[0]}
      u[0] = 1.0 / ++step; mine = u[0];
      SEND(1);
      MPI_Allreduce(&mine, &error, 1, MPI_DOUBLE, MPI_MAX, WORLD);
    ${loop[1]}`;

  test.each([
    [['while (error > 0.11) {', '}'], 2],
    [['do {', '} while (error > 0.11);'], 6],
    [['for (;;) {', 'if (error < 0.11) break; }'], 6],
    [['again:', 'if (error > 0.11) goto again;'], 6],
  ])('the convergence test of %j keeps the solver until it is pinned', (loop, line) => {
    const free = run(solver(loop));
    expect([sentBytes(free), dropped(free)]).toEqual([20, []]);
    expect(free.prediction.slice.costlyConditions).toEqual([{ file: 'body.h', line }]);

    const pinned = run(solver(loop), '', { pins: [{ file: 'body.h', line, outcome: 25 }] });
    expect([sentBytes(pinned), dropped(pinned), markedLines(pinned)]).toEqual([50, ['u'], []]);
    expect(pinned.prediction.caveats).toMatchObject([{ kind: 'pin', line }]);
  });

  test('a pinned loop starts its count again each time', () => {
    const body = `for (int outer = 0; outer < 3; outer++)
      for (int step = 0; step < 2 + 4 * outer; step++) { SEND(1);
        if (junk[step]) break; }`;
    const pinned = (outcome) => sentBytes(run(body, '', { pins: [{ file: 'body.h', line: 3, outcome }] })) / 2;
    expect([pinned(4), pinned(true), pinned(false)]).toEqual([2 + 4 + 4, 3, 2 + 6 + 10]);
  });

  test('a pin on a line without a condition is refused', () => {
    const pins = [{ file: 'body.h', line: 1, outcome: true }];
    expect(refused(program('SEND(1);'), { ranks: 2, pins })).toMatchObject({ kind: 'source', places: [{ line: 1 }] });
  });

  test('a cheap check runs, and a test of the answer is taken to pass', () => {
    const body = `if (size != 2) { fprintf(stderr, "two ranks"); MPI_Abort(WORLD, 1); }
      double *u = calloc(1000, sizeof *u);
      if (u[7] != 42) exit(1);
      SEND(1);`;
    expect(run(body).prediction.caveats).toMatchObject([{ kind: 'check', line: 3 }]);
    expect(refused(program(body), { ranks: 3 })).toMatchObject({
      kind: 'abort',
      places: [{ file: 'body.h', line: 1 }],
    });
  });

  test.each([
    ['clock', 'SEND(MPI_Wtime() > 5);'],
    ['random', 'SEND(rand() % 9);'],
    ['missing', 'elsewhere(junk); SEND(1);'],
  ])('the result says that it rests on something %s', (kind, body) => {
    expect(run(body).prediction.caveats).toMatchObject([{ kind, file: 'body.h', line: 1 }]);
  });

  test('a clock and random numbers that decide nothing go unmentioned', () => {
    expect(run('junk[0] = rand() + MPI_Wtime(); SEND(1);').prediction.caveats).toEqual([]);
  });
});

describe('refusals name their line', () => {
  test.each([
    ['unsupported', 'int n = 1;\nelsewhere(&n);\nSEND(n);', ''],
    ['fault', 'int *p = NULL;\nint n = p[rank];\nSEND(n);', ''],
    ['fault', 'int zero = size - 2;\nint n = 1 / zero;\nSEND(n);', ''],
    ['limit', 'int n = 1;\nwhile (n) n |= 2;\nSEND(n);', ''],
    ['limit', 'int n = 1;\nchar *big = calloc(1L << 33, n);\nSEND(big[0]);', ''],
  ])('%s: %j', (kind, body) => {
    expect(refused(program(body), { ranks: 2, maxSteps: 1e7 })).toMatchObject({
      kind,
      places: [{ file: 'body.h', line: 2 }],
    });
  });

  test('endless recursion', () => {
    const sources = program('SEND(down(size));', 'int down(int n) { return n ? down(n + 2) + 1 : 0; }');
    expect(refused(sources, { ranks: 2 })).toMatchObject({ kind: 'limit', message: 'Calls are nested too deeply.' });
  });
});

test('no name or string of the source reaches generated code', () => {
  const made = [];
  const original = globalThis.Function;
  globalThis.Function = new Proxy(original, {
    construct: (target, args) => {
      made.push(args.join());
      return new target(...args);
    },
  });
  try {
    const result = run(
      'const char *telltale = "telltale`+1+`\\"*/"; SEND(telltale_f(telltale));',
      'int telltale_f(const char *s) { return strlen(s); }',
    );
    expect(sentBytes(result)).toBe(32);
  } finally {
    globalThis.Function = original;
  }
  expect(made.length).toBeGreaterThan(0);
  expect(made.join()).not.toMatch(/telltale|body\.h|MPI_/);
});

test.each([
  ['halo3d.c', ['4000', '2'], ['u', 'v'], 2 * 8 * 4000 ** 3],
  ['wavefront.f90', ['1200', '1'], ['flux', 'sigma', 'src'], 3 * 8 * 1200 ** 3],
])('the sample %s runs without its arrays', (path, args, arrays, bytes) => {
  const text = readFileSync(`public/samples/${path}`, 'utf8');
  const { prediction } = predicted([{ path, text }], { ranks: 8, args });
  expect(
    prediction.droppedArrays
      .slice(0, arrays.length)
      .map(({ name }) => name)
      .sort(),
  ).toEqual(arrays);
  expect(prediction.droppedBytes).toBeGreaterThan(bytes);
  expect(prediction.keptBytes).toBeLessThan(100_000);
});
