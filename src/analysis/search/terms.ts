/** From a term of a search to a test for each series. What a name or a class decides is decided once. */
import { type ArgumentValue, formatArgument } from '../../model/spanArguments';
import type { Task } from '../../model/task';
import type { EventField, Trace } from '../../model/trace';
import { isMessageKey, valueReader } from '../arguments/spanValues';
import { formatNumber } from '../events/describe';
import { type Interval, rememberingTexts } from '../events/filter/tests';
import { intervalOf, numberIntervals, parseNumber, type Relation, textMatcher } from '../events/filter/values';
import type { Source } from '../events/sources';
import { type ArgumentsTest, hasText, holdsText, isStoredAsWritten, mayHaveValue } from './argumentScan';
import { type Meter, type Pattern, type TextTest, textTest } from './patterns';
import { type Comparison, durationOf, isDuration, isName, type Term } from './query';
import type { Series } from './series';

type ItemTest = (item: number) => boolean;

/** An item passes if either says so. */
export interface SeriesTest {
  /** By name, 1 or 0. */
  names?: Uint8Array;
  items?: ItemTest;
}

/** A boolean where all items of the series fare alike. */
export type TermTest = (series: Series) => SeriesTest | boolean;

const MOST_KEPT_VERDICTS = 1 << 16;

function remembering<Value>(passes: (value: Value) => boolean): (value: Value) => boolean {
  const verdicts = new Map<Value, boolean>();
  return (value) => {
    let verdict = verdicts.get(value);
    if (verdict === undefined) {
      verdict = passes(value);
      if (verdicts.size < MOST_KEPT_VERDICTS && typeof value !== 'object') verdicts.set(value, verdict);
    }
    return verdict;
  };
}

function isInAny(value: number, intervals: Interval[]): boolean {
  for (const interval of intervals) if (interval[0] <= value && value <= interval[1]) return true;
  return false;
}

/** A name also answers to the label of its group. */
function* nameVerdicts({ names, naming }: Trace, passes: TextTest, isNegated: boolean, meter: Meter): Task<Uint8Array> {
  const verdicts = new Uint8Array(names.length);
  const labelPasses = remembering(passes);
  for (let name = 0; name < names.length; name++) {
    const label = naming?.labels[naming.ruleOf[name]];
    verdicts[name] = Number((passes(names[name].text) || (label !== undefined && labelPasses(label))) !== isNegated);
    if (meter.isSpent()) yield 0;
  }
  return verdicts;
}

function anyField(
  { declared, fields }: Source,
  testOf: (field: EventField) => ((value: number) => boolean) | undefined,
): SeriesTest | false {
  const tests = declared.fields.flatMap((field, column) => {
    const passes = field.role === 'position' ? undefined : testOf(field);
    return passes ? [{ values: fields[column], passes }] : [];
  });
  const items: ItemTest = (item) => {
    for (const { values, passes } of tests) if (passes(values[item])) return true;
    return false;
  };
  return tests.length > 0 && { items };
}

function numberTest(field: EventField, relation: Relation, { kind, text }: Pattern) {
  const intervals = numberIntervals(field, relation, { text, isQuoted: kind === 'quoted' });
  return intervals.length > 0 ? (value: number) => isInAny(value, intervals) : undefined;
}

function* anywhereTest(trace: Trace, pattern: Pattern, meter: Meter): Task<TermTest> {
  const passes = textTest(pattern, false, meter);
  const names = yield* nameVerdicts(trace, passes, false, meter);
  const isPlain = pattern.kind !== 'regex' && isStoredAsWritten(pattern.text);
  const inArguments = isPlain ? holdsText(pattern.text, meter) : hasText(passes, meter);
  const [classPasses, textPasses] = [remembering(passes), rememberingTexts(trace.texts, passes)];
  return ({ lane, source }) => {
    const { args } = trace.batches[lane].spans;
    if (!source) return { names, items: args && ((span) => inArguments(args, span)) };
    if (classPasses(source.declared.name)) return true;
    return anyField(source, (field) => {
      if (field.type === 'text') return (text) => text >= 0 && textPasses(text);
      return pattern.kind === 'regex' ? undefined : numberTest(field, ':', pattern);
    });
  };
}

function* comparisonTest(trace: Trace, term: Comparison, meter: Meter): Task<TermTest> {
  const { key, operator, value } = term;
  const isNegated = operator === '!=';
  const relation = isNegated ? '=' : operator;
  if (isDuration(term)) {
    const [least, most] = intervalOf(relation, durationOf(value.text) ?? Number.NaN);
    return ({ row, startNs, endNs }) =>
      row !== undefined && {
        items: (span) => (least <= endNs[span] - startNs[span] && endNs[span] - startNs[span] <= most) !== isNegated,
      };
  }
  const fits =
    relation === '=' ? textTest(value, true, meter) : textMatcher(relation, { text: value.text, isQuoted: true });
  if (isName(term)) {
    const [names, classFits] = [yield* nameVerdicts(trace, fits, isNegated, meter), remembering(fits)];
    return ({ source }) => (source ? classFits(source.declared.name) !== isNegated : { names });
  }
  const read = yield* valueReader(trace, key);
  const passes = remembering((own: ArgumentValue) => fits(formatArgument(own)) !== isNegated);
  const textPasses = rememberingTexts(trace.texts, passes);
  const number = value.kind === 'regex' ? undefined : parseNumber(value.text);
  const bounds = number === undefined ? undefined : [intervalOf(relation, Number(number))];
  // Reading a value costs more than looking for its key, or for the text that it would have to be.
  const isSought = operator === '=' && value.kind !== 'regex' && !bounds && /^\w/.test(value.text);
  let mayHold: ArgumentsTest | undefined;
  if (!isMessageKey(key)) {
    if (bounds) mayHold = mayHaveValue(key, (own) => isInAny(own, bounds) !== isNegated, meter);
    else if (isSought && isStoredAsWritten(value.text)) mayHold = holdsText(value.text, meter);
  }
  const fieldTest = (field: EventField) => {
    if (field.name.toLowerCase() !== key.toLowerCase()) return undefined;
    if (field.type === 'text') return (text: number) => text >= 0 && textPasses(text);
    const numberFits =
      value.kind === 'regex'
        ? remembering((own: number) => fits(formatNumber(field, own)))
        : numberTest(field, relation, value);
    return (own: number) => !Number.isNaN(own) && (numberFits?.(own) ?? false) !== isNegated;
  };
  return ({ lane, source }) => {
    if (source) return anyField(source, fieldTest);
    const { args } = trace.batches[lane].spans;
    const items: ItemTest = (span) => {
      if (mayHold && !(args && mayHold(args, span))) return false;
      if (args) meter.add(args.offsets[span + 1] - args.offsets[span]);
      const own = read(lane, span);
      if (bounds && typeof own === 'number') return isInAny(own, bounds) !== isNegated;
      return own !== undefined && passes(own);
    };
    return { items };
  };
}

export const termTest = (trace: Trace, term: Term, meter: Meter): Task<TermTest> =>
  'key' in term ? comparisonTest(trace, term, meter) : anywhereTest(trace, term, meter);
