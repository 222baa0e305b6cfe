/** What one step of a READ or a WRITE moves. */
import type { Value } from '../../ir/program';

export const ITEM_TYPES = ['integer', 'real', 'complex', 'logical', 'character'] as const;

export interface ItemType {
  base: (typeof ITEM_TYPES)[number];
  /** The kind, or a string's length. */
  size: number;
}

/** A string, or a number in its one or two parts. */
export type Datum = string | Value[];

export interface Input {
  /** Nothing for a null value, which leaves the variable as it is. */
  read(type: ItemType): Datum | undefined;
  finish(): void;
}

export interface Output {
  write(type: ItemType, datum: Datum): void;
  finish(): void;
}
