/** Gathers what the declarations of a unit say about each name. */
import type { Place } from '../../ir/program';
import {
  type Declaration,
  type Declarations,
  named,
  rootName,
  type Specification,
  type Term,
  type Unit,
  whole,
} from '../syntax/tree';
import { Code } from '../values/code';
import { type Entity, resultName, Scope, type World } from './scope';

function markSaved(scope: Scope, target: Term, at: Place): void {
  if (target.kind === 'loop') for (const item of target.items) markSaved(scope, item, at);
  const name = rootName(target);
  if (name) (scope.find(name) ?? scope.declare(name, at)).attributes.add('save');
}

export function addDeclaration(scope: Scope, declaration: Declaration, at: Place): void {
  const { type, like, passes, attributes, entities, data } = declaration;
  if (entities.length === 0 && attributes.includes('save')) scope.savesAll = true;
  if (!type && (attributes[0] === 'volatile' || attributes[0] === 'asynchronous')) return;
  if (data) scope.data.push({ statement: data, at });
  for (const { name, bounds, length, initial } of entities) {
    const entity = scope.declare(name, at);
    for (const attribute of attributes) {
      if (attribute === 'public' || attribute === 'private') scope.isPublic.set(name, attribute === 'public');
      else entity.attributes.add(attribute);
    }
    if (type && length) entity.type = type.base === 'character' ? { ...type, length } : { ...type, kindOf: length };
    else entity.type = type ?? entity.type;
    if (bounds || initial) entity.at = at;
    entity.bounds = bounds ?? entity.bounds;
    entity.initial = initial ?? entity.initial;
    entity.like ??= like;
    entity.passes ??= passes;
  }
}

function addSpecification(scope: Scope, statement: Specification, at: Place): void {
  switch (statement.kind) {
    case 'declare':
      addDeclaration(scope, statement, at);
      break;
    case 'use':
      scope.uses.push({ statement, at });
      break;
    case 'implicit':
      scope.isImplicitNone ||= statement.rules.length === 0;
      for (const { type, letters } of statement.rules)
        for (const letter of letters) scope.implicitTypes.set(letter, type);
      break;
    case 'common':
      for (const { name, members } of statement.groups) {
        addDeclaration(scope, { kind: 'declare', attributes: [], entities: members }, at);
        const entities = members.map((member) => Object.assign(scope.declare(member.name, at), { common: name }));
        scope.commons.set(name, (scope.commons.get(name) ?? []).concat(entities));
      }
      break;
    case 'namelist':
      for (const { name, members } of statement.groups) {
        const group = scope.declare(name, at);
        group.namelist = (group.namelist ?? []).concat(members.map((member) => member.name));
      }
      break;
    case 'equivalence':
      for (const set of statement.sets) {
        scope.equivalences.push(set);
        for (const term of set) scope.declare(rootName(term) ?? '', at).attributes.add('equivalence');
      }
      break;
    case 'data':
      scope.data.push({ statement: statement.sets, at });
      break;
    case 'access':
      if (statement.names.length === 0) scope.isPublicByDefault = statement.isPublic;
      for (const name of statement.names) scope.isPublic.set(name, statement.isPublic);
      break;
    case 'enumerators':
      statement.entities.forEach(({ name, initial }, index) => {
        const previous = statement.entities[index - 1];
        const next: Term = previous
          ? { kind: 'operation', operator: '+', operands: [named(previous.name), whole(1)] }
          : whole(0);
        const entities = [{ name, initial: initial ?? next }];
        addDeclaration(scope, { kind: 'declare', type: { base: 'integer' }, attributes: ['parameter'], entities }, at);
      });
      break;
  }
}

/** Neither the names in a declaration that was not understood, nor any undeclared one, can be used. */
function distrust(scope: Scope, { reason, text, at }: Declarations['faults'][number]): void {
  scope.doubt = `The declaration at ${at.file}:${at.line} cannot be read. ${reason}`;
  const [first = '', ...others] = text.match(/[a-z][\w$]*/g) ?? [];
  // With the blanks gone, the first name is joined to its keyword.
  const endings = [...first.slice(0, 20)].map((_, start) => first.slice(start));
  for (const name of [...endings, ...others]) {
    const entity = scope.entities.get(name);
    if (entity && !entity.attributes.has('parameter')) entity.fault = scope.doubt;
  }
}

export function declareAll(scope: Scope, { specifications, types, interfaces, faults }: Declarations): void {
  for (const { statement, at } of specifications) addSpecification(scope, statement, at);
  for (const definition of types) {
    scope.world.typeDefinitions.push(definition);
    scope.declare(definition.name, definition.at).definition = definition;
    if (definition.access) scope.isPublic.set(definition.name, definition.access === 'public');
  }
  for (const { generic, specifics, bodies, at } of interfaces) {
    for (const body of bodies) {
      const inner = declareUnit(scope.world, body, scope);
      inner.isInterface = true;
      scope.declare(body.name, body.at).procedure = inner;
    }
    if (!generic) continue;
    const entity = scope.declare(generic, at);
    entity.specifics = (entity.specifics ?? []).concat(specifics);
  }
  for (const fault of faults) distrust(scope, fault);
  for (const { statement, at } of scope.data) {
    for (const target of statement.flatMap(({ targets }) => targets)) markSaved(scope, target, at);
  }
}

export function declareUnit(world: World, unit: Unit, host?: Scope): Scope {
  const code = new Code({ name: unit.name, parameters: [], body: [] }, world.budget);
  code.at = unit.at;
  const scope = new Scope(world, unit, code, host);
  for (const name of unit.dummies) scope.declare(name, unit.at);
  const result = resultName(scope);
  if (result) scope.declare(result, unit.at).type = unit.type;
  declareAll(scope, unit);
  for (const inner of unit.contained) {
    const procedure = declareUnit(world, inner, scope);
    scope.declare(inner.name, inner.at).procedure = procedure;
    scope.contained.push(procedure);
  }
  return scope;
}

/** The results of a function and its entries are one variable, if they have one type. */
function shareResults(main: Scope, entry: Scope): void {
  const [first, second] = [resultName(main), resultName(entry)];
  if (!first || !second) return;
  entry.declare(first, main.unit.at).type ??= main.unit.type;
  const [a, b] = [main.lookUp(first), entry.lookUp(second)];
  const keyOf = ({ type, name }: Entity): string =>
    JSON.stringify(type ?? { base: /^[i-n]/.test(name) ? 'integer' : 'real' });
  if (keyOf(a) !== keyOf(b)) return;
  main.entities.set(second, a);
  entry.entities.set(first, b);
}

/** Each ENTRY is a procedure of its own, with the same text and the same saved variables. */
export function declareEntries(scope: Scope): Scope[] {
  return scope.unit.body.flatMap(({ statement, at }) => {
    if (statement.kind !== 'entry') return [];
    scope.code.spend(scope.unit.body.length + scope.unit.specifications.length);
    const { name, dummies, result } = statement;
    const entry = declareUnit(scope.world, { ...scope.unit, name, dummies, result, type: undefined }, scope.host);
    entry.entry = at;
    entry.statics = scope.statics;
    shareResults(scope, entry);
    if (scope.host) scope.host.declare(name, at).procedure = entry;
    return [entry];
  });
}
