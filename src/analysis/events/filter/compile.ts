/** From a filter's tree to a test for each source. What the class or the lane decides is decided once, not by the row. */
import { fullLaneName } from '../../../model/lanes';
import { parseTime } from '../../../model/time';
import { type EventField, NONE, type Trace } from '../../../model/trace';
import { FILTER_KEYS } from '../results';
import type { Source } from '../sources';
import { threadsOfHost } from '../threads';
import { byThread } from './byThread';
import type { Comparison, Filter, Value } from './parse';
import { all, any, byId, not, rememberingTexts, type Test, within } from './tests';
import { intervalOf, isOrdering, numberIntervals, parseNumber, type Relation, textMatcher } from './values';

export type Compiled = (source: Source) => Test;

const ANYTHING: Value = { text: '*', isQuoted: false };
const PLAIN_NUMBER: EventField = { name: '', type: 'number' };

function fieldTest(trace: Trace, isMeant: (field: EventField) => boolean, relation: Relation, value: Value): Compiled {
  const passes = rememberingTexts(trace.texts, textMatcher(relation, value));
  return ({ declared, fields }) =>
    any(
      declared.fields.map((field, column) => {
        if (!isMeant(field)) return false;
        const rows = fields[column];
        return field.type === 'text' ? byId(rows, passes) : within(rows, numberIntervals(field, relation, value));
      }),
    );
}

/** A thread answers to its lane's name, with or without the id in it. */
function threadNameTest(trace: Trace, matches: (text: string) => boolean): Compiled {
  const tidsOfHost = new Map<number, Set<number>>();
  const isNamed = (tid: number, name: string) =>
    matches(name) || matches(name.replace(new RegExp(`\\s*[([]?\\b${tid}\\b[)\\]]?$`), ''));
  return byThread(trace, (clock) => {
    if (!tidsOfHost.has(clock)) {
      const named = [...threadsOfHost(trace, clock)].filter(([tid, lane]) => isNamed(tid, trace.lanes[lane].name));
      tidsOfHost.set(clock, new Set(named.map(([tid]) => tid)));
    }
    const tids = tidsOfHost.get(clock) as Set<number>;
    return tids.size > 0 ? (tid) => tids.has(tid) : undefined;
  });
}

function wordTest(trace: Trace, word: Value): Compiled {
  const matches = textMatcher(':', word);
  const inFields = fieldTest(trace, ({ role }) => role !== 'position', ':', word);
  const ofThread = threadNameTest(trace, matches);
  return (source) => matches(source.declared.name) || any([inFields(source), ofThread(source)]);
}

function keyTest(trace: Trace, key: string, relation: Relation, value: Value): Compiled {
  const matches = textMatcher(relation, value);
  if (key === 'name') return ({ declared }) => matches(declared.name);
  if (key === 'thread') return threadNameTest(trace, matches);
  if (key === 'lane') return ({ lane }) => matches(trace.lanes[lane].name) || matches(fullLaneName(trace.lanes, lane));
  if (key === 'time') {
    const ns = value.text === '0' ? 0 : parseTime(value.text);
    if (ns === undefined && value !== ANYTHING)
      throw new Error(`“${value.text}” is no time. Write it as 1.5s or 20us.`);
    return ({ timeNs }) => ns === undefined || within(timeNs, [intervalOf(relation, ns)]);
  }
  if (key === 'tid' || key === 'cpu') {
    const intervals = numberIntervals(PLAIN_NUMBER, relation, value);
    if (intervals.length === 0) throw new Error(`${key} is a number, and “${value.text}” is none.`);
    const passes = (id: number) => intervals.some(([least, most]) => least <= id && id <= most);
    if (key === 'tid') return byThread(trace, () => passes);
    return ({ lane }) => {
      const { kind, id = NONE } = trace.lanes[lane];
      return kind === 'cpu' && passes(id);
    };
  }
  const name = key.replace(/^\./, '');
  return fieldTest(trace, (field) => field.name.toLowerCase() === name, relation, value);
}

function unknownField(trace: Trace, name: string): Error {
  const names = new Set(trace.eventClasses.flatMap(({ fields }) => fields.map((field) => field.name)));
  const alike = [...names].filter((other) => other.toLowerCase().includes(name) || name.includes(other.toLowerCase()));
  const hint = alike.length > 0 ? ` Some have ${alike.slice(0, 4).join(', ')}.` : '';
  return new Error(`No event has a field “${name}”.${hint}`);
}

function checkValues(fields: EventField[], { key, operator, values }: Comparison): void {
  const isNumeric = fields.length > 0 && fields.every(({ type }) => type === 'number');
  for (const value of values) {
    if (parseNumber(value.text) !== undefined) continue;
    if (isOrdering(operator)) throw new Error(`${operator} compares numbers, and “${value.text}” is none.`);
    const relation = operator === ':' ? ':' : '=';
    if (isNumeric && fields.every((field) => numberIntervals(field, relation, value).length === 0)) {
      throw new Error(`${key} is a number, and “${value.text}” is neither that nor one of its labels.`);
    }
  }
}

function comparisonTest(trace: Trace, comparison: Comparison): Compiled {
  const { operator, values } = comparison;
  const key = comparison.key.toLowerCase();
  const name = key.replace(/^\./, '');
  const isField = !FILTER_KEYS.some((known) => known === key);
  const fields = isField
    ? trace.eventClasses.flatMap((declared) => declared.fields.filter((field) => field.name.toLowerCase() === name))
    : [];
  if (isField && fields.length === 0) {
    if (operator !== ':') throw unknownField(trace, name);
    // Names and texts have colons too, as in `sched:sched_switch`.
    return wordTest(trace, { ...values[0], text: `${key}:${values.map(({ text }) => text).join(',')}` });
  }
  if (key !== 'time') checkValues(fields, comparison);
  const tests = values.map((value) => keyTest(trace, key, operator === '!=' ? '=' : operator, value));
  const matches: Compiled = (source) => any(tests.map((test) => test(source)));
  if (operator !== '!=') return matches;
  const hasIt = keyTest(trace, key === 'thread' ? 'tid' : key, '=', ANYTHING);
  return (source) => all([hasIt(source), not(matches(source))]);
}

/** Throws a sentence for the user if the filter asks what no event of the trace could answer. */
export function compileFilter(trace: Trace, filter: Filter): Compiled {
  if (filter.kind === 'word') return wordTest(trace, filter);
  if (filter.kind === 'compare') return comparisonTest(trace, filter);
  if (filter.kind === 'not') {
    const part = compileFilter(trace, filter.part);
    return (source) => not(part(source));
  }
  const parts = filter.parts.map((part) => compileFilter(trace, part));
  const join = filter.kind === 'all' ? all : any;
  return (source) => join(parts.map((part) => part(source)));
}
