import { addressOf, read } from '../../ir/expressions';
import type { Variable } from '../../ir/program';
import type { Declaration, Declarator, Initialiser, Specifiers } from '../parse/syntax';
import { quote } from '../preprocess/tokens';
import type { Lowering } from './lowering';
import type { Callable, Entity } from './scope';
import { derive, hasAttribute, objectType, resolveBase } from './typeSyntax';
import { type CType, decayed, type FunctionType, isIncomplete, isVariablySized, storedScalarOf } from './types';
import { sizeOf } from './values';

type ObjectEntity = Entity & { kind: 'object' };

/** The types of the library through which a procedure could communicate. */
const HANDLES = /^MPI_(?:Comm|Request|Win|File|Message)$/;

export function lowerDeclaration(cx: Lowering, { specifiers, declarators }: Declaration): void {
  const { base: written, storage } = specifiers;
  const isAtFileScope = cx.scope === cx.scope.file;
  const isInferred = written.kind === 'words' && written.words.includes('__auto_type');
  const base = resolveBase(cx, specifiers);
  for (const declarator of declarators) {
    const { name, value } = declarator;
    const isFixed = isAtFileScope || (storage === 'static' && declarator.derivations.at(-1)?.kind === 'array');
    const type =
      isInferred && value && value.kind !== 'list' ? decayed(cx.typeOf(value)) : derive(cx, base, declarator, isFixed);
    if (hasAttribute([...specifiers.attributes, ...declarator.attributes], 'cleanup')) {
      throw cx.fault('The attribute cleanup is not supported.');
    }
    if (storage === 'typedef') {
      const isHandle = cx.scope.isLibrary && type.kind === 'number' && HANDLES.test(name);
      cx.scope.entities.set(name, { kind: 'type', type: isHandle ? { ...type, isHandle } : type });
    } else if (type.kind === 'function') declareFunction(cx, specifiers, declarator, type);
    else if (isAtFileScope || storage === 'extern')
      declareShared(cx, storage, declarator, storage === 'extern' ? type : objectType(type));
    else declareLocal(cx, storage === 'static', declarator, objectType(type));
  }
}

export function declareFunction(
  cx: Lowering,
  specifiers: Specifiers,
  { name, attributes }: Declarator,
  type: FunctionType,
): Callable {
  const earlier = cx.scope.file.entities.get(name);
  const isInternal = specifiers.storage === 'static' || cx.scope.isLibrary;
  const callable = earlier?.kind === 'function' ? earlier.callable : cx.linker.callable(name, isInternal);
  const known = earlier?.kind === 'function' && type.parameters.length === 0 ? earlier.type : undefined;
  cx.scope.entities.set(name, { kind: 'function', callable, type: known ?? type });
  if (hasAttribute([...specifiers.attributes, ...attributes], 'constructor')) cx.linker.constructors.add(callable);
  return callable;
}

/** One of the whole file, or of the whole program. */
function declareShared(
  cx: Lowering,
  storage: Specifiers['storage'],
  { name, value }: Declarator,
  declared: CType,
): void {
  const found = cx.scope.file.entities.get(name);
  const earlier = found?.kind === 'object' ? found : undefined;
  const type = earlier && isIncomplete(declared) ? earlier.type : declared;
  const { variables, initialisedAt } = cx.linker;
  let variable = earlier?.address.kind === 'address' ? earlier.address.variable : undefined;
  if (storage !== 'static') variable ??= variables.get(name);
  if (!variable) {
    variable = {
      ...cx.variable(name, type, 'static'),
      unknown: `${quote(name)} is defined in none of the files given.`,
    };
    if (storage !== 'static') variables.set(name, variable);
  }
  const entity: ObjectEntity = { kind: 'object', type, address: addressOf(variable) };
  cx.scope.entities.set(name, entity);
  if (storage === 'extern' && !value) return;
  if (variable.unknown) Object.assign(variable, { unknown: undefined, at: cx.at });
  if (variable.type !== storedScalarOf(type)) variable.type = undefined;
  variable.bytes = Math.max(variable.bytes, type.bytes);
  if (!value) return;
  const before = initialisedAt.get(variable);
  if (before && before !== cx.at) throw cx.linker.definedTwice(name, before, cx.at);
  if (!cx.scope.isLibrary) initialisedAt.set(variable, cx.at);
  initialiseStatic(cx, variable, entity, value);
}

function initialiseObject(cx: Lowering, variable: Variable, entity: ObjectEntity, value: Initialiser): void {
  entity.type = cx.using({ targetName: variable.name }, () =>
    cx.initialise(entity, value, variable.storage === 'static'),
  );
  variable.bytes = Math.max(variable.bytes, entity.type.bytes);
}

function initialiseStatic(
  { linker: { start }, scope, at }: Lowering,
  variable: Variable,
  entity: ObjectEntity,
  value: Initialiser,
): void {
  start.using({ scope, at }, () =>
    start.guarded(() => initialiseObject(start, variable, entity, value), [entity.address]),
  );
}

function declareLocal(cx: Lowering, isStatic: boolean, { name, value }: Declarator, type: CType): void {
  if (isVariablySized(type)) {
    if (value) throw cx.fault(`${quote(name)} has a variable length and an initialiser.`);
    const result = { ...cx.temporary('ptr'), name };
    cx.add({ kind: 'allocate', result, bytes: sizeOf(type), name, endsWithCall: true });
    cx.scope.entities.set(name, { kind: 'object', type, address: read(result) });
    return;
  }
  const variable = cx.variable(name, type, isStatic ? 'static' : 'local');
  const entity: ObjectEntity = { kind: 'object', type, address: addressOf(variable) };
  cx.scope.entities.set(name, entity);
  if (value) (isStatic ? initialiseStatic : initialiseObject)(cx, variable, entity, value);
}
