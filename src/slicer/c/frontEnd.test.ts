import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { predicted, refused, sentValues } from '../../testing/slicing';

const PROGRAMS = ['numbers', 'records', 'control', 'macros', 'library'];

const fixture = (name) => readFileSync(new URL(`../../../fixtures/c/${name}`, import.meta.url), 'utf8');

const shownBy = (text) =>
  new TextDecoder().decode(Int8Array.from(sentValues({ 'program.c': text, 'show.h': fixture('show.h') })));

const HEAD = `#include <mpi.h>
#define PUT(value) MPI_Send(&(long){value}, 1, MPI_LONG, 0, 0, MPI_COMM_WORLD)
`;

/** The body starts on line 4. */
const program = (body, before = '') => `${HEAD}${before} int main(int argc, char **argv) {\n${body}\n}`;

/** One whose message has a length that `count` gives, on line 5. */
const sending = (body, count, before = '') => ({
  'a.c': program(
    `MPI_Init(&argc, &argv); ${body}\nMPI_Send(argv, ${count}, MPI_CHAR, MPI_PROC_NULL, 0, MPI_COMM_WORLD); MPI_Finalize();`,
    before,
  ),
});

const blamed = ({ kind, message, places }) => `${kind} ${places.map(({ file, line }) => `${file}:${line}`)} ${message}`;

describe('computes what gcc does', () => {
  test.each(PROGRAMS)('with %s', (name) => {
    expect(shownBy(fixture(`${name}.c`))).toBe(fixture(`${name}.txt`));
  });

  test.each([
    ['CR and tabs', (text) => text.replaceAll('\n  ', '\n\t').replaceAll('\n', '\r')],
    ['accents, and no last line break', (text) => `${text}int größe; // déjà`],
  ])('from text with %s', (_, change) => {
    expect(shownBy(change(fixture('macros.c')))).toBe(fixture('macros.txt'));
  });
});

describe('several files', () => {
  test('share what is external and keep what is static', () => {
    const files = {
      'main.c': program(
        'PUT(bump()); PUT(own()); PUT(hidden); PUT(table[2]); PUT(shared.n); PUT(make(4).n); PUT(rand()); PUT(twice(2));',
        '#include "lib/api.h"\nstatic int hidden = 1; static int own(void) { return 2; }',
      ),
      'lib/api.h': `extern struct Box shared; struct Box { int n; }; extern int table[]; int counter;
        struct Box make(int); inline int twice(int n) { return 2 * n; }`,
      'lib/api.c': `#include "api.h"
        static int hidden = 10; static int own(void) { return hidden; } int table[] = {1, 2, 3}; struct Box shared = {7};
        int bump(void) { return ++counter + own(); } int rand(void) { return 4; }
        struct Box make(int n) { return (struct Box){n}; }`,
    };
    expect(sentValues(files)).toEqual([11, 2, 1, 3, 7, 4, 4, 4]);
  });

  test('an include is sought beside its file, in the include folders, and then by its base name', () => {
    const files = {
      'src/a.c': program(
        'PUT(A); PUT(B); PUT(C); PUT(D); PUT(F(2));',
        '#include "a.h"\n#include <b.h>\n#include "../lost/c.h"\n',
      ),
      'src/a.h': '#define A 1',
      'one/a.h': '#define A 10',
      'one/b.h': '#define B 2',
      'two/b.h': '#define B 20',
      'c.h': '#define C 3',
      'src/mpi.h': '#error a dummy',
    };
    expect(sentValues(files, { includeFolders: ['one'], defines: ['D', 'F(x)=x*x'] })).toEqual([1, 2, 3, 1, 4]);
    expect(blamed(refused(files))).toMatch(/^source src\/a.c:4 .*“one\/b.h” or “two\/b.h”/);
  });

  test('a .c file that is included is not compiled again', () => {
    const files = { 'a.c': program('PUT(row[1]);', '#define N 2\n#include "b.c"\n'), 'b.c': 'int row[N] = {5, 6};' };
    expect(sentValues(files)).toEqual([6]);
  });

  test('two programs are refused with both places', () => {
    expect(blamed(refused({ 'a.c': program(''), 'b.c': '\nint main() {}' }))).toMatch(
      /a.c:3,b.c:2 “main” is defined twice/,
    );
  });
});

