/** The part of a run that is compared, and its text in a link or on the command line. */
import type { TimeRange } from './scope';
import { parseTime } from './time';

/** Loops, iterations and phases count from 0, and in text from 1. An iteration with no loop is of the longest. */
export type Part =
  | { kind: 'trace' }
  | { kind: 'loop'; loop: number }
  | { kind: 'iteration'; loop?: number; iteration: number }
  | { kind: 'phase'; phase: number }
  | ({ kind: 'range' } & TimeRange);

export const PART_FORMS = 'trace, loop:2, iteration:7, iteration:2.7 (of loop 2), phase:1 or 1.5s..2s';

export function writePart(part: Part): string {
  if (part.kind === 'range') return `${part.startNs}ns..${part.endNs}ns`;
  if (part.kind === 'loop') return `loop:${part.loop + 1}`;
  if (part.kind === 'phase') return `phase:${part.phase + 1}`;
  if (part.kind === 'trace') return 'trace';
  return `iteration:${part.loop === undefined ? '' : `${part.loop + 1}.`}${part.iteration + 1}`;
}

export function readPart(given: string): Part {
  const text = given.trim().toLowerCase();
  if (text === 'trace') return { kind: 'trace' };
  const [, kind, first, second] = /^(loop|phase|iteration):([1-9]\d{0,8})(?:\.([1-9]\d{0,8}))?$/.exec(text) ?? [];
  const index = Number(first) - 1;
  if (kind === 'iteration')
    return second ? { kind, loop: index, iteration: Number(second) - 1 } : { kind, iteration: index };
  if (kind === 'loop' && !second) return { kind, loop: index };
  if (kind === 'phase' && !second) return { kind, phase: index };
  const [startNs, endNs, ...more] = text.split('..').map(parseTime);
  if (startNs !== undefined && endNs !== undefined && startNs < endNs && more.length === 0)
    return { kind: 'range', startNs, endNs };
  throw new Error(`A part is ${PART_FORMS}.`);
}

export const SCALING_KINDS = ['strong', 'weak'] as const;

/** Whether more ranks share the same problem, or each brings its own. */
export type ScalingKind = (typeof SCALING_KINDS)[number];
