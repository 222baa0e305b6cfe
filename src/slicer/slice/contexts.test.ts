import { expect, test } from 'vitest';
import { sentValues } from '../../testing/slicing';

test('a program whose calls multiply its allocations is sliced with fewer copies', () => {
  const level = (n) => `void f${n}(void) { f${n - 1}(); f${n - 1}(); }`;
  const source = `#include <mpi.h>
    #include <stdlib.h>
    long *last;
    void f0(void) { long *next = malloc(8); *next = last ? *last + 1 : 1; last = next; }
    ${Array.from({ length: 10 }, (_, n) => level(n + 1)).join('\n')}
    int main(void) { MPI_Init(0, 0); f10(); MPI_Send(last, 1, MPI_LONG, 0, 0, MPI_COMM_WORLD); MPI_Finalize(); }`;
  expect(sentValues({ 'a.c': source })).toEqual([1024]);
}, 180_000);
