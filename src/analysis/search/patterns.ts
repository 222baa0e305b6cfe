/** Tests of a text that take time in proportion to it, whoever wrote the pattern. */
import { RE2JS } from 're2js';
import { textMatcher } from '../events/filter/values';

export interface Pattern {
  kind: 'bare' | 'quoted' | 'regex';
  text: string;
}

export type TextTest = (text: string) => boolean;

export const LONGEST_REGEX = 1000;
/** An expression costs at most its steps for each character, so these two bound what one text can take. */
export const MOST_REGEX_STEPS = 2000;
export const MOST_CHARACTERS_TRIED = 1 << 14;

const WORK_PER_SLICE = 1 << 20;
const WORK_PER_TEXT = 256;

/** Counts the work that is done on texts, whose cost no number of rows foretells, so that a task yields in time. */
export class Meter {
  private work = 0;

  add(work: number): void {
    this.work += work;
  }

  /** True once for each slice of work. */
  isSpent(): boolean {
    if (this.work < WORK_PER_SLICE) return false;
    this.work = 0;
    return true;
  }
}

function compile(source: string): RE2JS {
  if (source.length > LONGEST_REGEX) throw new Error(`A regular expression may have ${LONGEST_REGEX} characters.`);
  let regex: RE2JS;
  try {
    regex = RE2JS.compile(source, RE2JS.CASE_INSENSITIVE);
  } catch (error) {
    const cause = /\(\?<?[=!]|\\[1-9]/.test(source)
      ? 'look-around and back-references are not supported'
      : (error as Error).message.replace('error parsing regexp: ', '').replace('(?i)', '');
    throw new Error(`This is no regular expression: ${cause}.`);
  }
  if (regex.programSize() > MOST_REGEX_STEPS) throw new Error('This regular expression repeats too much.');
  return regex;
}

/** Letter case does not count. With `isWhole` all of a text must fit, unless the pattern is a regular expression. */
export function textTest({ kind, text }: Pattern, isWhole: boolean, meter: Meter): TextTest {
  if (kind === 'regex') {
    const regex = compile(text);
    const steps = regex.programSize();
    return (other) => {
      const tried = other.slice(0, MOST_CHARACTERS_TRIED);
      meter.add(WORK_PER_TEXT + tried.length * steps);
      return regex.test(tried);
    };
  }
  const isQuoted = kind === 'quoted';
  const fits = textMatcher(isWhole ? '=' : ':', { text: isWhole || isQuoted ? text : `*${text}*`, isQuoted });
  return (other) => {
    meter.add(WORK_PER_TEXT + other.length + text.length);
    return fits(other);
  };
}

export const unquote = (text: string): string => text.replace(/\\(["\\])/g, '$1');

/** A pattern that stands alone, as in a rule, and so may hold spaces. */
export function wholePattern(written: string): Pattern {
  const text = written.trim();
  const isIn = (sign: string) => text.length > 1 && text.startsWith(sign) && text.endsWith(sign);
  if (isIn('/')) return { kind: 'regex', text: text.slice(1, -1) };
  return isIn('"') ? { kind: 'quoted', text: unquote(text.slice(1, -1)) } : { kind: 'bare', text };
}
