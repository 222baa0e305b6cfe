import { describe, expect, test } from 'vitest';
import { predicted, refused, sentValues } from '../../testing/slicing';

/** The declarations are line 2, and the statements line 4. */
const program = (declarations, statements, rest = '') => `use mpi
${declarations}
call mpi_init(ierr); call mpi_comm_rank(mpi_comm_world, me, ierr)
${statements}
if (me == 1) call mpi_send(n, 1, mpi_integer, 0, n, mpi_comm_world, ierr)
call mpi_finalize(ierr)
end
${rest}`;

const sent = (declarations, statements, files = {}, settings = {}) =>
  sentValues({ 'a.f90': program(declarations, statements), ...files }, { ranks: 2, ...settings });

describe('MPI', () => {
  test('a COMMON block is broadcast whole from its first member', () => {
    const statements = 'if (me == 0) n = 9; call mpi_bcast(m, 16, mpi_byte, 0, mpi_comm_world, ierr)';
    expect(sent('common /setup/ m, weights(2), n', statements)).toEqual([9]);
  });

  test('a buffer that runs on past an array in COMMON is followed', () => {
    const broadcast = (members, count, after = '') => {
      const call = `call mpi_bcast(${members[0]}, ${count}, mpi_integer, 0, mpi_comm_world, ierr)`;
      return [`common /all/ ${members}`, `n = 2; if (me == 0) n = 9; ${call}; ${after}`];
    };
    for (const overrun of [broadcast('m, big(1000), n', 1002), broadcast('k(2), n', 3)]) {
      expect(sent(...overrun)).toEqual([9]);
    }
    const unpacking = 'j = 0; call mpi_unpack([1, 2, 3], 12, j, k, j + 3, mpi_integer, mpi_comm_world, ierr)';
    expect(sent('common /all/ k(2), n', unpacking)).toEqual([3]);
    expect(sent(...broadcast('m, big(1000), n', 1001))).toEqual([2]);
    expect(sent(...broadcast('m, big(1000), n', 1002, 'n = 7'))).toEqual([7]);
  });

  test('mpi_f08 has handles, a status record and keywords', () => {
    const source = `use mpi_f08
      type(mpi_comm) :: ring
      type(mpi_status) :: status
      type(mpi_request) :: requests(1)
      integer :: a(4, 3)
      call mpi_init()
      call mpi_comm_dup(mpi_comm_world, ring)
      call mpi_comm_rank(comm=ring, rank=me)
      a = me + 1
      call mpi_isend(a(:, 1), 3, mpi_integer, 1 - me, 40 + me, ring, requests(1))
      call mpi_recv(a(4, :), 3, mpi_integer, 1 - me, mpi_any_tag, ring, status)
      call mpi_waitall(1, requests, mpi_statuses_ignore)
      call mpi_allreduce(mpi_in_place, a(1, 2), 1, mpi_integer, mpi_sum, ring)
      if (me == 0 .and. ring /= mpi_comm_null) call mpi_send([status%mpi_tag, a(4, 3), a(1, 2)], 3, mpi_integer, 0, 0, ring)
      call mpi_finalize()
      end`;
    expect(sentValues({ 'a.f90': source }, { ranks: 2 })).toEqual([41, 2, 3]);
  });

  test('an array whose shape alone matters loses its storage', () => {
    const source = `include 'MPIF.H'
      real(8), allocatable :: u(:, :)
      common /work/ count, scratch(100000)
      integer count
      call mpi_init(ierr)
      allocate (u(0:999, 1000))
      u = 1; scratch = 2; count = size(u, 1)
      print *, sum(u)
      call mpi_bcast(u, count, mpi_real8, 0, mpi_comm_world, ierr)
      call mpi_finalize(ierr)
      end`;
    const { droppedArrays, keptBytes } = predicted({ 'a.f90': source }).prediction;
    expect(droppedArrays.map(({ name, bytes }) => [name, bytes])).toEqual([
      ['u', 8e6],
      ['scratch', 4e5],
    ]);
    expect(keptBytes).toBeLessThan(2000);
  });
});

