import { expect, test } from 'vitest';
import { interpret, randomProgram } from '../../testing/randomProgram';
import { compile } from '../emit/compile';
import type { Routine } from '../ir/routine';
import { Memory } from '../run/memory';
import { Rank } from '../run/rank';
import { Dependences } from './dependences';
import { sliceProgram } from './sliceProgram';

test('the slice of a random program observes what the whole program does', () => {
  let [kept, reached] = [0, 0];
  for (let seed = 1; seed <= 80; seed++) {
    const observed = [];
    const observe: Routine = {
      name: 'observe',
      parameters: [{ role: 'value', type: 'i32' }],
      communicates: true,
      run: (_, value) => void observed.push(value),
    };
    const entry = randomProgram(seed, observe);
    const dependences = new Dependences(entry);
    const sliced = sliceProgram(dependences, new Map());
    const memory = new Memory(2 ** 20);
    const compiled = compile(sliced, memory, { rankCount: 1, maxSteps: 1e8, onSteps() {} });
    const rank = new Rank(0, { rankCount: 1, args: [], files: [], input: '', memory, sites: compiled.sites });
    rank.statics = memory.allocate(compiled.staticBytes);
    compiled.program(rank).next();

    expect(observed, `seed ${seed}`).toEqual(interpret(entry, observe));
    kept += sliced.needed.size;
    reached += dependences.reached.size;
  }
  expect(kept).toBeLessThan(reached * 0.7);
});
