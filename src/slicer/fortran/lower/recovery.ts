/** What stands in for code that cannot be lowered: a statement that says what it may change. */
import { read } from '../../ir/expressions';
import type { Expression, ScalarType } from '../../ir/program';
import { attempt } from '../fault';
import { rootName, someTerm, type Term } from '../syntax/tree';
import type { Operand } from '../values/types';
import { isDummy, isProcedure, type Scope } from './scope';
import { componentsOf } from './typing';

/** Where all of it can be reached from. */
export function anchorOf(value: Operand): Expression | undefined {
  return value.descriptor?.address ?? (value.extents ? value.layout?.base : value.address);
}

export function anchorsOf(scope: Scope, designators: Term[]): Expression[] {
  return designators.flatMap((term) => {
    if (term.kind === 'loop') return anchorsOf(scope, term.items);
    const name = rootName(term);
    if (!name) return [];
    const entity = scope.lookUp(name);
    if (entity.namelist)
      return anchorsOf(
        entity.scope,
        entity.namelist.filter((each) => !scope.find(each)?.namelist).map((each) => ({ kind: 'name', name: each })),
      );
    if (isProcedure(entity) && !entity.attributes.has('pointer')) return [];
    return attempt(
      () => anchorOf(scope.world.bind(entity)) ?? [],
      () => [],
    );
  });
}

/** Whether it is a communicator or a request, by its use or by its name. */
export function isHandle(scope: Scope, term: Term): boolean {
  const name = term.kind === 'member' ? term.name : (rootName(term) ?? '');
  return scope.find(name)?.isHandle === true || /comm(?!and|ent|on|a$)|request/.test(name);
}

function isProcedureMember({ world }: Scope, name: string): boolean {
  return (
    world.typeDefinitions.some(({ bindings, generics }) => bindings.has(name) || generics.has(name)) ||
    [...world.definitions.values()].some((type) =>
      componentsOf(type).some((each) => each.name === name && isProcedure(each)),
    )
  );
}

/** Whether evaluating it may call MPI, or a procedure of the user's that is not pure. */
export function hasEffects(scope: Scope, whole: Term, seen = new Set<Term>()): boolean {
  return someTerm(whole, (term) => {
    if (term.kind !== 'apply') return false;
    const { base, args } = term;
    if (base.kind === 'member') return isProcedureMember(scope, base.name);
    if (base.kind !== 'name' || args.some(({ value }) => value.kind === 'range')) return false;
    const entity = scope.find(base.name);
    if (entity?.bounds || entity?.attributes.has('intrinsic')) return false;
    const inlined = entity?.statementFunction?.value;
    if (inlined) return !seen.has(inlined) && hasEffects(scope, inlined, seen.add(inlined));
    const callee = entity?.procedure ?? scope.world.externals.get(base.name)?.[0];
    if (callee) return !callee.unit.prefixes.includes('pure');
    if (entity && (entity.specifics || entity.like || isDummy(entity))) return true;
    return /^p?mpi_(?!wtime|wtick)/.test(base.name) || args.some(({ value }) => isHandle(scope, value));
  });
}

export interface Reach {
  reads: Term[];
  changes?: Term[];
}

export function giveUp(scope: Scope, reason: string, { reads, changes = [] }: Reach): void {
  const mayCommunicate = [...reads, ...changes].some((term) => hasEffects(scope, term));
  scope.code.add({ kind: 'unsupported', reason, changes: anchorsOf(scope, changes), mayCommunicate });
}

/** A pointer may point to anything that `reads` name. */
export function unknownValue(scope: Scope, reason: string, type: ScalarType, reads: Term[]): Expression {
  const result = scope.code.temporary(type);
  const changes = type === 'ptr' ? anchorsOf(scope, reads) : [];
  const mayCommunicate = reads.some((term) => hasEffects(scope, term));
  scope.code.add({ kind: 'unsupported', reason, changes, result, mayCommunicate });
  return read(result);
}

/** Runs `work`, or else `recover` with none of its code left behind. */
export function guarded<Result>(scope: Scope, work: () => Result, recover: (reason: string) => Result): Result {
  return scope.code.isFolding ? work() : attempt(() => scope.code.atomically(work), recover);
}
