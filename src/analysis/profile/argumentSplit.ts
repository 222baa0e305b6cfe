import { type ArgumentValue, formatArgument } from '../../model/spanArguments';
import { NONE } from '../../model/trace';
import type { ValueReader } from '../arguments/spanValues';

/** An id or an address differs from span to span. Values past this many are counted together. */
const MOST_VALUES = 20_000;

/** Numbers the values of one argument as they are met. */
export class ArgumentSplit {
  /** By number. The entry past them is for all further values. */
  readonly texts: string[] = [];
  private readonly numberOfText = new Map<string, number>();
  private readonly numberOfValue = new Map<ArgumentValue, number>();

  constructor(private readonly read: ValueReader) {}

  /** `NONE` if the span lacks the argument. */
  numberOf(lane: number, span: number): number {
    const value = this.read(lane, span);
    if (value === undefined) return NONE;
    const known = this.numberOfValue.get(value);
    if (known !== undefined) return known;
    const text = formatArgument(value);
    if (!this.numberOfText.has(text)) {
      if (this.texts.length === MOST_VALUES) return MOST_VALUES;
      this.numberOfText.set(text, this.texts.push(text) - 1);
    }
    const number = this.numberOfText.get(text) as number;
    if (this.numberOfValue.size < 2 * MOST_VALUES) this.numberOfValue.set(value, number);
    return number;
  }
}
