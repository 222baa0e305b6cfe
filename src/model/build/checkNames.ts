import type { Fault, FaultLog } from '../diagnostics';
import { checkLimit } from '../limits';
import type { Dictionary } from './dictionary';

/** No text format declares an encoding, and the right one is not guessed. */
const NOT_UTF8: Fault = {
  code: 'not-utf8',
  one: 'A name has bytes that are not UTF-8, shown as \ufffd. Names that differ only there count as one: save the file as UTF-8',
  many: '# names have bytes that are not UTF-8, shown as \ufffd. Names that differ only there count as one: save the file as UTF-8',
};

const QUOTED_CHARACTERS = 60;

/** For every reader, on all that views show by name. */
export function checkNames(lanes: { name: string }[], dictionary: Dictionary, faults: FaultLog): void {
  const { names, tracks, counters, eventClasses } = dictionary;
  const garbled = new Set<string>();
  const check = (name: string) => {
    checkLimit('nameLength', name.length);
    if (name.includes('\ufffd')) garbled.add(name);
  };
  for (const { text } of names.items) check(text);
  for (const list of [lanes, tracks.items, counters.items, eventClasses.items])
    for (const { name } of list) check(name);
  const [first] = garbled;
  faults.report(NOT_UTF8, { detail: first?.slice(0, QUOTED_CHARACTERS) }, garbled.size);
}
