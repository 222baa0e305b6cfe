import { expect, test } from 'vitest';
import { Dice } from './mutate/dice';
import { mutateInput } from './mutate/files';
import { checkWording, orRefusal, Refusal } from './outcome';
import { TARGETS } from './targets';

test.each(Object.keys(TARGETS))(
  'damaged input gives a result or a plain refusal: %s',
  async (name) => {
    const { seeds, use, quickRuns } = TARGETS[name];
    const [sound, dice] = [await seeds(), new Dice([1])];
    const outcomes = new Set();
    for (let run = 0; run < quickRuns; run++)
      outcomes.add(await use(mutateInput(sound[run % sound.length], dice), run % 4 === 0));
    expect(outcomes.size).toBeGreaterThan(1);
  },
  300_000,
);

test('a slip is no refusal, even inside a sentence', async () => {
  const slip = () => [][0].length;
  const dressed = () =>
    Promise.resolve()
      .then(slip)
      .catch(({ message }) => Promise.reject(new Error(`The file is damaged: ${message}.`)));
  await expect(orRefusal(slip)).rejects.toThrow(TypeError);
  await expect(orRefusal(dressed)).rejects.toThrow('A slip shows');
  expect(() => checkWording('It takes NaN % of the run')).toThrow('A slip shows');
  expect(await orRefusal(() => Promise.reject(new Error('The file is empty.')))).toBeInstanceOf(Refusal);
});
