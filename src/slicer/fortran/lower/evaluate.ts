/** Lowers an expression. */
import { constant } from '../../ir/expressions';
import { attempt, fail } from '../fault';
import { type Argument, someTerm, type Term } from '../syntax/tree';
import { elementwise } from '../values/arrays';
import { snapshot } from '../values/assignment';
import { int } from '../values/integers';
import { commonType, isIntrinsicOperation, operation } from '../values/operators';
import { asScalar, constantNumber, converted, literal, partsOf, rawOf, scalar } from '../values/scalars';
import { isNumeric, LONG, machineType, type NumericType, type Operand } from '../values/types';
import { calleeOf, hasBinding, resolveOperator } from './callees';
import { call, callBinding } from './calls';
import { constructArray } from './constructors';
import { select, selectMember } from './designators';
import { invokeFunction } from './invoke';
import { missingPointer } from './missing';
import { isProcedure, type Scope } from './scope';
import { PROCEDURE } from './typing';

function number(scope: Scope, { kind: base, digits, kindOf }: Extract<Term, { digits: string }>): Operand {
  const plainKind = /d/.test(digits) ? 8 : /q/.test(digits) ? 16 : 4;
  const type: NumericType = { base, kind: kindOf ? constantNumber(scope.fold(kindOf)) : plainKind };
  // Only its kind can be asked for.
  if (type.kind > 8) return { type };
  if (base === 'real') return scalar(type, constant('f64', Number(digits.replace('d', 'e'))));
  if (!/^-?\d{1,40}$/.test(digits)) fail('An integer has too many digits.');
  const value = BigInt(digits);
  // Programs that write a larger one without a kind are compiled with -fno-range-check, which wraps it.
  return scalar(type, constant(machineType(type), value));
}

function variable(scope: Scope, name: string): Operand {
  const entity = scope.lookUp(name);
  if (entity.value || !isProcedure(entity) || entity.attributes.has('pointer')) return scope.world.bind(entity);
  const callee = calleeOf(scope, name, entity);
  if (!callee && entity.attributes.has('intrinsic')) fail(`Passing the intrinsic ${name} is not supported.`);
  return { type: PROCEDURE, address: callee?.pointer ?? missingPointer(scope, name) };
}

function apply(scope: Scope, base: Term, args: Argument[]): Operand {
  if (base.kind === 'member') {
    const object = scope.evaluate(base.base);
    if (hasBinding(scope, object, base.name)) return callBinding(scope, object, base.name, args, 'function');
    return selectMember(scope, object, base.name, args);
  }
  if (base.kind === 'name') {
    const entity = scope.find(base.name);
    const isData = entity?.bounds || entity?.value?.extents || args.some(({ value }) => value.kind === 'range');
    if (!isData) return call(scope, base, args, 'function');
  }
  return select(scope, scope.evaluate(base), args);
}

function operate(scope: Scope, operator: string, terms: Term[]): Operand {
  const { code } = scope;
  const operands = terms.map((term) => scope.evaluate(term));
  if (
    !isIntrinsicOperation(
      operator,
      operands.map(({ type }) => type),
    )
  ) {
    const actuals = operands.map((value, index) => ({ term: terms[index], value }));
    const resolved = resolveOperator(scope, `operator(${operator})`, actuals);
    if (resolved) return invokeFunction(scope, resolved.callee, resolved.actuals);
  }
  return elementwise(code, operands, (left, right) => operation(code, operator, left, right));
}

/** A value and no variable, so that a procedure cannot change the original. */
function parenthesised(scope: Scope, value: Operand): Operand {
  if (!value.access) return value;
  const { type, reads } = value;
  if (!isNumeric(type)) return snapshot(scope.code, value);
  if (!value.extents) return scalar(type, ...partsOf(value));
  return { type, reads, extents: value.extents, at: value.at };
}

function complexConstant(scope: Scope, terms: Term[]): Operand {
  const parts = terms.map((term) => asScalar(scope.evaluate(term)));
  const { base, kind } = commonType(parts);
  const part: NumericType = { base: 'real', kind: base === 'integer' ? 4 : kind };
  return scalar({ ...part, base: 'complex' }, ...parts.map((each) => rawOf(converted(part, each))));
}

/** A constant if it is written as one. Loops are left to run, since they can be long. */
function array(scope: Scope, term: Extract<Term, { kind: 'array' }>): Operand {
  const construct = (): Operand => constructArray(scope, term.items, term.type);
  const mayFold = !scope.code.isFolding && !someTerm(term, ({ kind }) => kind === 'loop' || kind === 'apply');
  return mayFold ? attempt(() => scope.code.folding(construct), construct) : construct();
}

function withAccess(value: Operand, term: Term): Operand {
  if (!value.access) return value;
  const access = { ...value.access, term };
  return { ...value, access, reads: [access] };
}

export function evaluate(scope: Scope, term: Term): Operand {
  scope.code.spend();
  switch (term.kind) {
    case 'integer':
    case 'real':
      return number(scope, term);
    case 'logical': {
      const kind = term.kindOf ? constantNumber(scope.fold(term.kindOf)) : 4;
      return scalar({ base: 'logical', kind }, int(Number(term.value)));
    }
    case 'bits':
      return { ...scalar(LONG, constant('i64', term.value)), isBits: true };
    case 'string':
      return literal(term.text);
    case 'complex':
      return complexConstant(scope, [term.real, term.imaginary]);
    case 'name':
      return withAccess(variable(scope, term.name), term);
    case 'apply':
      return withAccess(apply(scope, term.base, term.args), term);
    case 'member':
      return withAccess(selectMember(scope, scope.evaluate(term.base), term.name), term);
    case 'operation':
      return operate(scope, term.operator, term.operands);
    case 'parentheses':
      return parenthesised(scope, scope.evaluate(term.inner));
    case 'array':
      return array(scope, term);
    default:
      return fail('An expression is expected here.');
  }
}
