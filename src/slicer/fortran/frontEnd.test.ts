import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sentValues } from '../../testing/slicing';

const fixture = (name) => readFileSync(new URL(`../../../fixtures/fortran/${name}`, import.meta.url), 'utf8');

function shownBy(name) {
  const files = [name, 'show.F90', 'files.in'].map((path) => ({ path, text: fixture(path) }));
  return new TextDecoder().decode(Uint8Array.from(sentValues(files)));
}

const printedBy = (name) => fixture(name.replace(/\..*/, '.txt'));

describe('computes what gfortran does', () => {
  test.each(['numbers.f90', 'arrays.f90', 'records.f90', 'files.f90', 'cards.f', 'macros.F90'])('with %s', (name) => {
    expect(shownBy(name)).toBe(printedBy(name));
  });
});
