/** What generated code calls to count its steps, to note what it drops, and to stop. */
import type { SourceLine } from '../../model/prediction';
import { isStackOverflow, Refused } from '../refusal';
import type { Memory } from './memory';
import { RANK_ENDS, type Rank } from './rank';

export interface Supervision {
  rankCount: number;
  maxSteps: number;
  /** By the numbers that generated code uses. */
  places: SourceLine[];
  /** Whether the sizes of a dropped allocation add up, or only the largest counts. */
  addsUp(allocation: number): boolean;
  onSteps(steps: number): void;
}

export class Supervisor {
  steps = 0;
  /** For each dropped allocation, its bytes by rank. */
  readonly dropped = new Map<number, Float64Array>();

  constructor(
    readonly memory: Memory,
    private readonly supervision: Supervision,
  ) {}

  spend(steps: number): void {
    const { maxSteps, onSteps } = this.supervision;
    this.steps += steps;
    if (this.steps > maxSteps) {
      const limit = maxSteps.toLocaleString('en');
      throw new Refused('limit', `The slice is still running after the limit of ${limit} steps.`);
    }
    onSteps(this.steps);
  }

  drop(allocation: number, { index }: Rank, bytes: number): number {
    let sizes = this.dropped.get(allocation);
    if (!sizes) {
      sizes = new Float64Array(this.supervision.rankCount);
      this.dropped.set(allocation, sizes);
    }
    // A negative size, read as unsigned, is no saving.
    const counted = bytes > 0 && bytes < 2 ** 62 ? bytes : 0;
    sizes[index] = this.supervision.addsUp(allocation) ? sizes[index] + counted : Math.max(sizes[index], counted);
    return this.memory.pretend(counted);
  }

  end(rank: Rank, fails: boolean): never {
    throw fails ? new Refused('abort', `Rank ${rank.index} aborts.`) : RANK_ENDS;
  }

  failCheck(rank: Rank): never {
    throw new Refused(
      'abort',
      `Rank ${rank.index} fails a check, and the program stops: try other ranks or arguments.`,
    );
  }

  failCall(): never {
    throw new Refused('fault', 'A call goes through a pointer that leads to no procedure.');
  }

  /** The innermost procedure that the user wrote gives a failure its place. */
  blame(error: unknown, place: number, rank: Rank): unknown {
    const { file, line } = this.supervision.places[place];
    const places = [{ file, line, message: `rank ${rank.index}` }];
    if (error instanceof Refused) {
      return error.refusal.places.length > 0 ? error : new Refused(error.refusal.kind, error.message, places);
    }
    if (isStackOverflow(error)) return new Refused('limit', 'Calls are nested too deeply.', places);
    if (!(error instanceof RangeError)) return error;
    return new Refused('fault', 'Memory is used through a null or stray pointer.', places);
  }
}
