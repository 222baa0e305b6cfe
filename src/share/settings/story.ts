/** What a user adds to a trace: notes, and the steps of a story. */
import type { TimeRange } from '../../model/scope';
import { type Codec, type Codecs, flag, laneKeys, readCount, readRange, readText, writeRange } from '../codecs';

export const MOST_NOTES = 100;
export const MOST_STEPS = 50;
/** Of a note or a caption, in UTF-16 units, as a text field counts. */
export const LONGEST_TEXT = 400;
export const MOST_NOTE_LANES = 4096;

/** Pinned to a range or, if that has no length, to a time. */
export interface Note extends TimeRange {
  text: string;
  /** With none, all of them. */
  lanes: string[];
  /** Set if the range is a span's, on the one lane. */
  span?: { track: string; depth: number };
  /** The clocks that its times were read on. */
  aligned: boolean;
  /** Its run, if the input holds several. */
  run?: string;
}

export interface Step {
  caption: string;
  /** The fields of a fragment. They are read only when the step is shown (`share/steps.ts`), so a story costs its length. */
  view: string;
  panelsOpen: boolean;
}

export interface StorySettings {
  notes: Note[];
  story: Step[];
  /** The step that is being presented: from 0 here, from 1 in a fragment. */
  step?: number;
}

export const STORY_DEFAULTS: StorySettings = { notes: [], story: [] };

/** Exchanges the characters of each pair, and so undoes itself. It puts common ones where a URL need not escape them. */
function swapping(...pairs: string[]): (text: string) => string {
  const partners = new Map(
    pairs.flatMap(([a, b]): [string, string][] => [
      [a, b],
      [b, a],
    ]),
  );
  return (text) => Array.from(text, (character) => partners.get(character) ?? character).join('');
}

const swapProse = swapping(' _');
const swapFields = swapping('=~', '&!', ',*');

function readProse(word: string | undefined): string {
  if (readText(word).length > LONGEST_TEXT) throw new Error('a text is too long');
  return swapProse(readText(word));
}

const NOTE_WORDS = 8;

const notes: Codec<Note[]> = {
  write: (all) =>
    all.flatMap(({ text, aligned, run = '', span, lanes, ...range }) => {
      const keys = laneKeys.write(lanes);
      const row = [span?.track ?? '', String(span?.depth ?? '')];
      return [swapProse(text), ...writeRange(range), ...flag.write(aligned), run, ...row, String(keys.length), ...keys];
    }),
  read(words) {
    const all: Note[] = [];
    for (let at = 0; at < words.length; ) {
      const [text, start, end, aligned, run, track, depth, keyCount] = words.slice(at, at + NOTE_WORDS);
      const next = at + NOTE_WORDS + readCount(keyCount);
      const lanes = laneKeys.read(words.slice(at + NOTE_WORDS, next));
      if (next > words.length) throw new Error('a note is cut short');
      if (all.length === MOST_NOTES || lanes.length > MOST_NOTE_LANES) throw new Error('too many notes or lanes');
      all.push({
        text: readProse(text),
        ...readRange([start, end]),
        lanes,
        aligned: flag.read([aligned]),
        ...(run && { run }),
        ...(depth && { span: { track, depth: readCount(depth) } }),
      });
      at = next;
    }
    return all;
  },
};

const STEP_WORDS = 3;

const story: Codec<Step[]> = {
  write: (steps) =>
    steps.flatMap(({ caption, view, panelsOpen }) => [swapProse(caption), swapFields(view), ...flag.write(panelsOpen)]),
  read(words) {
    if (words.length > MOST_STEPS * STEP_WORDS) throw new Error('too many steps');
    return Array.from({ length: Math.ceil(words.length / STEP_WORDS) }, (_, i) => {
      const [caption, view, panelsOpen] = words.slice(i * STEP_WORDS);
      return { caption: readProse(caption), view: swapFields(readText(view)), panelsOpen: flag.read([panelsOpen]) };
    });
  },
};

export const STORY_CODECS: Codecs<StorySettings> = {
  step: { write: (step) => [String(step + 1)], read: ([word]) => Math.max(0, readCount(word) - 1) },
  notes,
  story,
};
