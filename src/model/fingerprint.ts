/** Says whether two people have the same trace. Links keep its text, so neither that nor what is hashed may change. */

export interface Fingerprint {
  rankCount: number;
  /** Of the whole set of a trace's facts. */
  exact: string;
  /** A few hashes, each of which two traces share with the probability that a fact of one is in the other. */
  sketch: string;
}

export const EXACT_DIGITS = 7;
export const SKETCH_HASHES = 12;
export const DIGITS_PER_HASH = 2;

const FORM = new RegExp(`^(\\d{1,9})\\.([0-9a-z]{${EXACT_DIGITS}})([0-9a-z]{${SKETCH_HASHES * DIGITS_PER_HASH}})$`);

export const writeFingerprint = ({ rankCount, exact, sketch }: Fingerprint): string => `${rankCount}.${exact}${sketch}`;

export function readFingerprint(text: string): Fingerprint {
  const [, ranks, exact, sketch] = FORM.exec(text) ?? [];
  if (ranks === undefined) throw new Error('not a fingerprint');
  return { rankCount: Number(ranks), exact, sketch };
}

/** `similar` traces share most of their facts: one lost its end, say, or was read by a reader that finds more in it. */
export function likeness(a: Fingerprint, b: Fingerprint): 'same' | 'similar' | 'different' {
  if (a.rankCount !== b.rankCount) return 'different';
  if (a.exact === b.exact) return 'same';
  const hash = ({ sketch }: Fingerprint, i: number) => sketch.slice(i * DIGITS_PER_HASH, (i + 1) * DIGITS_PER_HASH);
  let shared = 0;
  for (let i = 0; i < SKETCH_HASHES; i++) if (hash(a, i) === hash(b, i)) shared++;
  return shared >= SKETCH_HASHES - 1 ? 'similar' : 'different';
}
