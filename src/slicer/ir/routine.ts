/** A procedure of MPI or of a language's library: what the slicer must know of it, and how it runs. */
import type { Rank } from '../run/rank';
import type { ScalarType, Value } from './program';

/** Passed for a pointer that the slice has no use for: an output that is not live, or the buffer of an unmarked call. */
export const NO_DATA = -1;

/**
 * | Role | The routine |
 * | --- | --- |
 * | `value` | uses the value alone |
 * | `in`, `out`, `inOut` | reads, writes, or does both to what it points to. An `out` may get `NO_DATA`. |
 * | `send`, `receive`, `sendReceive` | moves a payload. They get `NO_DATA` unless it is live, or they are a constant address. |
 * | `address` | makes a displacement of it, through which a datatype may reach the variable |
 * | `unused` | ignores it, and gets 0 |
 */
export type Role = 'value' | 'in' | 'out' | 'inOut' | 'send' | 'receive' | 'sendReceive' | 'address' | 'unused';

export interface Parameter {
  role: Role;
  /** `ptr` for all but a `value`. */
  type: ScalarType;
  /** It only says where a payload lies, as displacements do, and gets `NO_DATA` if the call moves none. */
  placesData?: boolean;
  /**
   * How far it reaches from the pointer, given those arguments that are constants. If that is unknown, it may reach
   * the end of the variable, or of the record's array that the pointer is in.
   */
  bytes?(constants: (number | undefined)[]): number | undefined;
  /** How far a payload surely reaches in a call with these values. */
  span?(rank: Rank, values: Value[]): number;
}

export interface Routine {
  /** For the user to read. */
  name: string;
  parameters: Parameter[];
  /** Stands for all further arguments. As a `value` it takes each in the type that it has. */
  rest?: Parameter;
  /** A `ptr` points to memory that the routine has allocated, which may hold pointers into itself. */
  returns?: ScalarType;
  /** It is in every slice. Any other routine runs only if something that it sets is live. */
  communicates?: boolean;
  /** It is `MPI_Finalize`. */
  finalizes?: boolean;
  /** `run` gives true if the rank must pause, and the call is complete when it is resumed. It has no result. */
  blocks?: boolean;
  /** What it receives does not come from what it sends, as in `MPI_Sendrecv`. Otherwise a live output marks both. */
  sendsApart?: boolean;
  /** `prepares` a persistent request, whose buffer is read or written by any routine that `starts` one. */
  persistent?: 'prepares' | 'starts';
  /** Hidden state that it reads, shared by all routines that give this name. */
  state?: string;
  changesState?: boolean;
  /** It only helps routines with this state to refuse what they cannot know, and is run if one is and it can be. */
  informs?: string;
  /** If what it sets is live, the user is told that a real run may differ. */
  varies?: 'order' | 'clock' | 'random' | 'environment';
  /** Throws `Refused` if it cannot go on. */
  run(rank: Rank, ...values: Value[]): Value | boolean | undefined;
}
