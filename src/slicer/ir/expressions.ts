/** Makes expressions, and folds those of constants: a front end evaluates a constant expression by lowering it. */
import { COMPARE, convertValue, isFloat, narrow, operate } from '../run/arithmetic';
import type {
  BinaryOperator,
  Comparison,
  Expression,
  Procedure,
  PureFunction,
  ScalarType,
  UnaryOperator,
  Value,
  Variable,
} from './program';

/** The value is rounded or wrapped to the type. */
export function constant(type: ScalarType, value: Value): Expression {
  return { kind: 'constant', type, value: fitted(type, value) };
}

export function fitted(type: ScalarType, value: Value): Value {
  if (typeof value === 'bigint') return convertValue('i64', type, narrow(value));
  const isWhole = Number.isSafeInteger(value) && !isFloat(type);
  return isWhole ? convertValue('i64', type, value + 0) : convertValue('f64', type, value);
}

export function constantOf(expression: Expression): Value | undefined {
  return expression.kind === 'constant' ? expression.value : undefined;
}

export function read(variable: Variable): Expression {
  if (!variable.type) throw new TypeError('only a scalar can be read whole');
  return { kind: 'read', type: variable.type, variable };
}

export function addressOf(variable: Variable): Expression {
  return { kind: 'address', type: 'ptr', variable };
}

export function pointerTo(procedure: Procedure): Expression {
  return { kind: 'procedure', type: 'ptr', procedure };
}

/** The scalar that an access of this type at this address is, if that is plain to see. */
export function scalarAt(type: ScalarType, address: Expression): Variable | undefined {
  return address.kind === 'address' && address.variable.type === type ? address.variable : undefined;
}

/** Loading a scalar from its own address reads it, so a front end may treat every variable as an address. */
export function load(type: ScalarType, address: Expression): Expression {
  const variable = scalarAt(type, address);
  return variable ? read(variable) : { kind: 'load', type, address };
}

export function field(base: Expression, offset: number, arrayBytes?: number): Expression {
  if (base.kind === 'constant') return constant('ptr', Number(base.value) + offset);
  return { kind: 'field', type: 'ptr', base, offset, arrayBytes };
}

export function element(base: Expression, index: Expression, stride: number): Expression {
  const steps = constantOf(index);
  if (steps === 0 || stride === 0) return base;
  if (base.kind === 'constant' && steps !== undefined) {
    return constant('ptr', Number(base.value) + Number(convertValue(index.type, 'ptr', steps)) * stride);
  }
  return { kind: 'element', type: 'ptr', base, index, stride };
}

export function unary(operator: UnaryOperator, operand: Expression): Expression {
  const { type } = operand;
  if (operand.kind !== 'constant') return { kind: 'unary', type, operator, operand };
  if (operator === 'complement') return constant(type, ~BigInt(operand.value));
  return constant(type, isFloat(type) ? -operand.value : -BigInt(operand.value));
}

export function binary(operator: BinaryOperator, left: Expression, right: Expression): Expression {
  const { type } = left;
  const isShift = operator === 'shiftLeft' || operator === 'shiftRight';
  if (type === 'ptr' || right.type !== (isShift ? 'i32' : type)) {
    throw new TypeError(`${operator} of ${type} and ${right.type}`);
  }
  const second = constantOf(right);
  if (!isFloat(type)) {
    if (second === 0 && (operator === 'add' || operator === 'subtract')) return left;
    if (second === 1 && (operator === 'multiply' || operator === 'divide')) return left;
  }
  const traps = second === 0 && !isFloat(type) && (operator === 'divide' || operator === 'remainder');
  if (left.kind !== 'constant' || second === undefined || traps) return { kind: 'binary', type, operator, left, right };
  return { kind: 'constant', type, value: operate(operator, type, left.value, second) };
}

export function compare(operator: Comparison, left: Expression, right: Expression): Expression {
  if (left.type !== right.type) throw new TypeError(`${left.type} ${operator} ${right.type}`);
  if (left.kind !== 'constant' || right.kind !== 'constant') {
    return { kind: 'compare', type: 'i32', operator, left, right };
  }
  return constant('i32', Number(COMPARE[operator](left.value, right.value)));
}

/** As a C cast does. */
export function convert(type: ScalarType, operand: Expression): Expression {
  if (operand.type === type) return operand;
  if (operand.kind !== 'constant') return { kind: 'convert', type, operand };
  return { kind: 'constant', type, value: convertValue(operand.type, type, operand.value) };
}

export function select(condition: Expression, ifTrue: Expression, ifFalse: Expression): Expression {
  if (ifTrue.type !== ifFalse.type) throw new TypeError(`a choice of ${ifTrue.type} and ${ifFalse.type}`);
  if (condition.kind === 'constant') return condition.value === 0 ? ifFalse : ifTrue;
  return { kind: 'select', type: ifTrue.type, condition, ifTrue, ifFalse };
}

/** `apply` is best one function for all its uses, and not a new closure for each. */
export function pure(type: ScalarType, apply: PureFunction, operands: Expression[]): Expression {
  const values = operands.flatMap((operand) => constantOf(operand) ?? []);
  if (values.length < operands.length) return { kind: 'pure', type, apply, operands };
  return constant(type, apply(...values));
}

/** 1 if the value is not zero, else 0. */
export function truth(value: Expression): Expression {
  return value.kind === 'compare' ? value : compare('!=', value, constant(value.type, 0));
}

export function not(value: Expression): Expression {
  return compare('==', value, constant(value.type, 0));
}

export function both(left: Expression, right: Expression): Expression {
  return select(left, truth(right), constant('i32', 0));
}

export function either(left: Expression, right: Expression): Expression {
  return select(left, constant('i32', 1), truth(right));
}

export function operandsOf(expression: Expression): Expression[] {
  switch (expression.kind) {
    case 'load':
      return [expression.address];
    case 'field':
      return [expression.base];
    case 'element':
      return [expression.base, expression.index];
    case 'unary':
    case 'convert':
      return [expression.operand];
    case 'binary':
    case 'compare':
      return [expression.left, expression.right];
    case 'select':
      return [expression.condition, expression.ifTrue, expression.ifFalse];
    case 'pure':
      return expression.operands;
    default:
      return [];
  }
}
