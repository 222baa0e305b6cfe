/**
 * A log's words in half the room. Until its lanes are built, a large trace's logs take more memory than its tables will,
 * and nearly all their words are small.
 */

/** Stands before the two halves of a word that does not fit in one. */
const ESCAPE = -0x8000;

const fits = (word: number): boolean => word > ESCAPE && word < -ESCAPE;

export interface PackedWords {
  halves: Int16Array;
  count: number;
}

/** How many halves the first `count` words take. */
export function packedLength(words: Int32Array, count: number): number {
  let length = count;
  for (let i = 0; i < count; i++) if (!fits(words[i])) length += 2;
  return length;
}

export function packWords(words: Int32Array, count: number, halves: Int16Array): PackedWords {
  for (let i = 0, at = 0; i < count; i++) {
    const word = words[i];
    if (!fits(word)) {
      halves[at++] = ESCAPE;
      halves[at++] = word >> 16;
    }
    halves[at++] = word;
  }
  return { halves, count };
}

export function unpackWords({ halves, count }: PackedWords, words: Int32Array): Int32Array {
  for (let i = 0, at = 0; i < count; i++) {
    const half = halves[at++];
    words[i] = half === ESCAPE ? (halves[at++] << 16) | (halves[at++] & 0xffff) : half;
  }
  return words;
}

/** The runs with their words as they were read. */
export function unpackRuns<Run extends { words: Int32Array; packed?: PackedWords }>(runs: Run[]): Run[] {
  if (!runs.some(({ packed }) => packed)) return runs;
  const room = new Int32Array(runs.reduce((sum, { packed }) => sum + (packed?.count ?? 0), 0));
  let used = 0;
  return runs.map((run) => {
    if (!run.packed) return run;
    used += run.packed.count;
    return { ...run, words: unpackWords(run.packed, room.subarray(used - run.packed.count, used)) };
  });
}
