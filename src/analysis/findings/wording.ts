/** The phrases that findings share. */
import { laneActivity } from '../../model/activity';
import { fullLaneName } from '../../model/lanes';
import { formatCount } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import type { Trace } from '../../model/trace';
import { isCause } from '../iterations/differences';
import type { Difference } from '../iterations/iterationResults';
import type { Inquiry } from './finder';
import type { LoopStudy } from './loopStudy';

/** More are counted, not named. */
export const MOST_NAMED = 3;
/** A function's signature can fill a panel. */
const LONGEST_NAME = 60;
/** A second cause is worth its words if it adds this much of what the first does. */
const PART_OF_FIRST = 0.3;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
export const uncapitalised = (text: string): string => text.charAt(0).toLowerCase() + text.slice(1);

/** `a`, `a and b`, `a, b and c`. */
export const listed = (items: string[]): string =>
  items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : items.join('');

/** `1.08×`, `2.4×`, `12×`. */
export const times = (ratio: number): string => `${ratio.toFixed(ratio < 1.95 ? 2 : ratio < 9.95 ? 1 : 0)}×`;

/** `2nd`, `11th`, `50th`. */
export function ordinal(count: number): string {
  const suffixes: Record<string, string> = { one: 'st', two: 'nd', few: 'rd' };
  return `${formatCount(count)}${suffixes[new Intl.PluralRules('en', { type: 'ordinal' }).select(count)] ?? 'th'}`;
}

/** Text numbers iterations from 1. */
export const iterationNumber = (iteration: number): string => formatCount(iteration + 1);

/** Ends a title, where there are several loops to tell apart. */
export const inLoop = ({ loops }: Inquiry, { index }: LoopStudy): string =>
  loops.length > 1 || index > 0 ? ` in loop ${index + 1}` : '';

export const laneNoun = ({ lanes }: Trace, some: number[]): string =>
  some.every((lane) => lanes[lane].kind === 'rank')
    ? 'ranks'
    : some.every((lane) => lanes[lane].kind === 'process')
      ? 'processes'
      : 'threads';

/** `rank 5`, `ranks 2 and 5`, `12 ranks`. `count` is how many there are, if `some` is cut short. */
export function laneNames(trace: Trace, some: number[], count = some.length): string {
  if (count > MOST_NAMED) return `${formatCount(count)} ${laneNoun(trace, some)}`;
  const names = some.toSorted((a, b) => a - b).map((lane) => fullLaneName(trace.lanes, lane));
  const ranks = names.map((name) => /^Rank (\d+)$/.exec(name)?.[1] ?? '');
  return ranks.includes('') ? listed(names) : `${count > 1 ? 'ranks' : 'rank'} ${listed(ranks)}`;
}

export const shortened = (text: string): string =>
  text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME - 1)}…` : text;

export const nameText = ({ names }: Trace, name: number): string => shortened(names[name].text);

/** Whether a lane calls something of this name, as opposed to being in a state such as "Running". */
export function isCall(trace: Trace, lane: number, name: number): boolean {
  const { spans, stack } = laneActivity(trace, lane);
  return stack.some(({ first, end }) => spans.name.subarray(first, end).includes(name));
}

/** `relax adds 2 ms on rank 5`: the causes or, if there is none, the waiting. Empty if nothing explains it. */
export function explanation({ trace, lanes }: Inquiry, differences: Difference[], verb: string): string {
  const [first, second] = differences;
  if (!first) return '';
  const both = second && isCause(trace, second) && second.extraNs / first.extraNs >= PART_OF_FIRST;
  const clauses = (both ? [first, second] : [first]).map(({ name, extraNs, lanes: some, laneCount }) => {
    const isUnnamed = trace.names[name].category === 'compute' && !isCall(trace, some[0], name);
    const where = laneCount === lanes.length ? '' : ` on ${laneNames(trace, some, laneCount)}`;
    return `${isUnnamed ? 'computation' : nameText(trace, name)} ${verb} ${formatDuration(Math.abs(extraNs))}${where}`;
  });
  return clauses.join(', and ');
}

/** Joins clauses into a sentence, leaving out empty ones. */
export const sentence = (...clauses: string[]): string => `${clauses.filter(Boolean).join('; ')}.`;
