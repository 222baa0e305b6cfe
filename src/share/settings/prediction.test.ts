import { expect, test } from 'vitest';
import { readFragment, writeFragment } from '../fragment';
import { DEFAULT_VIEW } from '../view';

test('a link holds all that a program is run with', () => {
  const pins = [true, false, 0, 250].map((outcome, line) => ({ file: 'src/a,b.c', line, outcome }));
  const view = {
    ...DEFAULT_VIEW,
    ranks: 4096,
    args: '"a b",c&d',
    defines: 'N=1 M',
    stdin: '1\n2',
    pins,
    sweep: [8, 64],
  };
  expect(readFragment(writeFragment(view))).toEqual({ view });
});

test.each(['ranks=0', 'ranks=1.5', 'pins=a.c,3', 'pins=a.c,3,-1', 'pins=a.c,3,1e10', `sweep=${Array(25).fill(2)}`])(
  '%s is left out, and the link is called damaged',
  (field) => {
    const { view, problem } = readFragment(`v=1&${field}`);
    expect(view).toEqual(DEFAULT_VIEW);
    expect(problem).toContain('damaged');
  },
);