describe('surroundings', () => {
  test('arguments, standard input and defines reach the program', () => {
    const statements = `call get_command_argument(1, word); read (word, *) n
      if (me == 0) read *, m
      call mpi_bcast(m, 1, mpi_integer, 0, mpi_comm_world, ierr)
#if EXTRA > 1
      n = n + m + EXTRA + command_argument_count()
#endif`;
    const settings = { args: ['100'], input: 'in.txt', defines: ['EXTRA=3'] };
    expect(sent('character(9) word', statements, { 'in.txt': '20\n' }, settings)).toEqual([124]);
  });

  test('a file that is included is not compiled on its own, whatever the case of its name', () => {
    expect(sent("include 'SIZES.F90'", 'n = nx', { 'inc/sizes.f90': 'parameter (nx = 4)' })).toEqual([4]);
  });

  test('a function in a dropped PRINT still runs', () => {
    const next = 'function next(k); k = k + 5; next = 0; end';
    expect(sent('', 'print *, (next(n), i = 1, 2); n = n + i', { 'b.f90': next })).toEqual([13]);
  });

  test('fixed form is read past column 72 only if code stands there', () => {
    const source = (tail) =>
      `      use mpi\n${'      n = 1'.padEnd(72)}${tail}\n      call mpi_send(n, 1, mpi_integer, 0, 0, 0, i)\n      end`;
    expect([' + 2', '00000020'].map((tail) => sentValues({ 'a.f': source(tail) })[0])).toEqual([3, 1]);
  });
});

describe('what is unsupported', () => {
  const CASES = [
    ['real(16) :: q', 'q = 2; k = q', /kind 16/],
    ['', 'k = gamma(4.0)', /not supported/],
    ['', 'call elsewhere(k)', /source of elsewhere/],
    ['use absent, only: limit', 'k = limit', /module absent/],
    ['', "open (9, file='a.f90', form='unformatted'); read (9) k", /Unformatted/],
    ['', "open (9, file='absent.in', status='old'); read (9, *) k", /give that file/],
    ['', 'i = 9; write (i, *) 1; rewind (9); read (9, *) k', /after writing it/],
    ['', 'inquire (9, recl=k)', /RECL/],
  ];

  test.each(CASES)('%s %s is refused only if it is live', (declarations, statements, message) => {
    const refusal = refused({ 'a.f90': program(declarations, `${statements}; n = k`) }, { ranks: 2 });
    expect(refusal).toMatchObject({ message: expect.stringMatching(message), places: [{ file: 'a.f90', line: 4 }] });
    expect(sent(declarations, `${statements}; n = 5`)).toEqual([5]);
  });

  test.each([
    ['call solve(mpi_comm_world)', /source of solve/],
    ['call mpi_win_fence(0, n, ierr)', /MPI_WIN_FENCE/],
    ['sync all', /not understood/],
  ])('%s is refused, since it may communicate', (statements, message) => {
    expect(refused({ 'a.f90': program('', statements) })).toMatchObject({
      message: expect.stringMatching(message),
      places: [{ line: 4 }],
    });
  });
});

describe('limits', () => {
  const doubling = Array.from({ length: 40 }, (_, level) => `#define M${level} M${level + 1} M${level + 1}`).join('\n');

  test.each([
    ['an include of itself', { 'a.f90': "include 'b.h'", 'b.h': "include 'c.h'", 'c.h': "include 'b.h'" }, /nested/],
    ['macros that double', { 'a.F90': `${doubling}\nM0` }, /limit/],
    ['parentheses', { 'a.f90': program('', `n = ${'('.repeat(5000)}1${')'.repeat(5000)}`) }, /limit/],
    ['constructs', { 'a.f90': program('', `${'if (me > 0) then\n'.repeat(5000)}${'end if\n'.repeat(5000)}`) }, /limit/],
    ['a missing include', { 'a.f90': "include 'sizes.h'" }, /sizes.h/],
    ['a file that is cut short', { 'a.f90': 'program a\nn = 1' }, /no END/],
  ])('%s', (_, files, message) => {
    expect(refused(files).message).toMatch(message);
  });
});

test.each([25, 400])('a length of %i digits is refused', (count) => {
  const source = program(`character*${'9'.repeat(count)} word`, 'n = len(word)');
  expect(refused({ 'a.f90': source }).message).toContain('too many digits');
});
