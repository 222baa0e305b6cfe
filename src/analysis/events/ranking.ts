import type { NameCount } from './results';

/** Sums the counts of equal names, and leaves out names that never occur. */
export function rankNames(counts: Iterable<number>, nameOf: (index: number) => string): NameCount[] {
  const byName = new Map<string, number>();
  let index = 0;
  for (const count of counts) {
    if (count > 0) {
      const name = nameOf(index);
      byName.set(name, (byName.get(name) ?? 0) + count);
    }
    index++;
  }
  return Array.from(byName, ([name, count]) => ({ name, count })).sort(
    (a, b) => b.count - a.count || (a.name < b.name ? -1 : 1),
  );
}
