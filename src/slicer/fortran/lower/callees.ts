/** Finds the procedure that a name, a generic, an operator or a binding stands for. */
import { pointerTo } from '../../ir/expressions';
import { attempt, fail } from '../fault';
import { named, type TypeDefinition } from '../syntax/tree';
import { memberOf } from '../values/records';
import { asScalar, locationOf } from '../values/scalars';
import { accepts, type Operand, type RecordType, rankOf } from '../values/types';
import { type Actual, inOrder, valueIn } from './arguments';
import type { Callee } from './invoke';
import { type Entity, isDummy, isProcedure, resultName, type Scope } from './scope';
import { dummiesOf, resultOf } from './signature';
import { componentsOf, PROCEDURE, resolveType, typeSpecOf } from './typing';

export interface Resolved {
  callee: Callee;
  actuals: Actual[];
}

function definitionOf({ world }: Scope, name: string): Scope | undefined {
  const [first, second] = world.externals.get(name) ?? [];
  if (!second) return first;
  return fail(`${name} is defined both in ${first.unit.at.file} and in ${second.unit.at.file}: leave one of them out.`);
}

export function interfaceOf(entity: Entity | undefined): Scope | undefined {
  return entity?.procedure ?? (entity?.like ? entity.scope.find(entity.like)?.procedure : undefined);
}

/** Nothing if the procedure's source is not given. */
export function calleeOf(scope: Scope, name: string, entity = scope.find(name)): Callee | undefined {
  const declared = interfaceOf(entity);
  if (entity && (isDummy(entity) || (entity.attributes.has('pointer') && isProcedure(entity)))) {
    entity.attributes.add('external');
    const pointer = locationOf(scope.world.bind(entity));
    return { name, pointer, signature: declared, result: declared ? resultOf(declared) : entity };
  }
  const isOwnName = entity !== undefined && entity.name === resultName(entity.scope);
  const own = entity?.procedure?.isInterface === false ? entity.procedure : isOwnName ? entity.scope : undefined;
  const definition = own ?? definitionOf(scope, entity?.name ?? name);
  if (!definition) return undefined;
  const signature = declared ?? definition;
  return { name, pointer: pointerTo(definition.procedure), signature, result: resultOf(signature) };
}

/** Only type, kind and rank tell the procedures of a generic apart. */
function fits(signature: Scope, actuals: Actual[]): boolean {
  const dummies = dummiesOf(signature);
  const ordered = inOrder(
    actuals,
    dummies.map(({ name }) => name),
  );
  const isElemental = signature.unit.prefixes.includes('elemental');
  const takes = (dummy: Entity, value: Operand): boolean => {
    if (isProcedure(dummy) || value.type === PROCEDURE) return isProcedure(dummy) && value.type === PROCEDURE;
    if (!isElemental && rankOf(value) !== (dummy.bounds?.length ?? 0)) return false;
    const spec = typeSpecOf(dummy);
    if (spec.base === 'character') return value.type.base === 'character';
    return (
      spec.name === '*' ||
      attempt(
        () => accepts(resolveType(signature, spec), value.type),
        () => false,
      )
    );
  };
  if (ordered?.length !== dummies.length) return false;
  return dummies.every((dummy, index) => {
    const actual = ordered[index];
    return actual ? takes(dummy, valueIn(actual)) : dummy.attributes.has('optional');
  });
}

/** The specific procedure, of which one that is not elemental wins. */
export function chooseSpecific(scope: Scope, name: string, actuals: Actual[]): Entity | undefined {
  const fitting = scope
    .findAll(name)
    .flatMap((generic) => generic.specifics?.flatMap((specific) => generic.scope.find(specific) ?? []) ?? [])
    .filter((entity) => {
      const signature = interfaceOf(entity);
      return signature !== undefined && fits(signature, actuals);
    });
  return fitting.find((entity) => !interfaceOf(entity)?.unit.prefixes.includes('elemental')) ?? fitting[0];
}

