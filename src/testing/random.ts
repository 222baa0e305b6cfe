/** Repeatable numbers from 0 up to 1 (mulberry32). Every list of whole numbers seeds a stream of its own. */
export function seededRandom(...seeds: number[]): () => number {
  let state = 0;
  const next = (): number => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  for (const seed of seeds) state = (next() * 2 ** 32) ^ seed;
  return next;
}

/** A whole number within `spread` (a share) of `mean`. */
export const jittered = (random: () => number, mean: number, spread = 0.1): number =>
  Math.round(mean * (1 + spread * (2 * random() - 1)));
