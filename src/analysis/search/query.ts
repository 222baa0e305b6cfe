/** A search is terms that must all hold. Whatever is no comparison is a text to look for, so `vector<int>` is one. */
import { parseTime } from '../../model/time';
import { parseNumber } from '../events/filter/values';
import { type Pattern, unquote } from './patterns';

export type Operator = '=' | '!=' | '<' | '<=' | '>' | '>=';

export interface Comparison {
  key: string;
  /** A key in quotes is an argument's, even if it is `name` or `dur`. */
  isKeyQuoted: boolean;
  operator: Operator;
  value: Pattern;
}

export type Term = Pattern | Comparison;

export const LONGEST_QUERY = 4096;
export const MOST_TERMS = 16;

const QUOTED = /"((?:[^"\\]|\\.)*)"?/sy;
const REGEX = /\/((?:[^/\\]|\\.)+)\/(?=\s|$)/sy;
const BARE = /\S+/y;
const KEY = /\s*(?:"((?:[^"\\]|\\.)*)"|([\p{L}\p{N}_.[\]-]+))\s*(!=|<=|>=|==?|<|>)\s*(?=\S)/suy;
const SPACE = /\s*/y;

/** In nanoseconds, with or without a unit. */
export const durationOf = (text: string): number | undefined =>
  parseTime(text) ?? (parseNumber(text) === undefined ? undefined : Number(parseNumber(text)));

export const isDuration = ({ key, isKeyQuoted }: Comparison): boolean => !isKeyQuoted && /^dur(ation)?$/i.test(key);
export const isName = ({ key, isKeyQuoted }: Comparison): boolean => !isKeyQuoted && /^name$/i.test(key);

/** Throws a sentence for the user. */
export function parseQuery(query: string): Term[] {
  if (query.length > LONGEST_QUERY) throw new Error(`A search may have ${LONGEST_QUERY} characters.`);
  let at = 0;
  const take = (expression: RegExp) => {
    expression.lastIndex = at;
    const found = expression.exec(query);
    if (found) at = expression.lastIndex;
    return found;
  };
  const pattern = (): Pattern => {
    const inQuotes = take(QUOTED);
    if (inQuotes) return { kind: 'quoted', text: unquote(inQuotes[1]) };
    const regex = take(REGEX);
    return regex ? { kind: 'regex', text: regex[1] } : { kind: 'bare', text: take(BARE)?.[0] ?? '' };
  };
  const comparison = (): Comparison | undefined => {
    const [start, found] = [at, take(KEY)];
    if (!found) return undefined;
    const operator = found[3].replace('==', '=') as Operator;
    const term = { key: found[2] ?? unquote(found[1]), isKeyQuoted: !found[2], operator, value: pattern() };
    if (isDuration(term)) {
      if (durationOf(term.value.text) !== undefined) return term;
      throw new Error(`“${term.value.text}” is no duration. Write it as 1.5ms or 20us.`);
    }
    if (!/^[<>]/.test(operator) || parseNumber(term.value.text) !== undefined) return term;
    at = start;
    return undefined;
  };
  const terms: Term[] = [];
  for (take(SPACE); at < query.length; take(SPACE)) terms.push(comparison() ?? pattern());
  if (terms.length > MOST_TERMS) throw new Error(`A search may have ${MOST_TERMS} terms. Put a long name in quotes.`);
  return terms;
}
