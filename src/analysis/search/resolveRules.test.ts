import fc from 'fast-check';
import { expect, test } from 'vitest';
import { named } from '../../model/naming';
import { runToEnd } from '../../model/task';
import { arbitraryRun, instantsIn, openAt, shownAt, traceOf } from '../../testing/arbitraryRun';
import { makeTrace } from '../../testing/makeTrace';
import { callTree } from '../callTree/callTree';
import { cellName } from '../lod/cells';
import { TimelineIndex } from '../lod/viewport';
import { laneTable } from '../profile/laneTable';
import { profile } from '../profile/profile';
import { shares } from '../shares/shares';
import { resolveRules } from './resolveRules';
import { search } from './search';

const RULES = [
  { action: 'hide', pattern: 'pack*' },
  { action: 'hide', pattern: '/^MPI_.*0$/' },
  { action: 'hide', pattern: 'I/O' },
  { action: 'hide', pattern: '"Outside MPI"' },
  { action: 'keep', pattern: '*1' },
  { action: 'group', pattern: 'mpi_send*', label: 'Talk' },
  { action: 'group', pattern: 'MPI_Wait*', label: 'Talk' },
];
const FITS = [/^pack/, /^MPI_.*0$/, /^I\/O$/, /^Outside/, /1$/, /^MPI_Send/, /^MPI_Wait/];

const sums = (pairs) => {
  const all = {};
  for (const [key, amount] of pairs) if (key && amount > 0) all[key] = (all[key] ?? 0) + amount;
  return all;
};

test('the timeline, the shares, the Profile, the call tree and a search agree on what the rules leave', () => {
  fc.assert(
    fc.property(arbitraryRun, fc.shuffledSubarray(RULES), (run, rules) => {
      const labelOf = (name) => {
        const rule = rules.find((own) => FITS[RULES.indexOf(own)].test(name));
        return rule?.action === 'hide' ? undefined : (rule?.label ?? name);
      };
      const left = (spans) => spans.filter(({ name }) => labelOf(name));
      const labelAt = (lane, ns) => {
        const shown = shownAt({ ...lane, calls: left(lane.calls), states: left(lane.states) }, ns)?.name;
        const isHidden = shown === 'Outside MPI' && shownAt(lane, ns).name !== shown;
        return shown && !isHidden ? labelOf(shown) : undefined;
      };
      const plain = traceOf(run);
      const { naming } = runToEnd(resolveRules(plain, { rules }));
      const trace = named(plain, naming);
      const textOf = (name) => naming.labels[naming.ruleOf[name]] ?? trace.names[name]?.text;
      const instants = instantsIn(run, undefined);

      const range = { level: 0, firstCell: 0, cellCount: instants.length };
      const { cells } = new TimelineIndex(plain).viewport({
        ...range,
        strips: [{ lanes: [0] }],
        counters: [],
        events: [],
        naming,
      });
      expect([...cells].map((cell) => textOf(cellName(cell)))).toEqual(instants.map((ns) => labelAt(run[0], ns)));

      const onTop = sums(run.flatMap((lane) => instants.map((ns) => [labelAt(lane, ns), 1])));
      const { topNames } = runToEnd(shares(trace, { scope: {} }));
      expect(topNames.map(({ name, ns }) => [textOf(name), ns]).sort()).toEqual(Object.entries(onTop).sort());
      const { names, selfNs } = runToEnd(laneTable(trace, { scope: {} }));
      expect(sums([...selfNs].map((ns, i) => [textOf(names[i % names.length]), ns]))).toEqual(onTop);

      const calls = run.flatMap((lane) => left(lane.calls));
      const innermost = run.flatMap((lane) => instants.flatMap((ns) => openAt(left(lane.calls), ns) ?? []));
      for (const by of instants.length > 0 ? ['name', 'site'] : []) {
        const rows = runToEnd(profile(trace, { scope: {}, by })).filter(
          ({ track }) => trace.tracks[track].kind === 'stack',
        );
        expect(sums(rows.map(({ name, count }) => [textOf(name), count]))).toEqual(
          sums(calls.map(({ name }) => [labelOf(name), 1])),
        );
        expect(sums(rows.map((row) => [textOf(row.name), row.selfNs]))).toEqual(
          sums(innermost.map(({ name }) => [labelOf(name), 1])),
        );
      }
      const track = trace.tracks.findIndex(({ kind }) => kind === 'stack');
      const tree = runToEnd(callTree(trace, { scope: {}, track }));
      expect(sums([...tree.selfNs].map((ns, node) => [tree.texts[tree.text[node]], ns]))).toEqual(
        sums(innermost.map(({ name }) => [labelOf(name), 1])),
      );
      const count = (query) => runToEnd(search(trace, { query })).spans;
      expect(count('name=Talk')).toBe(calls.filter(({ name }) => labelOf(name) === 'Talk').length);
      expect(count('pack')).toBe(calls.filter(({ name }) => name.startsWith('pack')).length);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('each rule says how many names it takes, or what is wrong with it', () => {
  const trace = makeTrace(1, ({ call }) => ['a*', 'ab', 'abc'].map((name, i) => call(0, name, i, i + 1)));
  const rules = ['', '"a*"', '/(/', 'a*', 'ab'].map((pattern) => ({ action: 'hide', pattern }));
  const { outcomes } = runToEnd(resolveRules(trace, { rules }));
  expect(outcomes).toEqual([0, 1, expect.stringMatching(/no regular expression/), 2, 0]);
});

test('a large timeline follows new rules over several answers, and a close view at once', () => {
  const trace = makeTrace(3, ({ call }) => {
    for (let lane = 0; lane < 3; lane++)
      for (let ns = 0; ns < 6e6; ns += 100) call(lane, 'outer', ns, ns + 90, () => call(lane, 'inner', ns, ns + 60));
  });
  const index = new TimelineIndex(trace);
  const namesAt = (level, pattern) => {
    const { naming } = runToEnd(resolveRules(trace, { rules: [{ action: 'hide', pattern }] }));
    const strips = trace.lanes.map((_, lane) => ({ lanes: [lane] }));
    const request = { level, firstCell: 0, cellCount: 1000, strips, counters: [], events: [], naming };
    const { cells, isBehind } = index.viewport(request);
    return { isBehind, names: [...new Set(Array.from(cells, (cell) => trace.names[cellName(cell)]?.text))] };
  };
  expect(namesAt(7, 'inner')).toEqual({ isBehind: false, names: ['outer'] });
  expect(namesAt(12, 'outer').isBehind).toBe(true);
  let answers = 0;
  while (namesAt(12, 'inner').isBehind && answers < 20) answers++;
  expect(answers).toBeGreaterThan(0);
  expect(namesAt(12, 'inner')).toEqual({ isBehind: false, names: ['outer'] });
});
