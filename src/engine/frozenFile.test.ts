import { expect, test } from 'vitest';
import { withCheckedDigest } from '../analysis/digest/checkDigest';
import { viewOfStep } from '../share/steps';
import { orStoredView } from '../share/storedView';
import { DEFAULT_VIEW } from '../share/view';
import { fixturePath } from '../testing/fixtures';
import { readTrace } from '../testing/openHere';

test('a .strobe file of version 1 opens with its excerpt, view, notes and story', async () => {
  const trace = withCheckedDigest(await readTrace(fixturePath('strobe/version-1-story.strobe')));
  const part = { startNs: 783763017, endNs: 1352833148 };
  expect(trace).toMatchObject({ title: 'waits', rankCount: 4, diagnostics: [], excerpt: part });
  expect(trace.excerpt?.digest).toMatchObject({ loops: [{ iterations: 10 }] });
  expect(trace.excerpt?.digest.counts.slice(0, 2)).toEqual([172, 40]);
  expect(trace.excerpt?.digest.findings[0].title).toBe('Ranks 0 and 2 hold the others up');

  const { view, problem } = orStoredView(DEFAULT_VIEW, trace.view);
  expect(problem).toBeUndefined();
  expect(view).toMatchObject({
    window: part,
    tab: 'waits',
    pinned: ['r0'],
    folded: ['findings'],
    scope: { kind: 'iteration', loop: 0, iteration: 1 },
    notes: [
      { text: 'Rank 0 is late <here> & "again"', startNs: 9e8, endNs: 1e9, lanes: ['r0'] },
      { text: '=Übergang', startNs: 12e8, endNs: 12e8, lanes: [] },
    ],
    story: [
      { caption: 'Two iterations stand for ten.', panelsOpen: false },
      { caption: 'The others wait for rank 0.', panelsOpen: true },
    ],
  });
  expect(viewOfStep(view.story[1]).view).toMatchObject({ window: { startNs: 9e8, endNs: 11e8 }, tab: 'waits' });
});
