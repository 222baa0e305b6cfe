import { grown } from '../../columns';
import type { SliceSink } from '../../sliceSink';
import { copyBytes } from '../../spanArguments';

/** A mark's words. Its arguments run from the `TEXT_END` of the mark before to its own. */
export const [KIND, LANE, KEY_HIGH, KEY_LOW, REGION, TEXT_END, MARK_WORDS] = [0, 1, 2, 3, 4, 5, 6];

export interface Marks {
  words: Int32Array;
  timeNs: Float64Array;
  text: Uint8Array;
}

/** What a part of a trace of slices holds beside its lanes' records. */
export interface SlicePart {
  /** By the part's number for a lane. */
  keys: string[];
  marks: Marks;
  notes: unknown[];
}

/** Lanes are built in this many groups. Their order is not known while reading, so a lane's key picks its group. */
const GROUPS = 61;

export function groupOfKey(key: string): number {
  let hash = 0;
  for (let i = 0; i < key.length; i++) hash = (31 * hash + key.charCodeAt(i)) % 0x7fff_ffff;
  return hash % GROUPS;
}

export class SliceRecorder implements SliceSink {
  keys: string[] = [];
  private readonly laneOfKey = new Map<string, number>();
  private notes: unknown[] = [];
  private words = new Int32Array(16 * MARK_WORDS);
  private timeNs = new Float64Array(16);
  private text = new Uint8Array(0);
  private count = 0;
  private textLength = 0;

  findLane(key: string): number {
    const lane = this.laneOfKey.get(key) ?? this.keys.push(key) - 1;
    this.laneOfKey.set(key, lane);
    return lane;
  }

  mark(kind: number, lane: number, ns: number, keyHigh: number, keyLow: number, region: number): void {
    if (this.count === this.timeNs.length) [this.words, this.timeNs] = [grown(this.words, 0), grown(this.timeNs, 0)];
    const { words } = this;
    const at = this.count * MARK_WORDS;
    this.timeNs[this.count++] = ns;
    words[at + KIND] = kind;
    words[at + LANE] = lane;
    words[at + KEY_HIGH] = keyHigh;
    words[at + KEY_LOW] = keyLow;
    words[at + REGION] = region;
    words[at + TEXT_END] = this.textLength;
  }

  markArgs(text: Uint8Array, from: number, to: number): void {
    const end = this.textLength + to - from;
    if (end > this.text.length) this.text = grown(this.text, end);
    copyBytes(text, from, to, this.text, this.textLength);
    this.textLength = end;
    this.words[(this.count - 1) * MARK_WORDS + TEXT_END] = end;
  }

  note(note: unknown): void {
    this.notes.push(note);
  }

  /** Hands over the part, and is ready for the next. */
  finish(): SlicePart {
    const { keys, notes, count } = this;
    const marks = {
      words: this.words.slice(0, count * MARK_WORDS),
      timeNs: this.timeNs.slice(0, count),
      text: this.text.slice(0, this.textLength),
    };
    [this.keys, this.notes, this.count, this.textLength] = [[], [], 0, 0];
    this.laneOfKey.clear();
    return { keys, marks, notes };
  }
}
