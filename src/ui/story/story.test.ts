import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Finding } from '../../engine/api';
import { LONGEST_TEXT, STORY_DEFAULTS } from '../../share/settings/story';
import { fieldsOfStep, viewOfStep } from '../../share/steps';
import { DEFAULT_VIEW } from '../../share/view';
import { captionOf, findingsToTell } from './draft';
import { Versions } from './versions';
import { zoomPath } from './zoomPath';

const SEEDED = { seed: 7 };

const finding = (fields: Partial<Finding>) =>
  ({ id: 'imbalance', title: 'Rank 5 is late', share: 0, evidence: '', ...fields }) as Finding;

const storyOf = (caption: string) => ({ notes: [], story: [{ caption, view: '', panelsOpen: true }] });

test('a step of the default view reads back with no complaint', () => {
  const step = { caption: '', view: fieldsOfStep(DEFAULT_VIEW), panelsOpen: true };
  expect(viewOfStep(step)).toEqual({ view: DEFAULT_VIEW, problem: undefined });
});

test('a caption has the claim, its cost, and the first sentences of the evidence and the advice', () => {
  const late = finding({ share: 0.14, evidence: 'It takes 1.3 ms. Others wait.', advice: 'Move work. Or not.' });
  expect(captionOf(late, 'cut')).toBe('Rank 5 is late. That costs 14% of the cut. It takes 1.3 ms. Move work.');
});

test('a caption fits a step, however long the names in its finding', () => {
  const text = fc.string({ maxLength: 600, size: 'max' });
  const fits = fc.property(text, text, text, (title, evidence, advice) => {
    expect(captionOf(finding({ title, evidence, advice }), 'run').length).toBeLessThanOrEqual(LONGEST_TEXT);
  });
  fc.assert(fits, SEEDED);
});

test('a draft tells of the loop, and then of the costliest findings', () => {
  const costs = Array.from({ length: 12 }, (_, i) => finding({ share: i + 1 }));
  const told = findingsToTell([...costs, finding({ id: 'loop' })]);
  expect(told.map(({ share }) => share)).toEqual([0, 12, 11, 10, 9, 8, 7, 6, 5]);
});

test('an older view leads to the latest edit, and a foreign story says what it replaces', () => {
  const versions = new Versions();
  versions.edit(storyOf('first'));
  versions.edit(storyOf('second'));
  expect(versions.arrive(storyOf('first'))).toEqual({ shown: storyOf('second') });
  expect(versions.arrive(STORY_DEFAULTS)).toEqual({ shown: storyOf('second') });
  expect(versions.arrive(storyOf('foreign'))).toEqual({ shown: storyOf('foreign'), replaced: storyOf('second') });
});

test('the way between any two windows is finite, and runs from one to the other', () => {
  const window = fc
    .tuple(fc.nat(1e9), fc.nat(12), fc.nat(4))
    .map(([start, width, place]) => ({ startNs: start * 10 ** place, endNs: start * 10 ** place + 10 ** width }));
  const runs = fc.property(window, window, (from, to) => {
    const path = zoomPath(from, to);
    const reachNs = Math.max(from.endNs, to.endNs) - Math.min(from.startNs, to.startNs);
    expect(path.durationMs).toBeLessThan(2000);
    for (const { startNs, endNs } of [0.1, 0.5, 0.9].map(path.at)) expect(endNs).toBeGreaterThan(startNs);
    expect(Math.abs(path.at(0).startNs - from.startNs)).toBeLessThan(reachNs / 1000);
    expect(Math.abs(path.at(1).endNs - to.endNs)).toBeLessThan(reachNs / 1000);
  });
  fc.assert(runs, SEEDED);
});
