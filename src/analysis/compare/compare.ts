/** Two measured stretches, set against one another: A is before, and B after. */
import { counted, formatCount, formatShare } from '../../model/quantities';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import type { Matrix } from '../matrix/matrix';
import { NOTHING, scaled } from './amounts';
import { changeOf, differenceOf, hasSpread, LEAST_CHANGE_ONCE, timeChange } from './change';
import { findChanges } from './findChanges';
import { matched } from './regroup';
import type { Amount, Comparison, MatrixChange, Measured, NameChange, Side } from './results';

/** With less of their time under shared names, two runs are hardly of one program. */
const LEAST_SHARED = 0.5;

function nameChanges(before: Measured, after: Measured): NameChange[] {
  const [from, to] = [before, after].map(({ names }) => new Map(names.map((name) => [name.text, name])));
  const absent: Amount = hasSpread(before, after) ? NOTHING : { ...NOTHING, spread: Number.NaN };
  return [...new Map([...from, ...to]).values()]
    .map(({ text, category, isState }) => {
      const sides = [from, to].map((names) => names.get(text));
      // That one more thread happens to make a call does not make it any shorter.
      const mostLanes = Math.max(...sides.map((own) => own?.laneCount ?? 0));
      const [first, second] = sides.map((own) => {
        if (!own) return { ns: absent, calls: absent };
        const factor = before.workers === after.workers ? own.laneCount / mostLanes : 1;
        return { ns: scaled(own.ns, factor), calls: scaled(own.calls, factor) };
      });
      const ns = changeOf(first.ns, second.ns, Math.min(before.periodNs, after.periodNs));
      return { text, category, isState, ns, calls: changeOf(first.calls, second.calls, first.calls.mean) };
    })
    .sort((a, b) => Math.abs(differenceOf(b.ns)) - Math.abs(differenceOf(a.ns)));
}

export function matrixChange(before: Matrix, after: Matrix): MatrixChange {
  const ranks = Math.max(before.ranks, after.ranks);
  const sides = [before, after];
  const most = before.source.length + after.source.length;
  const [source, target] = [0, 1].map(() => new Int32Array(most));
  const [messages, bytes] = [0, 1].map(() => sides.map(() => new Float64Array(most)));
  const next = [0, 0];
  const keyOf = (side: number) => {
    const { source, target } = sides[side];
    return next[side] < source.length ? source[next[side]] * ranks + target[next[side]] : Number.POSITIVE_INFINITY;
  };
  let length = 0;
  for (let key = Math.min(keyOf(0), keyOf(1)); Number.isFinite(key); key = Math.min(keyOf(0), keyOf(1)), length++) {
    source[length] = Math.floor(key / ranks);
    target[length] = key % ranks;
    for (let side = 0; side < 2; side++) {
      if (keyOf(side) !== key) continue;
      messages[side][length] = sides[side].messages[next[side]];
      bytes[side][length] = sides[side].bytes[next[side]++];
    }
  }
  const cut = ([first, second]: Float64Array[]): MatrixChange['bytes'] => [
    first.slice(0, length),
    second.slice(0, length),
  ];
  return {
    ranks,
    source: source.slice(0, length),
    target: target.slice(0, length),
    messages: cut(messages),
    bytes: cut(bytes),
  };
}

function sharedTime(names: NameChange[]): number {
  const sum = (some: NameChange[]) => some.reduce((total, { ns }) => total + ns.before + ns.after, 0);
  return sum(names.filter(({ ns }) => ns.before > 0 && ns.after > 0)) / sum(names);
}

function notesOn(before: Measured, after: Measured, names: NameChange[]): string[] {
  const hasTime = before.hasTime && after.hasTime;
  const ofSide = ({ group, flushed }: Measured, letter: string) => [
    group > 1 &&
      `${formatCount(group)} iterations of ${letter} are taken as one, since they make the calls of one in the other run.`,
    flushed > 0 && `The means of ${letter} leave out ${counted(flushed, 'iteration')} in which the tracer flushed.`,
  ];
  return [
    !hasTime && 'Durations are not compared, since real time is not recorded on both sides.',
    hasTime &&
      !hasSpread(before, after) &&
      `There are too few iterations to tell how much times vary, so only changes of over ${formatShare(LEAST_CHANGE_ONCE)} are named.`,
    sharedTime(names) < LEAST_SHARED &&
      'Most time goes to names that only one side has, so A and B may not be the same code.',
    hasTime &&
      before.workers !== after.workers &&
      before.lanes.length !== after.lanes.length &&
      `Times and calls by name are means over up to ${counted(before.lanes.length, 'lane')} in A and ${formatCount(after.lanes.length)} in B.`,
    !before.stretch.loop !== !after.stretch.loop &&
      `One iteration of ${before.stretch.loop ? 'A is set against all of B' : 'B is set against all of A'}.`,
    ...ofSide(before, 'A'),
    ...ofSide(after, 'B'),
  ].filter((note) => note !== false);
}

const sideOf = ({ names: _, lanes: __, matrix: ___, ...side }: Measured): Side => side;

export function compare(first: Measured, second: Measured): Comparison {
  const [before, after] = matched([first, second]);
  const both = (test: (run: Measured) => unknown) => [before, after].every(test);
  const names = nameChanges(before, after);
  const changes = {
    unit: both(({ stretch }) => stretch.loop)
      ? 'an iteration'
      : both(({ stretch, runNs }) => stretch.endNs - stretch.startNs === runNs)
        ? 'the run'
        : 'the part',
    time: both(({ hasTime, periodNs }) => hasTime && periodNs > 0) ? timeChange(before, after) : undefined,
    names,
    messages: changeOf(before.messages, after.messages, before.messages.mean),
    bytes: changeOf(before.bytes, after.bytes, before.bytes.mean),
    matrix: matrixChange(before.matrix, after.matrix),
  };
  return {
    before: sideOf(before),
    after: sideOf(after),
    ...changes,
    findings: findChanges({ before, after, ...changes }),
    notes: notesOn(before, after, names),
  };
}

/** It needs no trace, but thousands of ranks make it work for a worker. */
export function* comparison(_: Trace, { before, after }: { before: Measured; after: Measured }): Task<Comparison> {
  yield 0;
  return compare(before, after);
}
