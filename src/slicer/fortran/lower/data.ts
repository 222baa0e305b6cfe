/** DATA statements, which run before the main program. */
import { attempt, fail } from '../fault';
import { type DataSet, rootName, type Term } from '../syntax/tree';
import { countOf, elementAddress, forEachElement, packedAt } from '../values/arrays';
import { copyElements } from '../values/assignment';
import { notConstant } from '../values/code';
import { int, numberOf } from '../values/integers';
import { asScalar, constantNumber } from '../values/scalars';
import type { Operand, Scalar } from '../values/types';
import { impliedLoop } from './loops';
import type { Scope } from './scope';

function setData(scope: Scope, { targets, values }: DataSet): void {
  const { code, world } = scope;
  const runs = values.map(({ repeat, value }) => ({
    left: repeat ? constantNumber(scope.fold(repeat)) : 1,
    value: asScalar(scope.fold(value)),
  }));
  let run = 0;
  /** Takes up to `most` equal values. gfortran lets a list be too short. */
  const take = (most: number): [Scalar, number] | undefined => {
    while (runs[run]?.left <= 0) run++;
    if (run === runs.length) return undefined;
    const count = Math.min(most, runs[run].left);
    runs[run].left -= count;
    return [runs[run].value, count];
  };
  const fill = (target: Operand): void => {
    const base = target.extents ? target.layout?.isContiguous && target.layout.base : target.address;
    if (!base) {
      forEachElement(code, target.extents ? target : fail('DATA sets a constant.'), fill);
      return;
    }
    const total = numberOf(countOf(target)) ?? notConstant();
    for (let done = 0; done < total; ) {
      const [value, count] = take(total - done) ?? [undefined, total];
      const part = packedAt(target.type, elementAddress(target.type, base, int(done)), count > 1 ? [int(count)] : []);
      if (value) copyElements(world.startup, part, value);
      done += count;
    }
  };
  const visit = (inner: Scope, target: Term): void => {
    if (target.kind !== 'loop') fill(inner.evaluate(target));
    else impliedLoop(inner, target, visit);
  };
  code.folding(() => {
    for (const target of targets) visit(scope, target);
  });
}

function namesIn(target: Term): string[] {
  return target.kind === 'loop' ? target.items.flatMap(namesIn) : [rootName(target) ?? ''];
}

export function lowerData(scope: Scope): void {
  const { startup } = scope.world;
  for (const { statement: sets, at } of scope.data) {
    for (const set of sets) {
      const variables = set.targets.flatMap(namesIn).map((name) => scope.lookUp(name));
      // Their default values must be set first.
      const bound = variables.flatMap((entity) =>
        attempt(
          () => [scope.world.bind(entity)],
          () => [],
        ),
      );
      attempt(
        () => startup.into(startup.procedure.body, at, () => setData(scope, set)),
        (reason) => {
          const changes = bound.flatMap((value) => (value.extents ? value.layout?.base : value.address) ?? []);
          startup.into(startup.procedure.body, at, () => startup.add({ kind: 'unsupported', reason, changes }));
        },
      );
    }
  }
}
