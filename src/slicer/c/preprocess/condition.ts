import { Refused } from '../../refusal';
import { COMPARE } from '../../run/arithmetic';
import { MAX_CHAIN, tooDeep } from '../limits';
import { Parser } from '../parse/parser';
import { isComparison, type Node } from '../parse/syntax';
import type { Token } from './tokens';

/** `#if` computes in the widest integer types. */
interface Widest {
  value: bigint;
  isUnsigned: boolean;
}

const widest = (value: bigint, isUnsigned: boolean): Widest => ({
  value: isUnsigned ? BigInt.asUintN(64, value) : BigInt.asIntN(64, value),
  isUnsigned,
});

const flag = (holds: boolean): Widest => widest(holds ? 1n : 0n, false);

const OPERATIONS = new Map<string, (left: bigint, right: bigint) => bigint>([
  ['+', (left, right) => left + right],
  ['-', (left, right) => left - right],
  ['*', (left, right) => left * right],
  ['/', (left, right) => left / right],
  ['%', (left, right) => left % right],
  ['&', (left, right) => left & right],
  ['|', (left, right) => left | right],
  ['^', (left, right) => left ^ right],
]);

/** The tokens are what is left of the condition when its macros are expanded. */
export function conditionHolds(tokens: Token[], directive: Token): boolean {
  const malformed = (): Refused => new Refused('source', 'The condition is not an integer expression.', directive);

  function evaluate(node: Node, depth: number): Widest {
    if (depth > MAX_CHAIN) throw tooDeep('Operators are', MAX_CHAIN, directive);
    const of = (operand: Node): Widest => evaluate(operand, depth + 1);
    if (node.kind === 'integer') return widest(node.value, node.isUnsigned || node.value >= 2n ** 63n);
    if (node.kind === 'conditional' && node.ifTrue) return of(of(node.condition).value ? node.ifTrue : node.ifFalse);
    if (node.kind === 'unary') {
      const { value, isUnsigned } = of(node.operand);
      if (node.operator === '!') return flag(value === 0n);
      if (node.operator === '~') return widest(~value, isUnsigned);
      if (node.operator === '-' || node.operator === '+')
        return widest(node.operator === '-' ? -value : value, isUnsigned);
    }
    if (node.kind !== 'binary') throw malformed();
    const { operator } = node;
    const left = of(node.left);
    if (operator === '&&') return flag(left.value !== 0n && of(node.right).value !== 0n);
    if (operator === '||') return flag(left.value !== 0n || of(node.right).value !== 0n);
    const right = of(node.right);
    if (operator === '<<') return widest(left.value << (right.value & 63n), left.isUnsigned);
    if (operator === '>>') return widest(left.value >> (right.value & 63n), left.isUnsigned);
    const isUnsigned = left.isUnsigned || right.isUnsigned;
    const [first, second] = [left, right].map(({ value }) => widest(value, isUnsigned).value);
    if (isComparison(operator)) return flag(COMPARE[operator](first, second));
    if (second === 0n && '/%'.includes(operator))
      throw new Refused('source', 'The condition divides by zero.', directive);
    return widest(OPERATIONS.get(operator)?.(first, second) ?? second, isUnsigned);
  }

  if (tokens.length === 0) throw malformed();
  const parser = new Parser(
    tokens.map((token) => (token.kind === 'name' ? { ...token, kind: 'number', text: '0' } : token)),
  );
  const node = parser.expression();
  if (parser.token.kind !== 'end') throw malformed();
  return evaluate(node, 0).value !== 0n;
}