function lineage(scope: Scope, record: RecordType | undefined): Entity[] {
  const entity = record && scope.world.definitions.get(record);
  return entity ? [entity, ...lineage(scope, record.parent)] : [];
}

function isOverridden({ world }: Scope, record: RecordType, binding: string): boolean {
  const family = new Set([record.name]);
  const descendants: TypeDefinition[] = [];
  for (const name of family) {
    for (const definition of world.typeDefinitions.filter(({ parent }) => parent === name)) {
      family.add(definition.name);
      descendants.push(definition);
    }
  }
  return descendants.some(({ bindings }) => bindings.has(binding));
}

function withObject(callee: Callee, object: Operand, actuals: Actual[], passes?: string): Resolved {
  const position = passes ? (callee.signature?.unit.dummies.indexOf(passes) ?? 0) : 0;
  const isPositional = position <= actuals.filter(({ keyword }) => !keyword).length;
  const self: Actual = { keyword: isPositional ? undefined : passes, term: named(''), value: object };
  return { callee, actuals: actuals.toSpliced(isPositional ? position : actuals.length, 0, self) };
}

function resolveSpecificBinding(
  scope: Scope,
  object: Operand,
  record: RecordType,
  name: string,
  actuals: Actual[],
): Resolved | undefined {
  for (const type of lineage(scope, record)) {
    const binding = type.definition?.bindings.get(name);
    if (binding) {
      if (object.type.base === 'derived' && object.type.isClass && isOverridden(scope, record, name)) {
        fail(`Choosing ${name} by the type that a CLASS variable has at run time is not supported.`);
      }
      const callee = calleeOf(type.scope, binding.procedure) ?? fail(`${binding.procedure} is not among the files.`);
      return binding.noPass ? { callee, actuals } : withObject(callee, object, actuals, binding.passes);
    }
    const member = record.members.find((each) => each.name === name);
    const component = member?.type === PROCEDURE && componentsOf(type).find((each) => each.name === name);
    if (!member || !component) continue;
    const signature = interfaceOf(component);
    const pointer = locationOf(memberOf(asScalar(object), member));
    const callee = { name, pointer, signature, result: signature ? resultOf(signature) : component };
    return component.attributes.has('nopass')
      ? { callee, actuals }
      : withObject(callee, object, actuals, component.passes);
  }
  return undefined;
}

export function hasBinding(scope: Scope, { type }: Operand, name: string): boolean {
  if (type.base !== 'derived') return false;
  const member = type.record.members.find((each) => each.name === name);
  if (member) return member.type === PROCEDURE;
  return lineage(scope, type.record).some(
    ({ definition }) => definition?.bindings.has(name) || definition?.generics.has(name),
  );
}

/** A procedure that is bound to the object's type, or that one of its members points to. */
export function resolveBinding(scope: Scope, object: Operand, name: string, actuals: Actual[]): Resolved | undefined {
  if (object.type.base !== 'derived') return undefined;
  const { record } = object.type;
  const specifics = lineage(scope, record).flatMap(({ definition }) => definition?.generics.get(name) ?? []);
  if (specifics.length === 0) return resolveSpecificBinding(scope, object, record, name, actuals);
  return specifics
    .map((specific) => resolveSpecificBinding(scope, object, record, specific, actuals))
    .find((resolved) => resolved?.callee.signature && fits(resolved.callee.signature, resolved.actuals));
}

/** `name` is such as `operator(+)` or `assignment(=)`. */
export function resolveOperator(scope: Scope, name: string, terms: Actual[]): Resolved | undefined {
  const specific = chooseSpecific(scope, name, terms);
  if (specific) {
    const callee =
      calleeOf(specific.scope, specific.name, specific) ?? fail(`${specific.name} is not among the files.`);
    return { callee, actuals: terms };
  }
  for (const [index, actual] of terms.entries()) {
    const resolved = resolveBinding(scope, valueIn(actual), name, terms.toSpliced(index, 1));
    if (resolved?.actuals[index].value === actual.value) return resolved;
  }
  return undefined;
}
