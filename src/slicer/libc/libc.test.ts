import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { predicted, sentValues } from '../../testing/slicing';
import { Memory } from '../run/memory';
import { formatted } from './format';
import { scan } from './scan';

const program = (body) => `#include <mpi.h>
  #include <stdio.h>
  #define PUT(value) MPI_Send(&(long){value}, 1, MPI_LONG, 0, 0, MPI_COMM_WORLD)
  int main(int argc, char **argv) { ${body} }`;

describe('files', () => {
  test('that were given can be read, and no others', () => {
    const body = `FILE *file = fopen(argv[1], "r");
      char line[8], *rest = NULL; size_t size; int n; double x;
      PUT(strlen(fgets(line, sizeof line, file))); PUT(fgetc(file));
      PUT(fscanf(file, "%d, %lf ", &n, &x)); PUT(n * x); PUT(feof(file));
      PUT(ungetc(getc(file), file)); PUT(getline(&rest, &size, file)); PUT(rest[1]); PUT(feof(file)); PUT(fscanf(file, "%d", &n));
      fseek(file, -2, SEEK_END); PUT(ftell(file)); PUT(fread(line, 1, 8, file));
      PUT(fopen("/etc/passwd", "r") == NULL); PUT(access("none", 0));`;
    const files = { 'a.c': program(body), 'run/input.txt': '# size\n\n4, 2.5\nend' };
    const [newline, e, n] = [10, 101, 110];
    expect(sentValues(files, { args: ['./data/input.txt'] })).toEqual([
      7,
      newline,
      2,
      10,
      0,
      e,
      3,
      n,
      1,
      -1,
      16,
      2,
      1,
      -1,
    ]);
  });

  test('only rank 0 has standard input', () => {
    const files = { 'a.c': program('int n = 0; PUT(scanf("%d", &n)); PUT(n);'), 'in.txt': '12' };
    expect(sentValues(files, { ranks: 2, input: 'in.txt' })).toEqual([1, 12, -1, 0]);
  });

  test('reading a file does not depend on the name of a log', () => {
    const logging = `char name[99]; long now = time(0); struct tm *date = localtime(&now);
      sprintf(name, "%d.log", date->tm_year); fprintf(fopen(name, "w"), "start");`;
    expect(sentValues({ 'a.c': program(`${logging} PUT(fgetc(fopen("in", "r")));`), in: 'A' })).toEqual([65]);
  });

  test('what is written is dropped, and cannot be read back', () => {
    const writing = 'FILE *file = fopen("out", "w"); PUT(fprintf(file, "%d", 123)); fclose(file);';
    expect(sentValues({ 'a.c': program(writing) })).toEqual([3]);
    expect(() => sentValues({ 'a.c': program(`${writing} PUT(fgetc(fopen("out", "r")));`) })).toThrow(
      /“out” after writing/,
    );
  });
});

test.each([
  ['rand() % 4', ['random']],
  ['time(NULL) % 4', ['clock']],
  ['getenv("SIZE") ? 2 : 1', ['environment']],
  ['omp_get_max_threads()', []],
])('the user is told if %s decides a message', (count, kinds) => {
  const body = `MPI_Init(0, 0); double unused = drand48() + clock();
    MPI_Send(&unused, ${count}, MPI_CHAR, MPI_PROC_NULL, 0, MPI_COMM_WORLD); MPI_Finalize();`;
  expect(predicted({ 'a.c': program(body) }).prediction.caveats.map(({ kind }) => kind)).toEqual(kinds);
});

test('a loop that waits for the clock ends', () => {
  const body =
    'time_t start = time(NULL); struct timeval now; do gettimeofday(&now, NULL); while (now.tv_sec < start + 2);';
  expect(sentValues({ 'a.c': program(`${body} PUT(now.tv_sec - start);`) })).toEqual([2]);
});

test('a double that is printed in full is scanned as it was', () => {
  const memory = new Memory(64);
  const address = memory.allocate(8);
  const survives = fc.property(fc.double(), fc.constantFrom('%.17g', '%+30.16E', '%.340f'), (value, format) => {
    expect(scan(memory, { text: formatted(memory, format, [value]), at: 0 }, '%lf', [address])).toBe(1);
    expect(memory.load('f64', address)).toBe(value);
  });
  fc.assert(survives, { seed: 8 });
});
