/** What the value of a comparison means for a text, and for a column of numbers. */
import type { EventField } from '../../../model/trace';
import { formatNumber } from '../describe';
import type { Operator, Value } from './parse';
import type { Interval } from './tests';

export type Relation = Exclude<Operator, '!='>;

export const isOrdering = (operator: Operator): boolean => operator[0] === '<' || operator[0] === '>';

/** Whole numbers keep all their digits. */
export function parseNumber(text: string): number | bigint | undefined {
  const [, sign, digits] = /^([+-]?)(\d+|0x[\da-f]+|0o[0-7]+|0b[01]+)$/i.exec(text) ?? [];
  if (digits) return sign === '-' ? -BigInt(digits) : BigInt(digits);
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : undefined;
}

/** Searches piece by piece: a regular expression with many stars could backtrack for minutes. */
function fitsPieces(text: string, pieces: string[]): boolean {
  if (pieces.length === 1) return text === pieces[0];
  if (!text.startsWith(pieces[0])) return false;
  let at = pieces[0].length;
  for (let i = 1; i < pieces.length - 1; i++) {
    const found = text.indexOf(pieces[i], at);
    if (found < 0) return false;
    at = found + pieces[i].length;
  }
  const last = pieces[pieces.length - 1];
  return text.length - last.length >= at && text.endsWith(last);
}

function holds(left: number | bigint | undefined, relation: Relation, right: number | bigint | undefined): boolean {
  if (left === undefined || right === undefined) return false;
  if (left < right) return relation[0] === '<';
  return left > right ? relation[0] === '>' : relation !== '<' && relation !== '>';
}

/** A text that spells a number also compares as one, since that is how very long integers are kept. */
export function textMatcher(relation: Relation, { text, isQuoted }: Value): (text: string) => boolean {
  const number = parseNumber(text);
  if (isOrdering(relation)) return (other) => holds(parseNumber(other), relation, number);
  const isByNumber = number !== undefined && !isQuoted;
  const written = isQuoted ? [text.toLowerCase()] : text.toLowerCase().split('*');
  const pieces = relation === ':' && written.length === 1 ? ['', written[0], ''] : written;
  return (other) => fitsPieces(other.toLowerCase(), pieces) || (isByNumber && holds(parseNumber(other), '=', number));
}

/** The distance that takes a float64 to its neighbour, and no further. */
const step = (value: number): number => Math.abs(value) * (2 ** -53 + 2 ** -105) + Number.MIN_VALUE;

export function intervalOf(relation: Relation, value: number): Interval {
  if (relation[0] === '<') return [-Infinity, relation === '<' ? value - step(value) : value];
  if (relation[0] === '>') return [relation === '>' ? value + step(value) : value, Infinity];
  return [value, value];
}

/** The upper half of an unsigned 64-bit field is stored below zero. A negative value is compared as it is stored. */
function wrappedIntervals(relation: Relation, value: number | bigint): Interval[] {
  if (value < 0) return [intervalOf(relation, Number(value))];
  const lowered = typeof value === 'bigint' ? Number(value - 2n ** 64n) : value - 2 ** 64;
  const [lower, upper] = [intervalOf(relation, Number(value)), intervalOf(relation, lowered)];
  return [
    [Math.max(0, lower[0]), lower[1]],
    [upper[0], Math.min(-1, upper[1])],
  ];
}

/** The stored numbers of a field that stand in that relation to a value: a number, a label, or a lone star. */
export function numberIntervals(field: EventField, relation: Relation, value: Value): Interval[] {
  if (value.text === '*' && !value.isQuoted) return [[-Infinity, Infinity]];
  const equalTo = (number: number | bigint) =>
    field.wraps ? wrappedIntervals(relation, number) : [intervalOf(relation, Number(number))];
  const number = parseNumber(value.text);
  if (number !== undefined) return equalTo(number);
  if (!field.labels) return [];
  // A value may be copied as it is shown: `TASK_RUNNING (0)`.
  const shown = parseNumber(/ \(([^()]+)\)$/.exec(value.text)?.[1] ?? '');
  if (shown !== undefined && formatNumber(field, Number(shown)) === value.text) return equalTo(shown);
  const matches = textMatcher(relation, value);
  return field.labels.flatMap(([least, most, label]): Interval[] => {
    if (!matches(label)) return [];
    const upper: Interval[] = field.wraps ? [[least - 2 ** 64, Math.min(-1, most - 2 ** 64)]] : [];
    return [[least, most], ...upper];
  });
}
