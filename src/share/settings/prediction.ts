import type { Pin, SourceLine } from '../../model/prediction';
import { type Codec, type Codecs, readCount, readText, text } from '../codecs';

/** What a program is run with, as typed. Limits are no part of it, so that no link can raise them. */
export interface RunChoice {
  ranks: number;
  args: string;
  defines: string;
  includes: string;
  stdin: string;
  pins: Pin[];
}

export interface SourceSettings extends RunChoice {
  /** The chosen line; or line 0, to show a file and choose none. */
  source?: SourceLine;
  /** The numbers of ranks that the Growth tab plots; by default powers of two. */
  sweep: number[];
}

/** A square and a power of two, so that few programs refuse it. */
const USUAL_RANKS = 16;

export const SOURCE_DEFAULTS: SourceSettings = {
  ranks: USUAL_RANKS,
  args: '',
  defines: '',
  includes: '',
  stdin: '',
  pins: [],
  sweep: [],
};

export const choiceOf = ({ ranks, args, defines, includes, stdin, pins }: RunChoice): RunChoice => ({
  ranks,
  args,
  defines,
  includes,
  stdin,
  pins,
});

export const MOST_PINS = 256;
export const MOST_PINNED_ITERATIONS = 2 ** 31 - 1;
export const MOST_SWEPT = 24;
const PIN_WORDS = 3;

function readBetween(least: number, most: number, word: string | undefined): number {
  const value = readCount(word);
  if (value < least || value > most) throw new Error('a number is out of range');
  return value;
}

const readRanks = (word: string): number => readBetween(1, Number.MAX_SAFE_INTEGER, word);

const pins: Codec<Pin[]> = {
  write: (all) => all.flatMap(({ file, line, outcome }) => [file, String(line), String(outcome)]),
  read(words) {
    if (words.length > MOST_PINS * PIN_WORDS) throw new Error('too many pins');
    return Array.from({ length: Math.ceil(words.length / PIN_WORDS) }, (_, i) => {
      const [file, line, word] = words.slice(i * PIN_WORDS);
      const outcome = word === 'true' || (word !== 'false' && readBetween(0, MOST_PINNED_ITERATIONS, word));
      return { file, line: readCount(line), outcome };
    });
  },
};

export const SOURCE_CODECS: Codecs<SourceSettings> = {
  ranks: { write: (ranks) => [String(ranks)], read: ([word]) => readRanks(word) },
  args: text,
  defines: text,
  includes: text,
  stdin: text,
  pins,
  source: {
    write: ({ file, line }) => [file, String(line)],
    read: ([file, line]) => ({ file: readText(file), line: readCount(line) }),
  },
  sweep: {
    write: (counts) => counts.map(String),
    read(words) {
      if (words.length > MOST_SWEPT) throw new Error('too many numbers of ranks');
      return words.map(readRanks);
    },
  },
};

const keyOfChoice = (choice: RunChoice): string =>
  JSON.stringify({ ...choiceOf(choice), pins: pins.write(choice.pins) });

export const isSameRun = (a: RunChoice, b: RunChoice): boolean => keyOfChoice(a) === keyOfChoice(b);
