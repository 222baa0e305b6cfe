import { expect, test } from 'vitest';
import { readFragment } from './fragment';
import { orStoredView, viewToStore } from './storedView';
import { DEFAULT_VIEW } from './view';

const note = (text: string, run?: string) => ({ text, startNs: 1, endNs: 1, lanes: [], aligned: false, run });
const ONE_RUN = { run: 'a.prv', runs: ['a.prv'] };
const VIEW = { ...DEFAULT_VIEW, tab: 'profile', window: { startNs: 0, endNs: 10 }, notes: [note('own')] };

test('a file takes the notes and steps of its own run', () => {
  const story = ['run=b.prv&tab=fold', 'tab=profile'].map((view) => ({ caption: '', view, panelsOpen: true }));
  const view = { ...DEFAULT_VIEW, run: 'b.prv', story, notes: [note('first'), note('second', 'b.prv')] };
  const stored = readFragment(viewToStore(view, { run: 'x/b.prv', runs: ['x/a.prv', 'x/b.prv'] })).view;
  expect(stored).toEqual({ ...DEFAULT_VIEW, notes: [note('second')], story: [{ ...story[0], view: 'tab=fold' }] });
});

test('a part opens on the window if that shows some of it, and else on itself', () => {
  const windowOn = (startNs: number) => readFragment(viewToStore(VIEW, ONE_RUN, { startNs, endNs: 20 })).view.window;
  expect([windowOn(5), windowOn(10)]).toEqual([VIEW.window, undefined]);
});

test('the address wins over the stored view, and over the stored notes if it has any', () => {
  const stored = viewToStore(VIEW, ONE_RUN);
  const shown = (fields: object) => orStoredView({ ...DEFAULT_VIEW, ...fields }, stored).view;
  expect(shown({ of: 'a.prv' })).toEqual({ ...VIEW, of: 'a.prv' });
  expect(shown({ tab: 'fold' })).toEqual({ ...DEFAULT_VIEW, tab: 'fold', notes: VIEW.notes });
  expect(shown({ notes: [note('linked')] })).toEqual({ ...DEFAULT_VIEW, notes: [note('linked')] });
  expect(orStoredView(DEFAULT_VIEW, 'v=9').problem).toMatch(/newer/);
});

test('a file takes nothing that a program was run with, and only the steps of that run', () => {
  const story = ['tab=fold&ranks=64&stdin=key', 'ranks=8'].map((view) => ({ caption: '', view, panelsOpen: true }));
  const stored = readFragment(viewToStore({ ...DEFAULT_VIEW, ranks: 64, stdin: 'key', story }, ONE_RUN)).view;
  expect(stored).toEqual({ ...DEFAULT_VIEW, story: [{ ...story[0], view: 'tab=fold' }] });
});
