import { pushTo } from '../../model/lists';
import { UNDEFINED } from './constants';
import type { Budget } from './limits';

export class Group {
  readonly size: number;
  /** Only an erroneous call makes such a group. */
  readonly hasRepeats: boolean;
  /** If the ranks are evenly spaced, the distance between them. Otherwise 0. */
  private readonly step: number;
  private positions?: Map<number, number>;

  /** `ranks` are world ranks. */
  constructor(
    readonly handle: number,
    readonly ranks: Int32Array,
  ) {
    const step = ranks.length > 1 ? ranks[1] - ranks[0] : 1;
    this.size = ranks.length;
    this.step = ranks.every((rank, position) => rank === ranks[0] + position * step) ? step : 0;
    this.hasRepeats = this.step === 0 && new Set(ranks).size < ranks.length;
  }

  /** `UNDEFINED` for a rank that is not a member. */
  positionOf(worldRank: number): number {
    if (this.step === 0) {
      this.positions ??= new Map(Array.from(this.ranks, (rank, position) => [rank, position]));
      return this.positions.get(worldRank) ?? UNDEFINED;
    }
    const position = ((worldRank - this.ranks[0]) / this.step) | 0;
    return position >= 0 && this.ranks[position] === worldRank ? position : UNDEFINED;
  }

  has(worldRank: number): boolean {
    return this.positionOf(worldRank) !== UNDEFINED;
  }
}

/** The groups of all ranks. Equal ones are one object, and are never freed. */
export class Groups {
  private readonly byHandle: (Group | undefined)[] = [undefined];
  private readonly byHash = new Map<number, Group[]>();
  private readonly byRecipe = new Map<string, Group>();

  constructor(private readonly budget: Budget) {
    this.of(new Int32Array(0));
  }

  find(handle: number): Group | undefined {
    return this.byHandle[handle];
  }

  of(ranks: Int32Array): Group {
    let hash = 0;
    for (let i = 0; i < ranks.length; i++) hash = Math.imul(hash + ranks[i] + 1, 0x9e3779b1) ^ (hash >>> 15);
    const known = this.byHash.get(hash)?.find((group) => areEqual(group.ranks, ranks));
    if (known) return known;
    this.budget.take(ranks.length + 50);
    const group = new Group(this.byHandle.length, ranks);
    this.byHandle.push(group);
    pushTo(this.byHash, hash, group);
    return group;
  }

  /** Only the first rank to ask for a `recipe` pays for making it. */
  derive(recipe: string, make: () => Int32Array): Group {
    let group = this.byRecipe.get(recipe);
    if (!group) {
      this.budget.take(recipe.length / 4 + 20);
      group = this.of(make());
      this.byRecipe.set(recipe, group);
    }
    return group;
  }
}

function areEqual(left: Int32Array, right: Int32Array): boolean {
  if (left.length !== right.length) return false;
  for (let i = 0; i < left.length; i++) if (left[i] !== right[i]) return false;
  return true;
}
