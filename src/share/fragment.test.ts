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
])('%s gives no view, and says why', (fragment, problem) => {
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

    const more =
      '&fingerprint=8.0abc123aabbccddeeffgghhiijjkkll&aligned=1&system=syscalls&latency=read&eventFilter=tid%20%3D%' +
      '207&followEvents=0&wakePath=10,20,t7&spes=physical&subLanes=0&cell=dma&kinds=p2p,collective&communicator=2&a' +
      'lgorithms=allreduce%3Aring&matrixOf=wait&matrixLog=1&matrixBy=4&matrixZoom=1,2,4&pair=3,5&pairOrder=flight&s' +
      'howWaits=1&showCriticalPath=1&waitsPart=causes&waitPattern=lateSender&bursts=1&burstMeasure=IPC&burstWeight=' +
      'count&burstZoom=0.5,2&burstBrush=1,1.5&burstLanes=r2-3&topology=4x2x8&placeBy=treematch&hosts=a%2Cb&placemen' +
      'tPart=machine&placementZoom=0,4,4&folded=panels,findings&finding=slow-rank.2&sorted=Profile,Mean,up&profileC' +
      'aller=3&profileBar=7,40_10_900&latencyBar=2,100_5000&regionAt=1500&pieceAt=12&threadFilter=worker&launcher=s' +
      'lurm&step=1&notes=Late_here,1100,1200,1,,Calls,2,1,r1&story=The_wait,window~1*2!tab~waits,1';
    const moreView = {
      spes: 'physical',
      subLanes: false,
      cell: 'dma',
      kinds: ['p2p', 'collective'],
      algorithms: { allreduce: 'ring' },
      matrixOf: 'wait',
      matrixLog: true,
      matrixBy: 4,
      pairOrder: 'flight',
      showWaits: true,
      showCriticalPath: true,
      waitsPart: 'causes',
      burstMeasure: 'IPC',
      burstWeight: 'count',
      burstLanes: ['r2', 'r3'],
      topology: '4x2x8',
      placeBy: 'treematch',
      hosts: 'a,b',
      placementPart: 'machine',
      folded: ['panels', 'findings'],
      sorted: [{ table: 'Profile', by: 'Mean', sign: 1 }],
      notes: [
        {
          text: 'Late here',
          startNs: 1100,
          endNs: 1200,
          lanes: ['r1'],
          aligned: true,
          span: { track: 'Calls', depth: 2 },
        },
      ],
      story: [{ caption: 'The wait', view: 'window=1,2&tab=waits', panelsOpen: true }],
      aligned: true,
      followEvents: false,
      fingerprint: { rankCount: 8, exact: '0abc123', sketch: 'aabbccddeeffgghhiijjkkll' },
      system: 'syscalls',
      latency: 'read',
      eventFilter: 'tid = 7',
      wakePath: { startNs: 10, endNs: 20, lane: 't7' },
      communicator: 2,
      matrixZoom: [1, 2, 4],
      pair: [3, 5],
      waitPattern: 'lateSender',
      bursts: true,
      burstZoom: { low: 0.5, high: 2 },
      burstBrush: { low: 1, high: 1.5 },
      placementZoom: [0, 4, 4],
      finding: 'slow-rank.2',
      profileCaller: 3,
      profileBar: { bar: 7, of: '40_10_900' },
      latencyBar: { bar: 2, of: '100_5000' },
      regionAt: 1500,
      pieceAt: 12,
      threadFilter: 'worker',
      launcher: 'slurm',
      step: 0,
    };
    const sealed =
      'v=1&n=1072&z=VVTBbuM2EP2WHsxDwRgkbSObwxwSt4sGSBADWWCBXoyROJa4pkhhSMXRZb-9IGVv25NmhuLwcd57jCcY5pVRPIX1yB_i5EJ' +
      'HPLILGb6sFTatNhvEpmlba4lOp67re-d-_DifvRc8BcCV-fq_FuhdF8iCFhcXbLyAVkqtd9IopUSOI_C94Hj5i1zXZzBmvRNt9B7HRBaCFvQ' +
      '5YrBkgdWdkbwTowulH2-yEb2zlgLwg4hsiYG1ZCVyz4Q2gSqd4sRPMwQcSGTG9gzvGTOJNk4hEyd4Puwlrsy-EcgcL2VX77reVzh79D7J18P' +
      'z8Tu6LAbkcwItjdzIrUjkqc0uBkgjBqm1UlIbpSRruWw0IrVxJHCZGMufUsutEhkbGDmenCdx_T7NwBjOt_RbRVqb3EqvhGligoEwiOS6gB7' +
      'stLQVA-U-WhinxrvUk61IiRdgrOoNHr1nslNLV3B6p5SwlKnNzwGUfFC_8rcArO-M8DGOoMVwO3p04hS9fc-zJ2g8FV5EmlOmAdKc2orXY6b' +
      'QzlA4EPRBIX91PhNDdnZl1Grzx8qo-9LIx8ufZb3M_IJnOmDuQStplMz3Io2UYOzn5Fr0Ik3NCwaqpJL3YAcUZxdsgtGMsiimcPFRiB2GKbg' +
      'Wc2QwAn0X2eV-SIC3Aaw2j-xCJwbM7D7fTnBZyC3ZS-zKjWv8NMP2Gv4d41CJ34oRHcNG7mrwVmV3qmoRqY-XopMEusZ7drmAX-4lyinpgJy' +
      'hxSlRqoUD5kwcoEztvQyURTNxqj1qcOP9-bBfCt8Xp1QBL5UKrnpqyZ94Sj1oqde7pbBMjs3dpjgu-tjNsP00n1_E6LEt4stMNGBue9HHcvj' +
      'iiLo6UMgV9YBt7wL9W13OlVu5rbIgCyMG8kmeXLAudElcA0g-Xu6KwNdGpMiZLBwWWctXwiCn8Sbzok1i2PwyBjLcy606anV8UOqmrlI2Uit' +
      '13BXZMnUuhscMVdSjo5ZKYq5PwVWAl1hMITxOoe2LO_zEg0iZishDzJTgBTMde2L6j521vNlZaslapBx5hm89HQuBcnnWfurfzW8Zm5-VZan' +
      '_AQ&sum=0x243f2';
    expect(readFragment(fragment + more)).toEqual({ view: { ...DEFAULT_VIEW, ...view, ...moreView } });
    expect(readFragment(sealed)).toEqual({ view: { ...DEFAULT_VIEW, ...view, ...moreView } });
  });

  test.each([
    ['selection=range,1,2,r0-1', { selection: { kind: 'range', startNs: 1, endNs: 2, lanes: ['r0', 'r1'] } }],
    ['selection=events,1,2,r0', { selection: { kind: 'events', startNs: 1, endNs: 2, lane: 'r0' } }],
    [
      'selection=message,2,1,r0,r1',
      { selection: { kind: 'message', sendNs: 2, receiveNs: 1, sendLane: 'r0', receiveLane: 'r1' } },
    ],
    ['n=8&tab=fold&sum=0u1zywg', { tab: 'fold' }],
    ['scope=marks', { scope: { kind: 'marks' } }],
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

test('half of a surrogate pair in a name does not keep a view from being written', () => {
  const fragment = writeFragment({ ...DEFAULT_VIEW, highlight: ['calls', 'a\ud83d \u{1f600}'] });
  expect(readFragment(fragment).view.highlight).toEqual(['calls', 'a\ufffd \u{1f600}']);
});
