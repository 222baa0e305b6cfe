import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readFragment, writeFragment } from './fragment';
import { DEFAULT_VIEW, type View } from './view';

const SEEDED = { seed: 1, numRuns: 500 };

const text = fc.oneof(fc.string({ minLength: 1 }), fc.string({ unit: 'binary', minLength: 1 }));
const count = fc.nat();
const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
const range = fc.tuple(number, number).map(([a, b]) => ({ startNs: Math.min(a, b), endNs: Math.max(a, b) }));
const lane = fc
  .tuple(fc.constantFrom('r', 'n', 'p', 'a2r', 'r1t'), fc.nat(12))
  .map(([prefix, digits]) => `${prefix}${digits}`);
const lanes = fc.array(lane, { maxLength: 40 });
const ofKind = (kind, fields = {}) => fc.record({ kind: fc.constant(kind), ...fields }, { noNullPrototype: true });
const timed = (kind, fields) => fc.tuple(ofKind(kind, fields), range).map(([own, times]) => ({ ...own, ...times }));

const FIELDS = {
  of: text,
  run: text,
  aligned: fc.boolean(),
  window: range,
  top: lane,
  rowHeight: number,
  collapsed: lanes,
  expanded: lanes,
  pinned: lanes,
  hidden: lanes,
  order: lanes,
  threads: fc.boolean(),
  colourBy: fc.constantFrom('category', 'name'),
  track: text,
  counters: fc.array(text),
  arrows: fc.boolean(),
  highlight: fc.tuple(fc.string(), text),
  marks: fc.array(range),
  selection: fc.oneof(
    timed('range', { lanes }),
    timed('span', { lane, track: text, depth: count }),
    timed('events', { lane }),
    ofKind('message', { sendLane: lane, receiveLane: lane, sendNs: number, receiveNs: number }),
  ),
  scope: fc.oneof(
    ...['trace', 'window', 'selection'].map((kind) => ofKind(kind)),
    ofKind('loop', { loop: count }),
    ofKind('iteration', { loop: count, iteration: count }),
    ofKind('phase', { phase: count }),
  ),
  tab: text,
  profileBy: fc.constantFrom('name', 'site', 'rank'),
  profileTrack: text,
  profileMeasure: fc.constantFrom('share', 'self', 'total', 'count', 'mean'),
  signal: text,
  method: text,
  marker: fc.oneof(
    ofKind('span', { lane, track: text, name: text, at: fc.option(number, { nil: undefined }) }),
    ofKind('event', { lane, name: text }),
    ofKind('period', { periodNs: number.filter((ns) => ns > 0) }),
  ),
  detectIn: range,
  detectOn: lanes,
  loop: count,
  measure: text,
  foldStyle: fc.constantFrom('stacked', 'blended'),
};

const anyView = fc.record(FIELDS, { requiredKeys: [] }).map((fields) => ({ ...DEFAULT_VIEW, ...fields }) as View);

test('any view comes back from a URL', () => {
  fc.assert(
    fc.property(anyView, (view) => {
      const { hash } = new URL(`http://localhost/#${writeFragment(view)}`);
      expect(readFragment(hash)).toEqual({ view });
    }),
    SEEDED,
  );
});

test('any string is read, and what is read can be written', () => {
  const word = fc.oneof(text, fc.constantFrom('', '%', '%E0', '1', '-1', '1e999', 'span', 'range', 'r9-0', 'r0-99'));
  const field = fc
    .tuple(fc.constantFrom(...Object.keys(FIELDS), '__proto__', 'constructor'), fc.array(word, { maxLength: 6 }))
    .map(([key, words]) => `${key}=${words}`);
  const nearMiss = fc.array(field).map((fields) => ['v=1', ...fields].join('&'));
  fc.assert(
    fc.property(fc.oneof(text, nearMiss), (fragment) => {
      expect(writeFragment(readFragment(fragment).view)).toMatch(/^(v=1&[\x21-\x7e]+)?$/);
    }),
    SEEDED,
  );
});

test('the default view has no fragment', () => {
  expect(writeFragment(DEFAULT_VIEW)).toBe('');
  expect(readFragment('#')).toEqual({ view: DEFAULT_VIEW });
});

test('lanes that count up are written as a run', () => {
  const hidden = [...Array.from({ length: 4096 }, (_, rank) => `r${rank}`), 'n3'];
  expect(writeFragment({ ...DEFAULT_VIEW, hidden })).toBe('v=1&hidden=r0-4095,n3');
});

