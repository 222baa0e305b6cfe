import type { SourceFile, SourceLine } from '../../model/prediction';
import type { Frame } from '../../model/trace';
import type { Memory } from './memory';

/** One library call of the slice, in one calling context. */
export interface CallSite extends SourceLine {
  routine: string;
  /** The call itself and its callers, innermost first. */
  frames: Frame[];
}

/** All that a running program can reach. */
export interface Surroundings {
  rankCount: number;
  /** The command line after the program's name. */
  args: string[];
  files: SourceFile[];
  /** Rank 0's standard input. */
  input: string;
  memory: Memory;
  sites: CallSite[];
}

export class Rank {
  /** The row in `sites` of the library call that it is in. */
  site = 0;
  /** The address of its static variables. */
  statics = 0;
  readonly memory: Memory;
  private readonly states = new Map<unknown, unknown>();

  constructor(
    readonly index: number,
    readonly surroundings: Surroundings,
  ) {
    this.memory = surroundings.memory;
  }

  /** This rank's instance of a library's state, made on first use. */
  state<State>(make: (rank: Rank) => State): State {
    if (!this.states.has(make)) this.states.set(make, make(this));
    return this.states.get(make) as State;
  }

  setState<State>(make: (rank: Rank) => State, state: State): void {
    this.states.set(make, state);
  }
}

/** Thrown through a rank's calls when it exits in good order. */
export const RANK_ENDS = Symbol('the rank ends');

/** A rank's whole run. It yields when a routine that `blocks` tells it to. */
export type RankProgram = (rank: Rank) => Generator<undefined, void>;
