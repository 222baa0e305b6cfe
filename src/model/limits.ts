/** Input past one of these is refused by name. `docs/limits.md` lists them. */
export const LIMITS = {
  lanes: { most: 262_144, what: 'lanes (nodes, ranks and threads)' },
  /** The level-of-detail index packs a name's number into 22 bits. */
  names: { most: 4_000_000, what: 'distinct names' },
  nameLength: { most: 1_000_000, what: 'characters in one name' },
  tracks: { most: 10_000, what: 'tracks (event types with states or values of their own)' },
  readings: { most: 65_536, what: 'kinds of event and sets of counters' },
  nesting: { most: 10_000, what: 'spans open at once on one lane' },
} as const;

export function checkLimit(limit: keyof typeof LIMITS, count: number): void {
  const { most, what } = LIMITS[limit];
  if (count > most) throw new Error(`The trace has more than ${most.toLocaleString('en')} ${what}, Strobe's limit.`);
}
