/** Checks the digest of a link or a file: its shape, its sizes, and every number that refers to something. */
import * as v from 'valibot';
import type { Digest, DigestLoop } from '../../model/excerpt';
import type { Trace } from '../../model/trace';

/** A few bytes can claim any number of iterations, and each takes memory. */
export const MOST_ITERATIONS = 1 << 24;
const MOST_COLUMNS = 4096;
const MOST_LOOPS = 256;
const MOST_FINDINGS = 1000;
const MOST_CHARACTERS = 10_000;
const DEEPEST_NEST = 8;

const amount = v.pipe(v.number(), v.minValue(0), v.maxValue(2 ** 64));
const count = v.pipe(amount, v.safeInteger());
const positive = v.pipe(count, v.minValue(1));
const signed = v.pipe(v.number(), v.finite());
const text = v.pipe(v.string(), v.maxLength(MOST_CHARACTERS));
const range = v.tuple([amount, amount]);
const upTo = <Item extends v.GenericSchema>(most: number, item: Item) => v.pipe(v.array(item), v.maxLength(most));

function isConsistent({ iterations, every = 1, steps, exact = [0], part }: DigestLoop): boolean {
  const [first] = exact;
  return (
    steps.length === Math.ceil(iterations / every) &&
    Number.isInteger(first) &&
    first + exact.length - 2 <= iterations &&
    part[0] < iterations &&
    part[1] <= iterations
  );
}

const loopAt = (depth: number): v.GenericSchema<unknown, DigestLoop> =>
  v.pipe(
    v.object({
      iterations: positive,
      period: amount,
      start: amount,
      steps: v.array(count),
      unit: amount,
      every: v.optional(positive),
      exact: v.optional(v.array(amount)),
      method: text,
      confidence: v.pipe(amount, v.toMaxValue(1)),
      evidence: text,
      rhythms: v.optional(upTo(MOST_LOOPS, amount)),
      part: v.tuple([count, count, signed, amount, amount]),
      partAt: v.optional(range),
      shares: v.record(text, v.tuple([amount, amount])),
      inner: v.optional(upTo(MOST_LOOPS, depth < DEEPEST_NEST ? loopAt(depth + 1) : v.never())),
    }),
    v.check((loop) => isConsistent(loop)),
  );

const FINDING = v.object({
  id: text,
  title: text,
  share: v.optional(amount),
  evidence: text,
  advice: v.optional(text),
  label: text,
  window: range,
  range: v.optional(range),
  cut: v.optional(range),
  lanes: v.optional(v.array(count)),
  panel: v.optional(text),
  system: v.optional(text),
  latency: v.optional(text),
  loop: v.optional(count),
  settings: v.optional(v.record(text, v.array(v.string()))),
});

const DIGEST = v.object({
  v: v.literal(1),
  counts: v.tuple([count, count, count, count, count]),
  overview: v.pipe(
    v.record(text, v.pipe(v.string(), v.maxLength(MOST_COLUMNS), v.regex(/^[0-9a-z]*$/))),
    v.maxEntries(64),
  ),
  peak: amount,
  loops: upTo(MOST_LOOPS, loopAt(1)),
  within: v.optional(range),
  reason: v.optional(text),
  findings: upTo(MOST_FINDINGS, FINDING),
  more: v.optional(count),
  path: v.optional(count),
  eachRank: v.optional(v.boolean()),
  streamed: v.optional(v.boolean()),
});

const iterationsIn = (loops: DigestLoop[] = []): number =>
  loops.reduce((sum, { iterations, inner }) => sum + iterations + iterationsIn(inner), 0);

/** The digest without the fields that this version does not know, or a clause that says what is wrong with it. */
export function checkDigest(json: unknown, laneCount: number): Digest | string {
  if (v.is(v.object({ v: v.pipe(v.number(), v.minValue(2)) }), json)) return 'it was made by a newer Strobe';
  const result = v.safeParse(DIGEST, json, { abortEarly: true });
  if (!result.success) return `${v.getDotPath(result.issues[0])?.slice(0, 60) ?? 'it'} is not valid`;
  const digest: Digest = result.output;
  if (iterationsIn(digest.loops) > MOST_ITERATIONS) return 'it claims too many iterations';
  const isLane = (lane = -1) => lane < laneCount;
  const refersWell = digest.findings.every(
    ({ lanes = [], loop = -1 }) => lanes.every((lane) => isLane(lane)) && loop < digest.loops.length,
  );
  return refersWell && isLane(digest.path) ? digest : 'it names a lane or a loop that the trace lacks';
}

const NO_DIGEST: Digest = { v: 1, counts: [0, 0, 0, 0, 0], overview: {}, peak: 0, loops: [], findings: [] };

/** An excerpt whose digest cannot be used still has its records, so it opens without one and says so. */
export function withCheckedDigest(trace: Trace): Trace {
  const { excerpt } = trace;
  if (!excerpt) return trace;
  if (!(excerpt.startNs >= 0 && excerpt.startNs <= excerpt.endNs && excerpt.endNs <= trace.durationNs)) {
    throw new Error('This excerpt is damaged: the part that it claims to hold is not within its run.');
  }
  const digest = checkDigest(excerpt.digest, trace.lanes.length);
  if (typeof digest !== 'string') return { ...trace, excerpt: { ...excerpt, digest } };
  const message = `The overview, loops and findings of the whole run cannot be read: ${digest}.`;
  return {
    ...trace,
    excerpt: { ...excerpt, digest: { ...NO_DIGEST, reason: message } },
    diagnostics: [{ code: 'bad-digest', count: 1, message, first: {} }, ...trace.diagnostics],
  };
}
