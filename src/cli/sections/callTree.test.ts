import { expect, test } from 'vitest';
import { findFiles } from '../../engine/host/node/findFiles';
import { fixturePath } from '../../testing/fixtures';
import { engineHere } from '../../testing/openHere';
import { callersSection, callTreeSection } from './callTree';
import { profileSection } from './profile';

const engine = engineHere();
const trace = await engine.open(findFiles([fixturePath('otf2/waits')]), {});
const jsonOf = async (section) => (await section.compute({ engine, trace, scope: {} })).json;

test('the first level of the callers is the profile', async () => {
  const [profile, [{ nodes }]] = [await jsonOf(profileSection), await jsonOf(callersSection)];
  const functions = nodes.filter(({ parent }) => parent === null);
  expect(functions).toHaveLength(Object.keys(profile).length);
  for (const { name, count, totalNs, selfNs } of functions)
    expect(profile[name]).toMatchObject({ count, totalNs, selfNs });
});

test('a node’s total is its own time and its children’s', async () => {
  const [{ nodes }] = await jsonOf(callTreeSection);
  expect(nodes.length).toBeGreaterThan(3);
  nodes.forEach(({ totalNs, selfNs }, place) => {
    const children = nodes.filter(({ parent }) => parent === place);
    expect(children.reduce((sum, child) => sum + child.totalNs, selfNs)).toBe(totalNs);
  });
});
