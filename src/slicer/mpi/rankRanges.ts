const MOST_RANGES = 8;

/** Such as "rank 3" or "ranks 0-5, 8". */
export function describeRanks(ranks: number[]): string {
  const ranges: [first: number, last: number][] = [];
  for (const rank of ranks.toSorted((a, b) => a - b)) {
    const range = ranges.at(-1);
    if (range && range[1] === rank - 1) range[1] = rank;
    else ranges.push([rank, rank]);
  }
  const words = ranges.slice(0, MOST_RANGES).map(([first, last]) => (first === last ? first : `${first}-${last}`));
  const more = ranges.slice(MOST_RANGES).reduce((count, [first, last]) => count + last - first + 1, 0);
  const rest = more > 0 ? ` and ${more.toLocaleString('en')} more` : '';
  return `${ranks.length === 1 ? 'rank' : 'ranks'} ${words.join(', ')}${rest}`;
}
