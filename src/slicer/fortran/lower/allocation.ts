/** ALLOCATE, DEALLOCATE, NULLIFY and pointer assignment. */
import { fail, unsupported } from '../fault';
import type { Argument, Executable, Term } from '../syntax/tree';
import { asArray, knownExtents, laidOut, lowersOf, packedStrides } from '../values/arrays';
import { assign, copyElements, initialise } from '../values/assignment';
import { allocateFor, copyDescriptor, described, descriptorOf, nullify, setDescriptor } from '../values/descriptors';
import { asBound, times, ZERO } from '../values/integers';
import { release } from '../values/records';
import { integer } from '../values/scalars';
import { type Operand, rankOf, type Type } from '../values/types';
import { giveUp, guarded } from './recovery';
import type { Scope } from './scope';
import { resolveType, type Shape, shapeOf } from './typing';

type Allocation = Extract<Executable, { kind: 'allocate' | 'deallocate' | 'nullify' }>;

/** The variable, and the bounds that are written after it. */
function withBounds(scope: Scope, term: Term): [Operand, Shape | undefined] {
  if (term.kind !== 'apply') return [scope.evaluate(term), undefined];
  return [
    scope.evaluate(term.base),
    shapeOf(
      scope,
      term.args.map(({ value }) => value),
    ),
  ];
}

function allocatedType(target: Operand, model: Type | undefined): Type {
  const { type } = target;
  if (type.base === 'derived' && model?.base === 'derived' && (model.record !== type.record || model.isClass)) {
    unsupported('Giving a CLASS variable another type');
  }
  return descriptorOf(target).defersLength ? (model ?? fail('A string is allocated without a length.')) : type;
}

function allocate(scope: Scope, term: Term, { type: spec, args }: Allocation): void {
  const { code } = scope;
  const option = (name: string): Argument | undefined => args.find(({ keyword }) => keyword === name);
  const modelTerm = (option('source') ?? option('mold'))?.value;
  const model = modelTerm && scope.evaluate(modelTerm);
  const [target, bounds] = withBounds(scope, term);
  const descriptor = descriptorOf(target);
  const type = allocatedType(target, spec ? resolveType(scope, spec) : model?.type);
  const modelShape = model?.extents
    ? { lowers: lowersOf(model), extents: knownExtents(model) }
    : { lowers: [], extents: [] };
  const { lowers, extents } = bounds ?? modelShape;
  allocateFor(code, descriptor, type, lowers, extents);
  const allocated = described(target.type, descriptor);
  if (model && option('source')) copyElements(code, allocated, model);
  else initialise(code, allocated, true);
}

export function lowerAllocation(scope: Scope, statement: Allocation): void {
  const { code } = scope;
  const { kind, args } = statement;
  for (const { keyword, value: term } of args) {
    const work = (): void => {
      if (keyword === 'stat') assign(code, scope.evaluate(term), integer(ZERO));
      else if (keyword) return;
      else if (kind === 'allocate') allocate(scope, term, statement);
      else {
        const variable = scope.evaluate(term);
        const descriptor = descriptorOf(variable);
        if (kind === 'nullify') nullify(code, descriptor);
        else release(code, variable);
      }
    };
    guarded(scope, work, (reason) => giveUp(scope, reason, { reads: args.map(({ value }) => value), changes: [term] }));
  }
}

/** With upper bounds too, the pointer lays a shape of its own over the target's elements. */
function rebounded(target: Operand, { lowers, extents }: Shape, isRemapped: boolean): Operand {
  const array = asArray(target);
  const layout = array.layout ?? unsupported('A pointer to scattered parts of an array');
  if (!isRemapped) return laidOut(array.type, array.extents, layout, lowers);
  const narrow = extents.map(asBound);
  const strides = packedStrides(narrow).map((stride) => times(stride, layout.strides[0]));
  return laidOut(array.type, narrow, { ...layout, strides }, lowers);
}

export function point(scope: Scope, pointerTerm: Term, targetTerm: Term): void {
  const { code } = scope;
  const [pointer, bounds] = withBounds(scope, pointerTerm);
  const descriptor = descriptorOf(pointer);
  const value = scope.evaluate(targetTerm);
  if (value.isSentinel) {
    nullify(code, descriptor);
    return;
  }
  const isRemapped =
    pointerTerm.kind === 'apply' && pointerTerm.args.some(({ value }) => value.kind === 'range' && value.to);
  const target = bounds ? rebounded(value, bounds, isRemapped) : value;
  if (rankOf(target) !== descriptor.rank) fail('A pointer and its target differ in rank.');
  if (target.extents && target.type.base === 'derived') allocatedType(pointer, { ...target.type, isClass: false });
  if (target.descriptor) copyDescriptor(code, descriptor.address, target.descriptor.address, descriptor.rank);
  else setDescriptor(code, descriptor.address, target);
}
