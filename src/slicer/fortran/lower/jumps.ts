import { compare } from '../../ir/expressions';
import type { Expression, Label } from '../../ir/program';
import { fail } from '../fault';
import type { Unit } from '../syntax/tree';
import type { Code } from '../values/code';
import { int } from '../values/integers';

/** The statement labels of one procedure. */
export class Jumps {
  private readonly labels = new Map<number, Label>();
  private readonly placed = new Set<number>();

  constructor(
    private readonly code: Code,
    { body }: Unit,
  ) {
    for (const { label } of body) if (label !== undefined) this.labels.set(label, code.newLabel());
  }

  labelOf(number: number): Label {
    return this.labels.get(number) ?? fail(`No statement has the label ${number}.`);
  }

  has(number: number): boolean {
    return this.labels.has(number);
  }

  place(number: number): void {
    if (this.placed.has(number)) fail(`Two statements have the label ${number}.`);
    this.placed.add(number);
    this.code.place(this.labelOf(number));
  }

  jumpIf(condition: Expression, number: number): void {
    const next = this.code.newLabel();
    this.code.branch(condition, this.labelOf(number), next);
    this.code.place(next);
  }

  /** To the first label if the value is 1, and so on. */
  jumpByPosition(value: Expression, numbers: number[]): void {
    const held = this.code.hold(value);
    numbers.forEach((number, index) => {
      this.jumpIf(compare('==', held, int(index + 1)), number);
    });
  }
}
