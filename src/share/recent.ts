/** What the browser keeps of a trace that was dropped, and which traces give way to new ones. */
import * as v from 'valibot';
import { readFragment, writeFragment } from './fragment';
import { MOST_NOTES, MOST_STEPS } from './settings/story';
import { DEFAULT_VIEW, type View } from './view';

export const RECENT_LIMITS = { traces: 20, bytes: 2e9, bytesOfOne: 5e8, filesOfOne: 10_000 };

const amount = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

/**
 * Records outlive versions of Strobe, so this is frozen: fields may be added, and are passed on by a version that does
 * not know them. A record with another `v` is left alone.
 */
const RECENT = v.looseObject({
  v: v.literal(1),
  /** Of the files as they were dropped. */
  key: v.string(),
  title: v.string(),
  /** By the page that sent it. */
  givenTitle: v.optional(v.string()),
  bytes: amount,
  fileCount: amount,
  /** Milliseconds since 1970. */
  openedAt: v.pipe(amount, v.maxValue(8.64e15)),
  /** Without them, the user is asked for the files. */
  hasFiles: v.boolean(),
  /** Fragments. Notes and story have their own, so that a tab that only moves about never writes them. */
  view: v.string(),
  additions: v.string(),
});

export type Recent = v.InferOutput<typeof RECENT>;

export const isRecent = (record: unknown): record is Recent => v.is(RECENT, record);

export const fitsStorage = ({ bytes, fileCount }: Pick<Recent, 'bytes' | 'fileCount'>): boolean =>
  bytes <= RECENT_LIMITS.bytesOfOne && fileCount <= RECENT_LIMITS.filesOfOne;

export const newestFirst = (all: Recent[]): Recent[] => all.toSorted((a, b) => b.openedAt - a.openedAt);

/** Oldest first, until the rest are within the limits. A trace with notes or a story loses only its files. */
export function evictions(all: Recent[]): { removed: Recent[]; emptied: Recent[] } {
  const [removed, emptied]: Recent[][] = [[], []];
  let bytes = 0;
  for (const [place, recent] of newestFirst(all).entries()) {
    if (recent.hasFiles) bytes += recent.bytes;
    if (place < RECENT_LIMITS.traces && (!recent.hasFiles || bytes <= RECENT_LIMITS.bytes)) continue;
    if (place >= RECENT_LIMITS.traces && !recent.additions) removed.push(recent);
    else if (recent.hasFiles) emptied.push(recent);
  }
  return { removed, emptied };
}

type Additions = Pick<View, 'notes' | 'story'>;

export const writeAdditions = ({ notes, story }: Additions): string => writeFragment({ ...DEFAULT_VIEW, notes, story });

export function readAdditions(fragment: string): Additions {
  const { notes, story } = readFragment(fragment).view;
  return { notes, story };
}

/** `ours` was made from `base`. What another tab has added to the `stored` ones since then stays. */
export function mergeAdditions(base: string, ours: string, stored: string): string {
  if (stored === base) return ours;
  const [before, own, theirs] = [base, ours, stored].map(readAdditions);
  const merged = <Item>(of: (additions: Additions) => Item[], most: number): Item[] => {
    const known = new Set([...of(before), ...of(own)].map((item) => JSON.stringify(item)));
    return [...of(own), ...of(theirs).filter((item) => !known.has(JSON.stringify(item)))].slice(0, most);
  };
  return writeAdditions({
    notes: merged(({ notes }) => notes, MOST_NOTES),
    story: merged(({ story }) => story, MOST_STEPS),
  });
}
