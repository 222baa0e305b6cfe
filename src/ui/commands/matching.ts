export interface Entry {
  title: string;
  /** What kind of thing it is, or where. It is searched too. */
  kind: string;
  keys?: string[];
  run(): void;
}

const plain = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

/** Those that have every word. A whole title comes first, then its start, then words' starts; equals keep their order. */
export function matchEntries<T extends Pick<Entry, 'title' | 'kind'>>(entries: T[], query: string): T[] {
  const words = plain(query).split(/\s+/).filter(Boolean);
  if (words.length === 0) return entries;
  const phrase = words.join(' ');
  const ranks: T[][] = [[], [], [], [], []];
  for (const entry of entries) {
    const title = plain(entry.title);
    const all = `${title} ${plain(entry.kind)}`;
    if (!words.every((word) => all.includes(word))) continue;
    const tests = [
      title === phrase,
      title.startsWith(phrase),
      words.every((word) => ` ${title}`.includes(` ${word}`)),
      words.every((word) => title.includes(word)),
      true,
    ];
    ranks[tests.indexOf(true)].push(entry);
  }
  return ranks.flat();
}
