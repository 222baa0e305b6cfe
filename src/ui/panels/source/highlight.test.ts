import fc from 'fast-check';
import { expect, test } from 'vitest';
import { highlighter } from './highlight';

const commentsOf = (language: 'c' | 'fortran' | 'fixedFortran', lines: string[]) =>
  lines.map((_, row) =>
    highlighter(
      language,
      lines,
    )(row)
      .flatMap(({ text, kind }) => (kind === 'comment' ? text : []))
      .join('|'),
  );

test('a comment in C goes on over lines, unless a string or another comment holds its start', () => {
  const lines = ['a; /* one', 'two', 'three */ b; /* four */', 'c = "/*"; // /*', 'd; /*/', '*/ e;'];
  expect(commentsOf('c', lines)).toEqual(['/* one', 'two', 'three */|/* four */', '// /*', '/*/', '*/']);
});

test('the first column makes a comment only in fixed form', () => {
  expect(commentsOf('fixedFortran', ['call f', '      x = 1 ! y'])).toEqual(['call f', '! y']);
  expect(commentsOf('fortran', ['call f'])).toEqual(['']);
});

test('the pieces of a line are its text', () => {
  const word = fc.constantFrom(
    '/*',
    '*/',
    '//',
    '"',
    "'",
    '\\',
    '#if ',
    '!',
    'int',
    ' ',
    '1.0d0',
    '<b>',
    'x'.repeat(300),
  );
  const line = fc.array(word).map((words) => words.join(''));
  const property = fc.property(fc.constantFrom('c', 'fortran', 'fixedFortran'), fc.array(line), (language, lines) => {
    const colour = highlighter(language, lines);
    expect(lines.map((_, row) => colour(row).reduce((all, { text }) => all + text, ''))).toEqual(lines);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
