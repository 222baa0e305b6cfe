import { expect, test } from 'vitest';
import { NONE } from '../../model/trace';
import { flameRows, layOutFlames, stepInFlames } from './flameLayout';

const layout = layOutFlames(Int32Array.of(NONE, 0, 0, 2, 2, 2, 1), [1000, 600, 400, 100, 2, 2, 300]);

test('children start where their parent does, and slivers are one box', () => {
  expect(flameRows(layout, 0, 125)[2]).toEqual([
    { node: 6, x: 0, width: 37.5 },
    { node: 3, x: 75, width: 12.5 },
    { node: NONE, x: 87.5, width: 0.5 },
  ]);
});

test('the focus and its ancestors fill the width', () => {
  const rows = flameRows(layout, 2, 400).map((row) => row.map(({ node, x, width }) => `${node}:${x}+${width}`));
  expect(rows).toEqual([['0:0+400'], ['2:0+400'], ['3:0+100', '4:100+2', '5:102+2']]);
});

test('the arrows move among what is drawn', () => {
  const step = (node: number, key: string) => stepInFlames(layout, flameRows(layout, 0, 125), node, `Arrow${key}`);
  expect([step(6, 'Right'), step(3, 'Right'), step(3, 'Up'), step(2, 'Down'), step(0, 'Up')]).toEqual([3, 3, 2, 3, 0]);
});
