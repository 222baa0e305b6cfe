/** The typical turn of a chain, and how far the calls around the chain continue it. */
import type { Chain } from './chains';
import { sameCalls } from './markers';
import type { Sequence, Stretch } from './sequence';
import { sampleIndex } from './statistics';

/** Segments looked at to find the typical one, and the calls that may be read for it. */
const MOST_SAMPLED = 64;
const MOST_SAMPLED_CALLS = 1 << 18;

export interface Body {
  /** The typical segment is `length` calls from `at`. */
  at: number;
  length: number;
  /** The share of segments that make exactly its calls. */
  share: number;
}

/** The commonest segment; of equally common ones, the one of middling duration. */
export function typicalBody({ tokens, startNs }: Sequence, { marks, periodNs }: Chain): Body {
  const segments = marks.length - 1;
  const affordable = Math.ceil((MOST_SAMPLED_CALLS * segments) / (marks[segments] - marks[0]));
  const size = Math.min(segments, MOST_SAMPLED, Math.max(3, affordable));
  const offNs = (i: number) => Math.abs(startNs[marks[i + 1]] - startNs[marks[i]] - periodNs);
  const sample = Array.from({ length: size }, (_, i) => sampleIndex(0, segments, i, size));
  const kinds: Body[] = [];
  for (const i of sample.sort((a, b) => offNs(a) - offNs(b))) {
    const [at, length] = [marks[i], marks[i + 1] - marks[i]];
    const kind = kinds.find((each) => each.length === length && sameCalls(tokens, each.at, at, length));
    if (kind) kind.share += 1 / size;
    else kinds.push({ at, length, share: 1 / size });
  }
  return kinds.reduce((best, kind) => (kind.share > best.share ? kind : best));
}

/**
 * How many calls continue the body, going round it, from a mark on (`step` 1) or before it (`step` -1). Only names
 * count, as a trace that was cut has lost the peers of its first and last messages.
 */
export function matchedCalls(
  { tokens, names }: Sequence,
  body: Body,
  mark: number,
  step: 1 | -1,
  most: number,
): number {
  const offset = step === 1 ? 0 : -1;
  let count = 0;
  for (; count < most; count++) {
    const turn = count % body.length;
    const expected = tokens[body.at + (step === 1 ? turn : body.length - 1 - turn)];
    if (names[tokens[mark + offset + step * count]] !== names[expected]) break;
  }
  return count;
}

/** Which call may follow which in a loop. It lets an end be found where no two iterations are quite the same. */
export class Successions {
  private readonly pairs = new Set<number>();

  constructor(private readonly sequence: Sequence) {}

  add(from: number, to: number): void {
    for (let i = from; i < to; i++) this.pairs.add(this.key(i));
  }

  /** Whether call `i + 1` follows call `i` as it does somewhere in the loop. */
  has(i: number): boolean {
    return this.pairs.has(this.key(i));
  }

  /** Widens `stretch` over familiar calls, up to `limit`. */
  widen(stretch: Stretch, limit: Stretch): Stretch {
    let { from, to } = stretch;
    while (from > limit.from && this.has(from - 1)) from--;
    while (to < limit.to && this.has(to - 1)) to++;
    return { from, to };
  }

  private key(i: number): number {
    const { tokens, names } = this.sequence;
    return tokens[i] * names.length + tokens[i + 1];
  }
}

/** The successions in the body and in the chain's other kinds of segment, but for its first and last. */
export function successionsOf(sequence: Sequence, { marks }: Chain, body: Body): Successions {
  const successions = new Successions(sequence);
  successions.add(body.at, body.at + Math.min(body.length, MOST_SAMPLED_CALLS));
  for (let i = 1, left = MOST_SAMPLED_CALLS / 4; i < marks.length - 2 && left > 0; i++) {
    const length = marks[i + 1] - marks[i];
    if (length === body.length) continue;
    successions.add(marks[i], marks[i + 1]);
    left -= length;
  }
  return successions;
}
