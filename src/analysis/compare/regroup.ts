/**
 * The loop finder may take two steps of a program for one iteration in one run, and for two in another. That must not
 * pass for a run that is twice as slow.
 */
import { median } from '../iterations/robust';
import { scaled } from './amounts';
import type { Measured } from './results';

const TOLERANCE = 0.1;
/** The share of the names whose calls must all have grown by the same factor. */
const LEAST_AGREEING = 0.8;
/** A name that a run calls less often on a lane is not part of its iteration. */
const FEWEST_CALLS = 0.5;

const isNear = (value: number, wanted: number): boolean => Math.abs(value / wanted - 1) <= TOLERANCE;
const foundIterations = ({ iterations, flushed }: Measured): number => iterations + flushed;

/** How many of `fine`'s iterations make one of `coarse`'s. */
export function groupSize(fine: Measured, coarse: Measured): number {
  if ([fine, coarse].some(({ stretch }) => !stretch.loop || stretch.loop.only !== undefined)) return 1;
  const calls = new Map(fine.names.map(({ text, calls }) => [text, calls.mean]));
  const ratios = coarse.names
    .filter((name) => name.calls.mean >= FEWEST_CALLS)
    .map((name) => name.calls.mean / (calls.get(name.text) ?? 0));
  const size = Math.round(median(ratios));
  if (!(size >= 2 && size <= fine.iterations)) return 1;
  const agreeing = ratios.filter((ratio) => isNear(ratio, size)).length;
  // With more ranks each may well make more calls, and a single name may well be called more often.
  const isSure = fine.ranks === coarse.ranks && ratios.length > 1;
  const countsAgree =
    Math.abs(foundIterations(fine) / size - foundIterations(coarse)) <= 1 + TOLERANCE * foundIterations(coarse);
  return agreeing >= LEAST_AGREEING * ratios.length && (isSure || countsAgree) ? size : 1;
}

export function regrouped(run: Measured, size: number): Measured {
  const { stretch, useful, matrix } = run;
  if (size === 1 || !stretch.loop) return run;
  const boundariesNs = stretch.loop.boundariesNs.filter((_, i) => i % size === 0);
  const times = (column: Float64Array) => column.map((amount) => amount * size);
  return {
    ...run,
    stretch: { ...stretch, loop: { ...stretch.loop, boundariesNs, first: Math.floor(stretch.loop.first / size) } },
    iterations: run.iterations / size,
    group: run.group * size,
    periodNs: median(boundariesNs.subarray(1).map((endNs, i) => endNs - boundariesNs[i])),
    durationNs: scaled(run.durationNs, size),
    names: run.names.map((name) => ({ ...name, ns: scaled(name.ns, size), calls: scaled(name.calls, size) })),
    lanes: run.lanes.map((lane) => ({
      ...lane,
      workNs: scaled(lane.workNs, size),
      mostIn: lane.mostIn.map(([text, ns]) => [text, ns * size]),
    })),
    messages: scaled(run.messages, size),
    bytes: scaled(run.bytes, size),
    matrix: { ...matrix, messages: times(matrix.messages), bytes: times(matrix.bytes) },
    useful: useful && {
      ns: useful.ns * size,
      instructions: useful.instructions && useful.instructions * size,
      cycles: useful.cycles && useful.cycles * size,
    },
  };
}

/** Each with iterations as long, in steps of the program, as the longest that any has. */
export const matched = (runs: Measured[]): Measured[] =>
  runs.map((run) => regrouped(run, Math.max(...runs.map((other) => groupSize(run, other)))));
