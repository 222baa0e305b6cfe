/** Actual arguments, and how they reach a procedure. */
import { not, select } from '../../ir/expressions';
import type { Expression } from '../../ir/program';
import { fail } from '../fault';
import type { Argument, Term } from '../syntax/tree';
import { asArray, contiguity, packedAt } from '../values/arrays';
import { copyElements, snapshot } from '../values/assignment';
import type { Code } from '../values/code';
import { isAllocated, newDescriptor, nullify, setDescriptor } from '../values/descriptors';
import { NULL } from '../values/integers';
import { inMemory } from '../values/scalars';
import type { ArrayValue, Operand } from '../values/types';
import { guarded } from './recovery';
import type { Scope } from './scope';

/** One that cannot be evaluated has a `fault`, which matters only if the callee's use of it does. */
export type Actual = { keyword?: string; term: Term } & (
  | { value: Operand; fault?: undefined }
  | { value?: undefined; fault: string }
);

export function evaluateActuals(scope: Scope, args: Argument[]): Actual[] {
  return args.map(({ keyword, value: term }) =>
    guarded<Actual>(
      scope,
      () => ({ keyword, term, value: scope.evaluate(term) }),
      (fault) => ({ keyword, term, fault }),
    ),
  );
}

export const valueIn = ({ value, fault }: Actual): Operand => value ?? fail(fault);

/** In the order of the dummies, or nothing if a keyword names none of them. */
export function inOrder<Item extends { keyword?: string }>(
  items: Item[],
  dummies: string[],
): (Item | undefined)[] | undefined {
  const ordered: (Item | undefined)[] = dummies.map(() => undefined);
  for (const [position, item] of items.entries()) {
    const index = item.keyword ? dummies.indexOf(item.keyword) : position;
    if (index < 0 || ordered[index]) return undefined;
    ordered[index] = item;
  }
  return ordered;
}

/** Passes the arguments of one call, and afterwards copies back those that went in a temporary. */
export class Passing {
  private readonly afterwards: (() => void)[] = [];

  constructor(private readonly code: Code) {}

  /** Of contiguous memory. */
  address(value: Operand, mayChange: boolean): Expression {
    const { code } = this;
    if (!value.extents) return inMemory(code, value);
    if (value.layout?.isContiguous) return value.layout.base;
    const isScattered = code.hold(not(contiguity(value)));
    const address = code.cell(value.layout?.base ?? NULL);
    code.when(isScattered, () => {
      const copy = asArray(snapshot(code, value, true));
      address.set(copy.layout?.base ?? NULL);
      if (mayChange && value.access) {
        this.afterwards.push(() => code.when(isScattered, () => copyElements(code, value, copy, true)));
      }
    });
    return address.get();
  }

  /** Of a new descriptor, for a dummy of assumed shape. */
  shaped(value: ArrayValue, mayChange: boolean, mustBeContiguous: boolean): Expression {
    const { type, extents, layout } = value;
    const array = layout && !mustBeContiguous ? value : packedAt(type, this.address(value, mayChange), extents);
    const address = newDescriptor(this.code, extents.length);
    setDescriptor(this.code, address, array);
    return address;
  }

  /** For an optional dummy, which an absent or unallocated argument leaves absent. */
  ifPresent({ presence, descriptor }: Operand, pass: () => Expression): Expression {
    const condition = presence ?? (descriptor && isAllocated(descriptor));
    return condition ? select(condition, pass(), NULL) : pass();
  }

  /** For a dummy that is allocatable or a pointer. */
  descriptor(value: Operand, rank: number): Expression {
    if (value.descriptor) return value.descriptor.address;
    const address = newDescriptor(this.code, rank);
    if (value.isSentinel) nullify(this.code, { address });
    else setDescriptor(this.code, address, value);
    return address;
  }

  finish(): void {
    for (const step of this.afterwards) step();
  }
}
