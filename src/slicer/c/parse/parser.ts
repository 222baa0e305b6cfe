import { Cursor } from './cursor';
import { parseExternal, parseInitialiserList, parseTypeName } from './declarations';
import { parseAssignment, parseConditional, parseExpression } from './expressions';
import { SPECIFIERS } from './keywords';
import { parseBlock } from './statements';
import type { InitialiserList, Node, Statement, TypeName, Unit } from './syntax';

/** Knows which names are types, and joins the parts of the grammar, which call each other. */
export class Parser extends Cursor {
  /** Whether each name in scope is a type. */
  private readonly scopes = [new Map<string, boolean>()];

  /** Puts what another unit declared in scope, around this one's own names. */
  seeing(outer: Parser): this {
    this.scopes.unshift(outer.scopes[0]);
    return this;
  }

  unit(): Unit {
    const unit: Unit = [];
    while (this.token.kind !== 'end') {
      const external = parseExternal(this);
      if (external) unit.push(external);
    }
    return unit;
  }

  expression(): Node {
    return parseExpression(this);
  }

  assignment(): Node {
    return parseAssignment(this);
  }

  conditional(): Node {
    return parseConditional(this);
  }

  typeName(): TypeName {
    return parseTypeName(this);
  }

  initialiserList(): InitialiserList {
    return parseInitialiserList(this);
  }

  block(): Statement[] {
    return parseBlock(this);
  }

  scoped<Result>(parse: () => Result): Result {
    this.scopes.push(new Map());
    try {
      return parse();
    } finally {
      this.scopes.pop();
    }
  }

  declare(name: string, isType: boolean): void {
    this.scopes[this.scopes.length - 1].set(name, isType);
  }

  /** Undefined for a name that is not declared. */
  isType(name: string): boolean | undefined {
    return this.scopes.findLast((scope) => scope.has(name))?.get(name);
  }

  seesType(ahead = 0): boolean {
    const { text } = this.peek(ahead);
    return SPECIFIERS.has(text) || (this.seesName(ahead) && (this.isType(text) ?? this.seesForeignType(ahead)));
  }

  /** A name that no declaration gave, where only a type makes sense: it is from a header that was skipped. */
  private seesForeignType(ahead: number): boolean {
    let next = ahead + 1;
    if (this.seesName(next) || SPECIFIERS.has(this.peek(next).text)) return true;
    const before = this.peek(ahead - 1).text;
    if (before === '(' && this.peek(next).text === ')') {
      const isOperand = this.seesName(next + 1) || this.peek(next + 1).kind === 'number';
      return isOperand && this.peek(ahead - 2).kind !== 'name';
    }
    while (this.peek(next).text === '*') next++;
    if (next === ahead + 1) return false;
    const { text } = this.peek(next);
    if (text === ')' || text === ',' || text === 'const' || text === 'restrict') return true;
    return before !== '(' || this.peek(ahead - 2).text === 'for';
  }
}
