/** A machine as it is written down, where equal neighbours are counted and not listed. */
import { formatCount } from '../../../model/quantities';

/** From the top of a machine down. A `pu` is a hardware thread. */
export const LEVELS = [
  'switch',
  'node',
  'group',
  'package',
  'die',
  'numa',
  'l5',
  'l4',
  'l3',
  'l2',
  'l1',
  'core',
  'pu',
] as const;

export type Level = (typeof LEVELS)[number];

/** `count` neighbours of one level, each of which holds the same. */
export interface Shape {
  level: Level;
  count: number;
  holds: Shape[];
}

export const TOPOLOGY_LIMITS = { cores: 262_144, levels: 24, characters: 100_000, xmlBytes: 16_000_000 };

export function checkTopologyLimit(limit: 'cores' | 'levels' | 'characters', count: number): void {
  const most = TOPOLOGY_LIMITS[limit];
  if (count > most) throw new Error(`The topology has more than ${formatCount(most)} ${limit}, Strobe's limit.`);
}

const SPELLINGS: [RegExp, Level][] = [
  [/^(switch(es)?|racks?)$/, 'switch'],
  [/^(nodes?|hosts?|machines?)$/, 'node'],
  [/^(groups?\d*|gr|tiles?|modules?|clusters?|system)$/, 'group'],
  [/^(pa(ck(ages?)?)?|so(ck(ets?)?)?)$/, 'package'],
  [/^dies?$/, 'die'],
  [/^(nu|numa(nodes?)?)$/, 'numa'],
  [/^co(res?)?$/, 'core'],
  [/^(pus?|threads?)$/, 'pu'],
];

/** The level that a word of hwloc's, or of ours, stands for. */
export function levelOf(word: string): Level | undefined {
  const lower = word.toLowerCase();
  const cache = /^(l[1-5])[diu]?(cache)?$/.exec(lower)?.[1];
  return LEVELS.find((level) => level === cache) ?? SPELLINGS.find(([spelling]) => spelling.test(lower))?.[1];
}

export const countOf = (shapes: Shape[], is: (shape: Shape) => boolean): number =>
  shapes.reduce((sum, shape) => sum + shape.count * (Number(is(shape)) + countOf(shape.holds, is)), 0);

export const coreCount = (shapes: Shape[]): number => countOf(shapes, ({ holds }) => holds.length === 0);

/** Each level holds the next, and the last holds `holds`. */
export const nested = (levels: [Level, number][], holds: Shape[] = []): Shape[] =>
  levels.reduceRight((inner, [level, count]) => [{ level, count, holds: inner }], holds);

export function writeShapes(shapes: Shape[]): string {
  const write = ({ level, count, holds }: Shape): string => {
    const inner = holds.length > 1 ? `(${writeShapes(holds)})` : writeShapes(holds);
    return `${level}:${count} ${inner}`.trimEnd();
  };
  return shapes.map(write).join(' + ');
}

/** Counts equal neighbours as one shape. */
function merged(shapes: Shape[]): Shape[] {
  const runs: Shape[] = [];
  let lastKey = '';
  for (const { level, count, holds } of shapes) {
    const inner = merged(holds);
    const key = `${level} ${writeShapes(inner)}`;
    if (key === lastKey) runs[runs.length - 1].count += count;
    else runs.push({ level, count, holds: inner });
    lastKey = key;
  }
  return runs;
}

/** A rank takes a core. Where hwloc names no cores, each hardware thread is one. */
const endingInCores = (shapes: Shape[]): Shape[] =>
  shapes.map(({ level, count, holds }) =>
    level === 'core' || level === 'pu'
      ? { level: 'core', count, holds: [] }
      : { level, count, holds: endingInCores(holds) },
  );

/** Whether a level divides anything: somewhere it has neighbours, and somewhere it holds several cores. */
function divides(shapes: Shape[], level: Level): boolean {
  let [hasNeighbours, holdsSeveral] = [false, false];
  const visit = (neighbours: Shape[]): void => {
    for (const shape of neighbours) {
      if (shape.level === level) {
        hasNeighbours ||= neighbours.length > 1 || shape.count > 1;
        holdsSeveral ||= coreCount(shape.holds) > 1;
      }
      visit(shape.holds);
    }
  };
  visit(shapes);
  return hasNeighbours && holdsSeveral;
}

/** `level` divides nothing, so one that is repeated holds a single core. */
const without = (shapes: Shape[], level: Level): Shape[] =>
  shapes.flatMap((shape) => {
    const holds = without(shape.holds, level);
    if (shape.level !== level) return [{ ...shape, holds }];
    return holds.map((inner) => ({ ...inner, count: inner.count * shape.count }));
  });

/**
 * Stops at cores, and drops the levels that divide nothing, which would only add hops. A level stays or goes as a
 * whole: the one core left in a package is no nearer to the other packages for being alone.
 */
export function simplified(shapes: Shape[]): Shape[] {
  let kept = endingInCores(shapes);
  for (const level of LEVELS) {
    if (level !== 'node' && level !== 'core' && !divides(kept, level)) kept = without(kept, level);
  }
  return merged(kept);
}
