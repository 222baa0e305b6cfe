import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sentValues } from '../../testing/slicing';

const fixture = (name) => readFileSync(new URL(`../../../fixtures/c/${name}`, import.meta.url), 'utf8');

const shownBy = (text) =>
  new TextDecoder().decode(Int8Array.from(sentValues({ 'program.c': text, 'show.h': fixture('show.h') })));

describe('computes what gcc does', () => {
  test.each(['numbers', 'records', 'control', 'macros'])('with %s', (name) => {
    expect(shownBy(fixture(`${name}.c`))).toBe(fixture(`${name}.txt`));
  });
});
