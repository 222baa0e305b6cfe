/** Decides which spans count as the same call, and which do not count at all. */
import { isMpiCall } from '../../model/mpi';
import { NONE, type Trace } from '../../model/trace';

/** How often these are called depends on timing or on nothing of interest. */
const INCIDENTAL = /^p?mpi_(comm_(rank|size)|test(all|any|some)?|im?probe|wtime|wtick|get_count)_*$/i;
/** Profilers number the spans of steps: `ProfilerStep#12`. */
const SERIAL_NUMBER = /#\d+$/;

interface Spellings {
  /** By name: the name that it counts as, or `NONE` if it is left out. */
  all: Int32Array;
  mpi: Int32Array;
}

const spellingsOfTrace = new WeakMap<Trace, Spellings>();

export function spellings(trace: Trace): Spellings {
  const known = spellingsOfTrace.get(trace);
  if (known) return known;
  const firstOfStem = new Map<string, number>();
  const all = Int32Array.from(trace.names, ({ text, flush, state, category }, name) => {
    if (flush || INCIDENTAL.test(text) || category === 'interrupt') return NONE;
    // A thread chooses when to sleep. When it gets and loses a CPU is up to the scheduler's tick.
    if (state !== undefined && state !== 'blocked' && state !== 'woken') return NONE;
    if (!SERIAL_NUMBER.test(text)) return name;
    const stem = text.replace(SERIAL_NUMBER, '');
    if (!firstOfStem.has(stem)) firstOfStem.set(stem, name);
    return firstOfStem.get(stem) as number;
  });
  const found = { all, mpi: all.map((as, name) => (isMpiCall(trace.names[name].text) ? as : NONE)) };
  spellingsOfTrace.set(trace, found);
  return found;
}

const CACHE_BITS = 12;

/** Numbers the distinct calls. A small cache in front of the map answers nearly every time. */
export class Alphabet {
  readonly names: number[] = [];
  readonly peers: number[] = [];
  private readonly sites: number[] = [];
  private readonly byKey = new Map<string, number>();
  private readonly cache = new Int32Array(1 << CACHE_BITS).fill(NONE);

  token(name: number, site: number, peers: number): number {
    const slot =
      (Math.imul(name, 0x9e3779b1) + Math.imul(site, 0x85ebca6b) + Math.imul(peers, 0xc2b2ae35)) >>> (32 - CACHE_BITS);
    const cached = this.cache[slot];
    if (cached !== NONE && this.names[cached] === name && this.sites[cached] === site && this.peers[cached] === peers) {
      return cached;
    }
    const key = `${name} ${site} ${peers}`;
    const token = this.byKey.get(key) ?? this.names.length;
    if (token === this.names.length) {
      this.byKey.set(key, token);
      this.names.push(name);
      this.sites.push(site);
      this.peers.push(peers);
    }
    this.cache[slot] = token;
    return token;
  }
}

/** The lane that a token's only send goes to. */
export const onlyPeer = (peers: number): number => peers - 1;
