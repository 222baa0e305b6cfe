/** How values are written in a fragment. A value is a list of words, which are escaped and joined by commas. */
import * as v from 'valibot';
import type { TimeRange } from '../model/scope';

export interface Codec<T> {
  write(value: T): string[];
  /** Throws if the words are not such a value. */
  read(words: string[]): T;
}

const NUMBER = v.pipe(v.string(), v.nonEmpty(), v.transform(Number), v.finite());
const COUNT = v.pipe(NUMBER, v.integer(), v.minValue(0));

export const readNumber = (word: string | undefined): number => v.parse(NUMBER, word);
export const readCount = (word: string | undefined): number => v.parse(COUNT, word);
export const readText = (word: string | undefined): string => v.parse(v.string(), word);

export function readRange([start, end]: string[]): TimeRange {
  const range = { startNs: readNumber(start), endNs: readNumber(end) };
  if (range.endNs < range.startNs) throw new Error('a range ends before it starts');
  return range;
}

export const writeRange = ({ startNs, endNs }: TimeRange): string[] => [String(startNs), String(endNs)];

/** Far more than anyone chooses by hand, and few enough to draw. */
export const MOST_LISTED = 4096;

function bounded<T>(list: T[]): T[] {
  if (list.length > MOST_LISTED) throw new Error('a list is too long');
  return list;
}

export const text: Codec<string> = { write: (value) => [value], read: ([word]) => word };
export const texts: Codec<string[]> = { write: (values) => values, read: bounded };
export const count: Codec<number> = { write: (value) => [String(value)], read: ([word]) => readCount(word) };
export const number: Codec<number> = { write: (value) => [String(value)], read: ([word]) => readNumber(word) };
export const range: Codec<TimeRange> = { write: writeRange, read: readRange };

export const ranges: Codec<TimeRange[]> = {
  write: (values) => values.flatMap(writeRange),
  read: (words) => bounded(words.flatMap((_, i) => (i % 2 === 0 ? [readRange(words.slice(i, i + 2))] : []))),
};

export const oneOf = <const T extends string>(options: readonly T[]): Codec<T> => ({
  write: (value) => [value],
  read: ([word]) => v.parse(v.picklist(options), word),
});

export const flag: Codec<boolean> = {
  write: (value) => [value ? '1' : '0'],
  read: (words) => oneOf(['0', '1']).read(words) === '1',
};

const MOST_LANE_KEYS = 1 << 18;

/** Keys that count up are written as a run: `r0-4095`. */
export const laneKeys: Codec<string[]> = {
  write(keys) {
    const words: string[] = [];
    for (let first = 0, end = 1; first < keys.length; first = end++) {
      const [, prefix, digits] = /^(.*?)(0|[1-9]\d{0,8})$/.exec(keys[first]) ?? [];
      while (digits !== undefined && keys[end] === `${prefix}${Number(digits) + end - first}`) end++;
      words.push(end - first > 1 ? `${keys[first]}-${Number(digits) + end - first - 1}` : keys[first]);
    }
    return words;
  },
  read(words) {
    const keys: string[] = [];
    for (const word of words) {
      const [, prefix, from, to] = /^(.{0,64}?)(0|[1-9]\d{0,8})-(\d{1,9})$/.exec(word) ?? [];
      if (keys.length + (from === undefined ? 1 : Number(to) - Number(from)) > MOST_LANE_KEYS)
        throw new Error('too many lanes');
      if (from === undefined) keys.push(word);
      else for (let n = Number(from); n <= Number(to); n++) keys.push(`${prefix}${n}`);
    }
    return keys;
  },
};

/** One for each field. */
export type Codecs<Fields> = { [Key in keyof Required<Fields>]: Codec<NonNullable<Fields[Key]>> };
