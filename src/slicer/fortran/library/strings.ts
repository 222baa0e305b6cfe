import type { Routine } from '../../ir/routine';
import { readText, routine, text, value } from './routines';

/** A question about two strings. It can be answered while lowering if both are constants. */
export interface StringQuery {
  answer(first: string, second: string, isBackward: boolean): number;
  routine: Routine;
}

const query = (name: string, answer: StringQuery['answer']): StringQuery => ({
  answer,
  routine: routine(name, [...text(0), ...text(2), value()], { returns: 'i32' }, (rank, a, aLength, b, bLength, back) =>
    answer(readText(rank, a, aLength), readText(rank, b, bLength), back !== 0),
  ),
});

function position(string: string, isBackward: boolean, test: (character: string) => boolean): number {
  const step = isBackward ? -1 : 1;
  for (let index = isBackward ? string.length - 1 : 0; index >= 0 && index < string.length; index += step) {
    if (test(string[index])) return index + 1;
  }
  return 0;
}

/** Negative, zero or positive. The shorter is padded with blanks. */
export const ORDER = query('comparison', (first, second) => {
  const [left, right] = [first.padEnd(second.length), second.padEnd(first.length)];
  return left < right ? -1 : Number(left > right);
});

export const INDEX = query(
  'index',
  (string, part, back) => (back ? string.lastIndexOf(part) : string.indexOf(part)) + 1,
);

export const SCAN = query('scan', (string, set, back) => position(string, back, (each) => set.includes(each)));

export const VERIFY = query('verify', (string, set, back) => position(string, back, (each) => !set.includes(each)));
