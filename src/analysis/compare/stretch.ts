/** From the parts that the user names, or leaves open, to stretches of time. */
import type { Part } from '../../model/part';
import { counted, formatCount } from '../../model/quantities';
import { scopeRanges, type TimeRange } from '../../model/scope';
import { firstAbove, firstAtLeast } from '../../model/search';
import { formatDuration } from '../../model/time';
import type { Trace } from '../../model/trace';
import type { Structure } from '../loops/structure';
import type { Stretch } from './results';

type Extent = Pick<Trace, 'durationNs' | 'excerpt'>;

/** A loop that has less of its run says little about it. */
const LEAST_SHARE_OF_RUN = 0.05;

const lengthOf = ({ startNs, endNs }: TimeRange): number => endNs - startNs;
const held = (trace: Extent): TimeRange => scopeRanges(trace, {})[0];

function longestLoop({ loops }: Structure): number {
  return loops.reduce((best, loop, i) => (best < 0 || lengthOf(loop) > lengthOf(loops[best]) ? i : best), -1);
}

/** The iterations of a loop that the trace holds whole. */
function heldLoop(trace: Extent, { loops }: Structure, index: number): NonNullable<Stretch['loop']> {
  const { boundariesNs, rhythms } = loops[index];
  if (!trace.excerpt) return { index, boundariesNs, first: 0, rhythms };
  // An excerpt's boundaries are rounded.
  const slackNs = 0.02 * loops[index].periodNs;
  const first = firstAtLeast(boundariesNs, held(trace).startNs - slackNs);
  const end = firstAbove(boundariesNs, held(trace).endNs + slackNs);
  return { index, boundariesNs: boundariesNs.slice(first, end), first, rhythms };
}

/** Throws a sentence if the run has no such part. */
export function stretchOf(trace: Extent, structure: Structure, part: Part): Stretch {
  const { loops, phases } = structure;
  if (part.kind === 'trace') return { label: trace.excerpt ? 'the excerpt' : 'the whole run', ...held(trace) };
  if (part.kind === 'phase' || part.kind === 'range') {
    if (part.kind === 'phase' && !phases[part.phase])
      throw new Error(
        `There is no phase ${part.phase + 1}: the run has ${counted(phases.length, 'phase')} outside its loops.`,
      );
    const wanted = part.kind === 'phase' ? phases[part.phase] : part;
    const times = `${formatDuration(wanted.startNs)} to ${formatDuration(wanted.endNs)}`;
    const [range] = scopeRanges(trace, { ranges: [wanted] });
    if (!range) throw new Error(`The trace holds nothing from ${times}.`);
    const kind = part.kind === 'phase' && phases[part.phase].kind;
    return { label: kind && kind !== 'between' ? `the ${kind}` : times, ...range };
  }
  const index = part.loop ?? Math.max(0, longestLoop(structure));
  if (!loops[index]) throw new Error(`There is no loop ${index + 1}: the run has ${counted(loops.length, 'loop')}.`);
  const loop = heldLoop(trace, structure, index);
  const count = loop.boundariesNs.length - 1;
  if (part.kind === 'loop') {
    if (count < 1) throw new Error(`The excerpt holds no whole iteration of loop ${index + 1}.`);
    return { label: `loop ${index + 1}`, startNs: loop.boundariesNs[0], endNs: loop.boundariesNs[count], loop };
  }
  const only = part.iteration - loop.first;
  const label = `iteration ${formatCount(part.iteration + 1)}${loops.length > 1 ? ` of loop ${index + 1}` : ''}`;
  if (part.iteration >= loops[index].iterations)
    throw new Error(`There is no ${label}: the loop has ${formatCount(loops[index].iterations)}.`);
  if (only < 0 || only >= count) throw new Error(`The excerpt does not hold ${label}.`);
  return { label, startNs: loop.boundariesNs[only], endNs: loop.boundariesNs[only + 1], loop: { ...loop, only } };
}

export interface Outline {
  info: Extent;
  structure: Structure;
}

/** The loop that stands for a run, or else all of it. */
function mainPart({ info, structure }: Outline): Part {
  const { loops } = structure;
  const loop = longestLoop(structure);
  const stands =
    loop >= 0 &&
    lengthOf(loops[loop]) >= LEAST_SHARE_OF_RUN * info.durationNs &&
    heldLoop(info, structure, loop).boundariesNs.length > 1;
  return stands ? { kind: 'loop', loop } : { kind: 'trace' };
}

function slowestIteration(run: Outline, index: number): Part {
  const { boundariesNs, first } = heldLoop(run.info, run.structure, index);
  let slowest = 0;
  for (let i = 1; i + 1 < boundariesNs.length; i++)
    if (boundariesNs[i + 1] - boundariesNs[i] > boundariesNs[slowest + 1] - boundariesNs[slowest]) slowest = i;
  return { kind: 'iteration', loop: index, iteration: first + slowest };
}

function partsOfOne(run: Outline, [first, second]: Given): Part[] {
  const loop = second?.kind === 'iteration' ? second.loop : undefined;
  const part = first ?? (loop === undefined ? mainPart(run) : { kind: 'loop', loop });
  const main = ('loop' in part ? part.loop : undefined) ?? longestLoop(run.structure);
  return [part, second ?? (run.structure.loops[main] ? slowestIteration(run, main) : { kind: 'trace' })];
}

/** The part of `to` that is like a part of `from`. With as many loops, a loop is like the one in its place. */
function alike(part: Part, from: Outline, to: Outline): Part {
  return part.kind !== 'loop' || from.structure.loops.length === to.structure.loops.length ? part : mainPart(to);
}

/** The part of the first run, and that of the others. */
type Given = [Part?, Part?];

/**
 * A part for each of two or more runs, where they were left open. Runs are compared by their main loops, or whole if
 * any has none. If one run is given twice, its loop is compared with its slowest iteration.
 */
export function chooseParts([base, ...others]: Outline[], given: Given = []): Part[] {
  if (base.info === others[0].info) return partsOfOne(base, given);
  const [first, second] = given;
  const part = first ?? (second ? alike(second, others[0], base) : mainPart(base));
  const parts = [part, ...others.map((run) => second ?? alike(part, base, run))];
  const isWhole = !first && !second && parts.some(({ kind }) => kind === 'trace');
  return isWhole ? parts.map(() => ({ kind: 'trace' })) : parts;
}