test.each([
  ['v=2&tab=fold', /newer Strobe/],
  ['tab=fold', /no view/],
  ['section-3', /no view/],
])('%s shows the whole trace, and says why', (fragment, problem) => {
  expect(readFragment(fragment)).toEqual({ view: DEFAULT_VIEW, problem: expect.stringMatching(problem) });
});

test.each(['window=2,1', 'window=1', 'loop=-1', 'marker=period,0', 'track=%E0', 'hidden=r0-999999999', 'arrows=yes'])(
  '%s is left out and named, and the rest is kept',
  (field) => {
    expect(readFragment(`v=1&${field}&tab=fold&unknown=1`)).toEqual({
      view: { ...DEFAULT_VIEW, tab: 'fold' },
      problem: expect.stringContaining(`left out: ${field.split('=')[0]}.`),
    });
  },
);

// Links outlive the version that wrote them. These strings must never change, and must always give these views.
describe('version 1', () => {
  test('with every field', () => {
    const fragment =
      'v=1&of=my%20run.prv&run=a%2Fmy%20run.prv&window=1000.5,2000&top=r7&rowHeight=22.5&collapsed=n1&expanded=r0-2,r5' +
      '&pinned=r3t2&hidden=r9&order=r1,r0&threads=0&colourBy=name&track=State&counters=IPC,a%2Cb&arrows=0' +
      '&highlight=Calls,MPI_Wait&marks=1,2,3,4&selection=span,1100,1200,r1,Calls,2&scope=iteration,1,40&tab=profile' +
      '&profileBy=rank&profileTrack=Calls&profileMeasure=mean&signal=duration&method=published' +
      '&marker=span,r0,MPI_Allreduce,Calls,1500&detectIn=0,9000&detectOn=r1-2&loop=1&measure=mpi&foldStyle=blended';
    const view = {
      of: 'my run.prv',
      run: 'a/my run.prv',
      window: { startNs: 1000.5, endNs: 2000 },
      top: 'r7',
      rowHeight: 22.5,
      collapsed: ['n1'],
      expanded: ['r0', 'r1', 'r2', 'r5'],
      pinned: ['r3t2'],
      hidden: ['r9'],
      order: ['r1', 'r0'],
      threads: false,
      colourBy: 'name',
      track: 'State',
      counters: ['IPC', 'a,b'],
      arrows: false,
      highlight: ['Calls', 'MPI_Wait'],
      marks: [
        { startNs: 1, endNs: 2 },
        { startNs: 3, endNs: 4 },
      ],
      selection: { kind: 'span', startNs: 1100, endNs: 1200, lane: 'r1', track: 'Calls', depth: 2 },
      scope: { kind: 'iteration', loop: 1, iteration: 40 },
      tab: 'profile',
      profileBy: 'rank',
      profileTrack: 'Calls',
      profileMeasure: 'mean',
      signal: 'duration',
      method: 'published',
      marker: { kind: 'span', lane: 'r0', name: 'MPI_Allreduce', track: 'Calls', at: 1500 },
      detectIn: { startNs: 0, endNs: 9000 },
      detectOn: ['r1', 'r2'],
      loop: 1,
      measure: 'mpi',
      foldStyle: 'blended',
    };
    expect(readFragment(fragment)).toEqual({ view: { ...DEFAULT_VIEW, ...view } });
  });

  test.each([
    ['selection=range,1,2,r0-1', { selection: { kind: 'range', startNs: 1, endNs: 2, lanes: ['r0', 'r1'] } }],
    ['selection=events,1,2,r0', { selection: { kind: 'events', startNs: 1, endNs: 2, lane: 'r0' } }],
    [
      'selection=message,2,1,r0,r1',
      { selection: { kind: 'message', sendNs: 2, receiveNs: 1, sendLane: 'r0', receiveLane: 'r1' } },
    ],
    ['scope=window', { scope: { kind: 'window' } }],
    ['scope=selection', { scope: { kind: 'selection' } }],
    ['scope=loop,2', { scope: { kind: 'loop', loop: 2 } }],
    ['scope=phase,1', { scope: { kind: 'phase', phase: 1 } }],
    ['marker=event,r0,Step', { marker: { kind: 'event', lane: 'r0', name: 'Step' } }],
    ['marker=period,71700000', { marker: { kind: 'period', periodNs: 71.7e6 } }],
  ])('with %s', (field, fields) => {
    expect(readFragment(`v=1&${field}`)).toEqual({ view: { ...DEFAULT_VIEW, ...fields } });
  });
});
