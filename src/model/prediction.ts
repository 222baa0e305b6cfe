/** What is asked of the slicer, and what it says of a program besides its trace. */

export interface SourceFile {
  /** With forward slashes. */
  path: string;
  text: string;
}

export interface SourceLine {
  file: string;
  line: number;
}

/** The user's word for a condition: it is always true, always false, or leaves its loop after so many iterations. */
export interface Pin extends SourceLine {
  outcome: boolean | number;
}

export const DEFAULT_MAX_STEPS = 4e10;

export const DEFAULT_MAX_MEMORY_BYTES = 2 ** 30;

export interface PredictionSettings {
  ranks: number;
  /** The command line after the program's name. */
  args: string[];
  /** `NAME` or `NAME=VALUE`. */
  defines: string[];
  includeFolders: string[];
  pins: Pin[];
  /** The file that rank 0 reads as standard input. */
  input?: string;
  /** Summed over ranks. A statement takes about one. */
  maxSteps?: number;
  /** The variables and heaps of all ranks together. */
  maxMemoryBytes?: number;
}

/** Why a statement runs. The first three end a chain; the others say how it serves the next link. */
export type Tie = 'mpi' | 'check' | 'size' | 'data' | 'control' | 'call' | 'message';

export interface ChainLink extends SourceLine {
  tie: Tie;
  /** The variable that carries the dependence, or the MPI call that ends the chain. */
  name?: string;
  /** A row of `Slice.links`, or `NONE` at the end of the chain. */
  next: number;
}

/** A source statement. */
export interface SlicedStatement {
  line: number;
  lastLine: number;
  /** One that is `aside` does not bear on communication: it runs for a check of the program's, or to size an array. */
  fate: 'kept' | 'aside' | 'dropped';
  /** The first row of its chain in `Slice.links`, or `NONE` if it is dropped. */
  link: number;
  /** The MPI call that it makes, if that communicates. */
  call?: string;
  /** Its messages carry their data. */
  marked?: boolean;
  /** It can be pinned; to a number of iterations too if it leaves a loop. */
  condition?: 'branch' | 'loop';
}

export interface SlicedFile extends SourceFile {
  language: 'c' | 'fortran' | 'fixedFortran';
  /** By line. */
  statements: SlicedStatement[];
}

export interface Slice {
  /** The files that the program is made of, includes too. */
  files: SlicedFile[];
  links: ChainLink[];
  statementCount: number;
  keptCount: number;
  /** Conditions that keep floating-point arrays in the slice, such as a convergence test: worth pinning. */
  costlyConditions: SourceLine[];
}

/** Something that the result rests on, or that could make a real run differ. */
export interface Caveat extends SourceLine {
  kind: 'pin' | 'check' | 'missing' | 'wildcard' | 'order' | 'clock' | 'random' | 'environment';
  /** A whole sentence, without the place. */
  message: string;
}

export interface ArraySaving extends SourceLine {
  name: string;
  /** Summed over ranks. An allocation that a rank repeats counts once, at its largest. */
  bytes: number;
}

export interface Prediction {
  settings: PredictionSettings;
  slice: Slice;
  caveats: Caveat[];
  /** Largest first. */
  droppedArrays: ArraySaving[];
  droppedBytes: number;
  /** The most that the variables and heaps of all ranks held at once. */
  keptBytes: number;
  steps: number;
}

/** A place that a failure names, such as one where some ranks are stuck. */
export interface Blame extends SourceLine {
  /** What happens there. */
  message: string;
}

/** Why there is no trace. */
export interface Refusal {
  kind: 'source' | 'unsupported' | 'deadlock' | 'abort' | 'fault' | 'limit';
  /** A whole sentence, without the places. */
  message: string;
  places: Blame[];
}