describe('what cannot be run', () => {
  const DEAD_OR_LIVE = [
    ['long double x = 3; n = x * 2;', /long double/],
    ['double _Complex z[2] = {1.0i}; z[1] = z[0] * z[0]; n = __real__ z[1];', /complex/],
    ['hid_t id = H5Fopen("f", H5F_ACC_RDONLY); n = id;', /“hid_t” is not declared/],
    ['fftw_complex *in = fftw_malloc(sizeof(fftw_complex)); in[0][1] = 2; n = in[0][1];', /fftw_complex/],
    ['struct rusage usage; getrusage(0, &usage); n = usage.ru_maxrss;', /struct rusage/],
    ['n = sizeof(struct { pthread_t thread; });', /size depends/],
    ['extern int elsewhere; n = elsewhere;', /“elsewhere” is defined in none/],
    ['int cells[2] = {1, 2}; smooth(cells); n = cells[0];', /“smooth” is defined in none/],
    ['switch (argc) { case O_RDONLY: n = 2; }', /O_RDONLY/],
    ['__asm__ volatile("rdtsc" : "=a"(n) :: "edx");', /assembly/],
  ];

  test.each(DEAD_OR_LIVE)('matters only if it is live: %s', (body, reason) => {
    expect(predicted(sending(`int n = 1; ${body}`, 1)).prediction.slice.keptCount).toBeGreaterThan(0);
    expect(blamed(refused(sending(`int n = 1; ${body}`, 'n')))).toMatch(/^unsupported a.c:[45] /);
    expect(refused(sending(`int n = 1; ${body}`, 'n')).message).toMatch(reason);
  });

  test.each([
    ['MPI_Unheard_of(1);', /“MPI_Unheard_of” is not supported/],
    ['solve(MPI_COMM_WORLD);', /“solve” may communicate/],
    ['struct Grid { int n; } grid; solve(&grid);', /“solve” may communicate/],
    ['spawn((void *)later);', /“spawn” may communicate/],
    ['jmp_buf back; if (!setjmp(back)) longjmp(back, 1);', /longjmp/],
    ['int n = 1 +;', /An expression is expected before “;”/],
    ['FOR_EACH(cell) { work(); }', /“;” is expected/],
    ['int n; n.x = 1;', /not a record/],
    ['goto nowhere;', /“nowhere” is missing/],
    ['MPI_Barrier();', /takes 1 argument/],
  ])('is refused if it may communicate, unless it is never called: %s', (body, reason) => {
    const refusal = refused(sending(body, 1, 'void later(void) {}'));
    expect(blamed(refusal)).toMatch(/^unsupported a.c:4 /);
    expect(refusal.message).toMatch(reason);
    expect(predicted(sending('', 1, `void later(void) {} void unused(void) { ${body} }`)).prediction.caveats).toEqual(
      [],
    );
  });

  test('a function without source is noted, unless it is well known or cannot change its argument', () => {
    const before = 'void plot(const int *);';
    const { caveats } = predicted(sending('int n = 1; plot(&n); cblas_dscal(0); dgemm_(0);', 'n', before)).prediction;
    expect(caveats).toMatchObject([{ kind: 'missing', line: 4, message: expect.stringContaining('plot') }]);
  });

  test.each([
    ['\n#include "npbparams.h"', /2 The included file “npbparams.h” is not among/],
    ['#if 1\nint a;', /1 This #if has no #endif/],
    ['#ifndef N\n#error define N\n#endif', /2 .*#error “define N”/],
    ['#if 1 +\n#endif', /1 An expression is expected/],
    ['#define F(a) a\nF(1, 2)', /2 The macro “F” takes 1 argument/],
    ['int a;\n/* open', /2 A comment is never closed/],
    ['int main() {\n  if (1) {\n', /2 The file ends before this block is closed/],
    ['\ndouble cells[SIZE];', /2 The length of an array is not an integer constant. “SIZE” is not declared/],
  ])('a fault outside a statement names its line: %j', (text, message) => {
    expect(blamed(refused({ 'a.c': text })).replace('source a.c:', '')).toMatch(message);
  });
});

test('statements have their own lines, printing is dropped, and a block is named after its pointer', () => {
  const { slice, droppedArrays } = predicted({
    'a.c': `#include <mpi.h>
      #define TWICE(x) \\
        (2 * (x))
      int main(void) {
        struct { double *cells; } grid;
        int n = TWICE(
          50);
        grid.cells = malloc(n * sizeof(double));
        printf("%d", n);
        MPI_Init(0, 0);
        for (int i = 0; i < 2; i++)
          MPI_Bcast(grid.cells, n, MPI_DOUBLE, 0, MPI_COMM_WORLD);
        MPI_Finalize();
      }`,
  }).prediction;
  const fates = slice.files[0].statements.map(({ line, lastLine, fate }) => `${line}-${lastLine} ${fate}`);
  expect(fates).toEqual(expect.arrayContaining(['6-7 kept', '9-9 dropped', '11-11 kept', '12-12 kept']));
  expect(droppedArrays).toMatchObject([{ name: 'grid.cells', bytes: 800, line: 8 }]);
});

describe('untrusted source', () => {
  const DEEP = 20_000;
  const doubling = (step) => Array.from({ length: 60 }, (_, n) => step(n + 1, n)).join('\n');

  test.each([
    ['brackets', program(`${'('.repeat(DEEP)}1${')'.repeat(DEEP)};`)],
    ['blocks', program('{'.repeat(DEEP))],
    ['operators', program(`argc${'+argc'.repeat(DEEP)};`)],
    ['members', program(`argc${'.a'.repeat(DEEP)} = 1;`)],
    ['else if', program('if (argc) ; else '.repeat(DEEP))],
    ['declarators', `int ${'*'.repeat(DEEP)}p;`],
    ['records', 'struct {'.repeat(DEEP)],
    ['types', `typedef int t0;${Array.from({ length: 999 }, (_, n) => `typedef t${n} t${n + 1}[1];`).join('')}`],
    ['conditions', `#if 1${'+1'.repeat(DEEP)}\n#endif`],
    ['includes', '#include "a.c"'],
    ['macro calls', `#define F(x) x\n${'F('.repeat(500)}${')'.repeat(500)}`],
    ['macros', `#define m0\n${doubling((n, less) => `#define m${n} m${less} m${less}`)}\nm60`],
    ['pasting', `#define P(x) x##x\n#define Q(x) P(x)\n${'Q('.repeat(60)}a${')'.repeat(60)}`],
    ['sizes', `struct s0 { int a; };${doubling((n, less) => `struct s${n} { struct s${less} a, b; };`)}`],
  ])('meets a limit with %s', (_, text) => {
    expect(refused({ 'a.c': text })).toMatchObject({ kind: 'limit', message: expect.stringContaining('limit of') });
  });

  test('runs just within the limits', () => {
    const body = `PUT(${'('.repeat(180)}argc${')'.repeat(180)}); PUT(argc${'+argc'.repeat(750)});
      ${'if (argc > 1) PUT(0); else '.repeat(700)} PUT(7);`;
    expect(sentValues({ 'a.c': program(body) })).toEqual([1, 751, 7]);
  });

  test("may use JavaScript's own names", () => {
    const body =
      'struct { int __proto__; } constructor = {3}; int toString = 4; PUT(constructor.__proto__ + toString);';
    expect(sentValues({ 'a.c': program(body) })).toEqual([7]);
  });
});
