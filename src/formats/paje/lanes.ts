/** Containers become lanes, in the same tree. */
import { checkLimit, LIMITS } from '../../model/limits';
import type { PlannedLane } from '../../model/sink';
import { type LaneKind, type Name, NONE } from '../../model/trace';
import { ROOT, type Survey, type TypeKind } from './survey';

export interface LanePlan {
  lanes: PlannedLane[];
  /** By container. The root has a lane only if it can have records. */
  laneOfContainer: Int32Array;
  /** By lane: the lanes inside it that are never destroyed themselves, and so end with it. */
  endWith: Map<number, number[]>;
}

const OUTSIDE_MPI: Name = { text: 'Outside MPI', category: 'compute' };
export const MOST_DEPTH = 60;

/** By container: the world rank that its name gives it, the first time that it occurs. */
function findRanks({ containers }: Survey): number[] {
  const taken = new Set<number>();
  const isInRank: boolean[] = [];
  return containers.map(({ name, parent }, container) => {
    const rank = Number(/^rank[-_ ]?(\d+)$/i.exec(name)?.[1] ?? NONE);
    const isRank = rank !== NONE && !taken.has(rank) && !isInRank[parent];
    isInRank[container] = isRank || isInRank[parent];
    if (!isRank) return NONE;
    checkLimit('lanes', rank + 1);
    taken.add(rank);
    return rank;
  });
}

export function planLanes(survey: Survey): LanePlan {
  const { containers, types } = survey;
  const ranks = findRanks(survey);
  const children = containers.map((): number[] => []);
  const holdsRanks = containers.map(() => false);
  for (let container = containers.length - 1; container > ROOT; container--) {
    const { parent } = containers[container];
    children[parent].push(container);
    holdsRanks[parent] ||= holdsRanks[container] || ranks[container] !== NONE;
  }
  const owners = (kind: TypeKind) => new Set(types.filter((type) => type.kind === kind).map(({ owner }) => owner));
  const [withStates, withVariables, withEvents] = [owners('state'), owners('variable'), owners('event')];

  const kindOf = (container: number, isInProcess: boolean): LaneKind => {
    const { type } = containers[container];
    if (ranks[container] !== NONE) return 'rank';
    if (holdsRanks[container] && container !== ROOT)
      return /^(host|node|machine)$/i.test(types[type]?.name) ? 'node' : 'group';
    const isLeaf = children[container].length === 0 || container === ROOT;
    if (!withStates.has(type) && isLeaf && withVariables.has(type)) return 'metric';
    if (isInProcess) return 'thread';
    return isLeaf || withStates.has(type) ? 'process' : 'group';
  };

  /** StarPU names a thread by its number alone. */
  const nameOf = (container: number): string => {
    const { name, type } = containers[container];
    return /^\d*$/.test(name) ? `${types[type]?.name ?? 'Container'} ${name}`.trim() : name;
  };
  const placeOf = (container: number): number =>
    kindOf(container, false) === 'metric' ? LIMITS.lanes.most : ranks[container];

  const plan: LanePlan = {
    lanes: [],
    laneOfContainer: new Int32Array(containers.length).fill(NONE),
    endWith: new Map(),
  };
  const add = (container: number, parent: number): number => {
    const above: PlannedLane | undefined = plan.lanes[parent];
    const kind = kindOf(container, above !== undefined && above.kind !== 'node' && above.kind !== 'group');
    const rank = kind === 'rank' ? ranks[container] : (above?.rank ?? NONE);
    const identity =
      kind === 'rank'
        ? { key: `r${rank}`, name: `Rank ${rank}`, rest: OUTSIDE_MPI }
        : { key: `c${container}`, name: nameOf(container) };
    plan.laneOfContainer[container] = plan.lanes.length;
    return plan.lanes.push({ ...identity, kind, parent, rank, clock: 0, job: 0 }) - 1;
  };
  const addChildren = (container: number, lane: number, depth: number, endsWith?: number[]) => {
    if (depth > MOST_DEPTH) throw new Error(`Containers are nested more than ${MOST_DEPTH} deep, Strobe's limit.`);
    // Ranks are created as they start, which need not be in order. A platform's links would come between its hosts.
    for (const child of children[container].sort((a, b) => placeOf(a) - placeOf(b) || a - b)) {
      const own = add(child, lane);
      if (containers[child].isDestroyed) plan.endWith.set(own, []);
      else endsWith?.push(own);
      addChildren(child, own, depth + 1, plan.endWith.get(own) ?? endsWith);
    }
  };
  if ([withStates, withVariables, withEvents].some((own) => own.has(ROOT))) add(ROOT, NONE);
  addChildren(ROOT, NONE, 0);
  return plan;
}
