/** Finds where a program was loaded, from the addresses at which its functions were seen to start. */
import { pushTo } from '../../model/lists';

const PAGE_BYTES = 4096;
/** Enough to elect any base that matters, and few enough that a listing of the whole kernel takes a moment. */
const MOST_VOTERS = 2000;
const MOST_CANDIDATES = 256;
/** How often a listing of some other program may be taken for the right one. */
const MOST_CHANCE = 0.02;

const inPage = (address: number): number => ((address % PAGE_BYTES) + PAGE_BYTES) % PAGE_BYTES;

/** Loading keeps an address's place in its page, so each address votes for the bases that make it a function's. */
function vote(starts: number[], addresses: number[]): Map<number, number> {
  const byPlace = new Map<number, number[]>();
  for (const start of starts) pushTo(byPlace, inPage(start), start);
  const votes = new Map<number, number>();
  const step = Math.ceil(addresses.length / MOST_VOTERS);
  for (let i = 0; i < addresses.length; i += step) {
    for (const start of byPlace.get(inPage(addresses[i])) ?? []) {
      const base = addresses[i] - start;
      if (base > 0) votes.set(base, (votes.get(base) ?? 0) + 1);
    }
  }
  return votes;
}

/** The chance that a function of another program starts where one of these does. */
function chanceOfHit(starts: number[]): number {
  const aligned = (bytes: number) => 2 * starts.filter((start) => start % bytes === 0).length > starts.length;
  const alignment = [64, 32, 16, 8, 4, 2].find(aligned) ?? 1;
  const gaps = starts.slice(1).map((start, i) => Math.min(PAGE_BYTES, start - starts[i]));
  const extent = gaps.reduce((sum, gap) => sum + gap, alignment);
  return Math.min(0.9, (starts.length * alignment) / extent);
}

/** Chernoff's bound on the chance of `hits` or more in `tries`. */
function chanceOfAtLeast(hits: number, tries: number, chance: number): number {
  if (hits <= tries * chance) return 1;
  const misses = tries - hits;
  const forMisses = misses === 0 ? 0 : misses * Math.log(misses / tries / (1 - chance));
  return Math.exp(-hits * Math.log(hits / tries / chance) - forMisses);
}

/**
 * The names that a listing gives to `addresses`. It may fit at several bases, one for each process that ran the
 * program. A base is taken if more of the addresses within its reach are starts of functions than luck explains.
 */
export function nameAddresses(functions: Map<number, string>, addresses: number[]): Map<number, string> {
  const starts = [...functions.keys()].sort((a, b) => a - b);
  const [lowest, highest] = [starts[0], starts[starts.length - 1]];
  const votes = vote(starts, addresses);
  const elected = [...votes].filter(([, count]) => count > 1).sort((a, b) => b[1] - a[1] || a[0] - b[0]);
  const chance = chanceOfHit(starts);
  const named = new Map<number, string>();
  let open = addresses;
  for (const base of [0, ...elected.slice(0, MOST_CANDIDATES).map(([base]) => base)]) {
    const isWithin = (address: number) => address - base >= lowest && address - base <= highest;
    const within = open.filter(isWithin);
    const hits = within.filter((address) => functions.has(address - base));
    // One hit is what made a base a candidate, and so is no evidence for it.
    const isSure =
      base === 0
        ? hits.length === within.length || chanceOfAtLeast(hits.length, within.length, chance) < MOST_CHANCE
        : votes.size * chanceOfAtLeast(hits.length - 1, within.length - 1, chance) < MOST_CHANCE;
    if (!isSure) continue;
    for (const address of hits) named.set(address, functions.get(address - base) as string);
    open = open.filter((address) => !isWithin(address));
  }
  return named;
}
