import { expect, test, vi } from 'vitest';
import { leadingView, viewsOfFinding } from './findingViews';

vi.mock('../../engine/host/browser/index', () => ({ browserEngine: () => undefined }));

const ms = (from: number, to: number) => ({ startNs: from * 1e6, endNs: to * 1e6 });

/** Of its two ranks, the second was left out. */
const info = {
  durationNs: 100e6,
  diagnostics: [],
  excerpt: { ...ms(40, 50), lacks: ['ranks'] },
  lanes: [0, Number.NaN].map((firstNs) => ({ firstNs, parent: -1 })),
  contents: [0, 1].map(() => ({ rows: [], counters: [], hasEvents: false })),
} as never;

test('a view that reaches into the excerpt is cut to it, and to its lanes', () => {
  expect(viewsOfFinding(info, { label: 'Show', window: ms(0, 45), lanes: [0, 1] })).toEqual({
    views: [{ label: 'Show', window: ms(40, 45), lanes: [0] }],
  });
});

test('a finding that lies elsewhere says so, and offers its panel here and its place there', () => {
  const view = { label: 'Show', window: ms(68, 74), range: ms(70, 72), panel: 'waits' };
  const { views, note } = viewsOfFinding(info, view);
  expect(note).toBe('It shows best at 70 ms, outside this excerpt.');
  expect(views).toMatchObject([
    { window: ms(40, 50), range: undefined, panel: 'waits' },
    { window: ms(40, 72), range: ms(70, 72) },
  ]);
  expect(leadingView(info, view)).toEqual(views[0]);
  for (const panel of ['wakePath', 'placement']) {
    expect(viewsOfFinding(info, { ...view, panel }).views.map(({ label }) => label)).toEqual(['Show where']);
  }
});

test('a finding about lanes that were left out says so', () => {
  const { views, note } = viewsOfFinding(info, { label: 'Show', window: ms(42, 44), lanes: [1] });
  expect(views).toEqual([]);
  expect(note).toContain('left out');
});
