/** Expressions as JavaScript. Each result can stand as an operand. */
import { fitted } from '../ir/expressions';
import type { BinaryOperator, Expression, Procedure, ScalarType, Value, Variable } from '../ir/program';
import { convertValue, divisionByZero, isFloat, isLong, LONG_OPERATIONS, truncateToInt } from '../run/arithmetic';
import { ACCESSORS, FIRST_ADDRESS, type Memory } from '../run/memory';
import type { Reuse } from './reuse';
import type { Scope } from './scope';

/** Where a procedure's variables are. */
export interface Places {
  /** The JavaScript variable that holds it, if it is not in memory. */
  register(variable: Variable): string | undefined;
  address(variable: Variable): string;
  procedure(procedure: Procedure): number;
}

const SYMBOLS: Record<BinaryOperator, string> = {
  add: '+',
  subtract: '-',
  multiply: '*',
  divide: '/',
  remainder: '%',
  and: '&',
  or: '|',
  xor: '^',
  shiftLeft: '<<',
  shiftRight: '>>',
};

const WRAPS: Partial<Record<ScalarType, string>> = {
  i8: '<<24>>24',
  u8: '&255',
  i16: '<<16>>16',
  u16: '&65535',
  i32: '|0',
  u32: '>>>0',
};

const nonZero = (value: number): number => (value === 0 ? divisionByZero() : value);
const lowHalf = (value: Value): Value => (typeof value === 'number' ? value : convertValue('i64', 'i32', value));
const asUnsigned = (value: Value): Value => (value >= 0 ? value : convertValue('i64', 'u64', value));
const asSigned = (value: Value): Value => (typeof value === 'number' ? value : convertValue('u64', 'i64', value));
const asOffset = (value: Value): Value => (typeof value === 'number' ? value : convertValue('u64', 'ptr', value));

export function literal(value: Value): string {
  if (typeof value === 'bigint') return `(${value}n)`;
  return Object.is(value, -0) ? '(-0)' : `(${Number(value)})`;
}

export class ExpressionWriter {
  private reuse?: Reuse;

  constructor(
    private readonly scope: Scope,
    private readonly memory: Memory,
    private readonly places: Places,
  ) {}

  /** What `write` gives, after the code for those of its values that are needed again. Statements must come in order. */
  reusing(reuse: Reuse | undefined, write: () => string): string {
    this.reuse = reuse;
    let code = '';
    for (const expression of reuse?.firsts ?? []) {
      const computed = reuse?.values.get(expression);
      if (!computed || computed.uses < 2) continue;
      const value = this.value(expression);
      computed.name = reuse?.newName();
      code += `${computed.name}=${value};`;
    }
    code += write();
    this.reuse = undefined;
    return code;
  }

  value(expression: Expression): string {
    const name = this.reuse?.values.get(expression)?.name;
    if (name) return name;
    const { type } = expression;
    switch (expression.kind) {
      case 'constant':
        return literal(expression.value);
      case 'read':
        return this.places.register(expression.variable) ?? this.load(type, this.places.address(expression.variable));
      case 'load':
        return this.load(type, this.value(expression.address));
      case 'address':
        return this.places.address(expression.variable);
      case 'procedure':
        return literal(this.places.procedure(expression.procedure));
      case 'field':
        return `(${this.value(expression.base)}+${literal(expression.offset)})`;
      case 'element':
        return `(${this.value(expression.base)}+${this.as('ptr', expression.index)}*${literal(expression.stride)})`;
      case 'unary': {
        const operand = this.value(expression.operand);
        if (isFloat(type)) return `(-${operand})`;
        const first = literal(expression.operator === 'negate' ? 0 : fitted(type, -1));
        return this.operation('subtract', type, first, operand);
      }
      case 'binary': {
        const { operator, left, right } = expression;
        const divides = operator === 'divide' || operator === 'remainder';
        const mayTrap = divides && WRAPS[type] && (right.kind !== 'constant' || right.value === 0);
        const second = mayTrap ? this.call(nonZero, this.value(right)) : this.value(right);
        return this.operation(operator, type, this.value(left), second);
      }
      case 'compare':
        return `(${this.condition(expression)}?1:0)`;
      case 'convert':
        return this.as(type, expression.operand);
      case 'select':
        return `(${this.condition(expression.condition)}?${this.value(expression.ifTrue)}:${this.value(expression.ifFalse)})`;
      case 'pure':
        return this.fit(
          type,
          this.call(expression.apply, ...expression.operands.map((operand) => this.value(operand))),
        );
    }
  }

  condition(expression: Expression): string {
    if (expression.kind !== 'compare') return `(${this.value(expression)}!==0)`;
    const { operator, left, right } = expression;
    const symbol = operator === '==' || operator === '!=' ? `${operator}=` : operator;
    return `(${this.value(left)}${symbol}${this.value(right)})`;
  }

  as(type: ScalarType, expression: Expression): string {
    return this.convert(expression.type, type, this.value(expression));
  }

  convert(from: ScalarType, to: ScalarType, code: string): string {
    if (from === to) return code;
    if (to === 'f64') return isLong(from) ? `Number(${code})` : code;
    if (to === 'f32' && !isLong(from)) return `Math.fround(${code})`;
    if (isFloat(from) && to === 'i32') return this.call(truncateToInt, code);
    if (isFloat(from) || to === 'f32') return this.call(convertValue, `"${from}"`, `"${to}"`, code);
    if (to === 'u64') return from[0] === 'u' ? code : this.call(asUnsigned, code);
    if (to === 'i64') return from === 'u64' ? this.call(asSigned, code) : code;
    if (to === 'ptr') return isLong(from) ? this.call(asOffset, code) : code;
    return `(${isLong(from) ? this.call(lowHalf, code) : code}${WRAPS[to]})`;
  }

  /** A value that Strobe's own code has computed, made exactly one of its type. */
  fit(type: ScalarType, code: string): string {
    if (type === 'f64' || type === 'ptr') return code;
    if (type === 'f32') return `Math.fround(${code})`;
    return this.call(fitted, `"${type}"`, code);
  }

  store(type: ScalarType, address: string, value: string): string {
    if (isLong(type)) return `${this.scope.nameOf(this.memory)}.setLong(${address},${value});`;
    return `${this.scope.nameOf(this.memory.view)}.set${ACCESSORS[type]}(${address}-${FIRST_ADDRESS},${value},true);`;
  }

  private call(callee: object, ...args: string[]): string {
    return `${this.scope.nameOf(callee)}(${args.join(',')})`;
  }

  private load(type: ScalarType, address: string): string {
    if (isLong(type)) return `${this.scope.nameOf(this.memory)}.long(${address},${type === 'i64'})`;
    return `${this.scope.nameOf(this.memory.view)}.get${ACCESSORS[type]}(${address}-${FIRST_ADDRESS},true)`;
  }

  private operation(operator: BinaryOperator, type: ScalarType, left: string, right: string): string {
    if (isLong(type)) return this.call(LONG_OPERATIONS[type][operator], left, right);
    if (isFloat(type)) return this.convert('f64', type, `(${left}${SYMBOLS[operator]}${right})`);
    if (operator === 'multiply') return `(Math.imul(${left},${right})${WRAPS[type]})`;
    const symbol = operator === 'shiftRight' && type === 'u32' ? '>>>' : SYMBOLS[operator];
    return `((${left}${symbol}${right})${WRAPS[type]})`;
  }
}
