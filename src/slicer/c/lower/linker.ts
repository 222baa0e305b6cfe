import { pointerTo } from '../../ir/expressions';
import { BUILT_IN, type Place, type Procedure, type Variable } from '../../ir/program';
import { Refused } from '../../refusal';
import type { Budget } from '../limits';
import type { FunctionDefinition, Unit } from '../parse/syntax';
import { quote } from '../preprocess/tokens';
import { declareFunction, lowerDeclaration } from './declarations';
import { lowerForwarder, lowerFunction } from './functions';
import { Lowering } from './lowering';
import { nativeNamed } from './natives';
import { type Callable, type DeclaredFunction, type Entity, Scope } from './scope';
import { derive, hasAttribute, resolveBase } from './typeSyntax';

/**
 * Joins the units and the library. All that the units declare is known before any body is lowered, so a call reaches
 * its definition whether or not it was declared. The library's functions are lowered only if they are used.
 */
export class Linker {
  readonly variables = new Map<string, Variable>();
  readonly initialisedAt = new Map<Variable, Place>();
  readonly constructors = new Set<Callable>();
  private readonly library = new Scope();
  /** Builds the entry, which sets the static variables. */
  readonly start: Lowering = new Lowering(this, { name: '', parameters: [], body: [] }, this.library);
  private readonly external = new Map<string, Callable>();
  private readonly written: Procedure[] = [];
  /** How to lower each procedure that is needed. */
  private readonly needed = new Map<Procedure, () => void>();

  /** Only in a program that `hasExitHandlers` does an exit call anything. */
  constructor(
    library: Unit,
    readonly budget: Budget,
    private readonly hasExitHandlers: boolean,
  ) {
    this.declare(library, this.library);
  }

  add(unit: Unit): void {
    this.declare(unit, new Scope(this.library, true));
  }

  finish(): { entry: Procedure; procedures: Procedure[] } {
    const main = this.external.get('main');
    if (!main?.definition) throw new Refused('source', 'None of the files given defines main.');
    const { start } = this;
    const run = start.apart(() => {
      for (const { procedure } of this.constructors)
        start.add({ kind: 'call', callee: pointerTo(procedure), args: [] });
      const args = ['__argument_count', '__arguments', '__environment']
        .slice(0, main.definition?.type.parameters.length)
        .map((name) => start.value({ kind: 'call', callee: { kind: 'name', name }, args: [] }).value);
      start.add({ kind: 'call', callee: pointerTo(main.procedure), args });
      this.runExitHandlers(start);
    });
    for (const lower of this.needed.values()) lower();
    start.append(run.statements);
    return { entry: start.procedure, procedures: this.written };
  }

  callable(name: string, isInternal = false): Callable {
    const callable = (!isInternal && this.external.get(name)) || {
      name,
      procedure: { name: '', parameters: [], body: [] },
    };
    if (!isInternal) this.external.set(name, callable);
    return callable;
  }

  /** The user's definition, or else the library's. */
  implementation(callable: Callable): Callable {
    if (callable.definition) return callable;
    const builtIn = this.library.entities.get(callable.name.replace(/^__builtin_/, ''));
    return builtIn?.kind === 'function' ? builtIn.callable : callable;
  }

  /** What a name that is not in scope stands for, if it is a function that the program or the library has. */
  implicitFunction(name: string): Entity | undefined {
    const isKnown = this.external.get(name)?.definition || nativeNamed(name);
    return isKnown ? { kind: 'function', callable: this.callable(name) } : undefined;
  }

  /** What a name in scope stands for. A definition in another unit goes before the library's. */
  resolve(scope: Scope, name: string): Entity | undefined {
    const entity = scope.find(name);
    const isOverridden =
      !scope.isLibrary && entity === this.library.entities.get(name) && this.external.get(name)?.definition;
    return isOverridden ? { kind: 'function', callable: this.callable(name) } : entity;
  }

  procedureOf(declared: DeclaredFunction, at: Place): Procedure {
    const { procedure, definition } = this.implementation(declared.callable);
    if (this.needed.has(procedure)) return procedure;
    this.needed.set(procedure, () => {
      const cx = new Lowering(this, procedure, new Scope(definition?.scope ?? this.library));
      if (definition) lowerFunction(cx, definition.syntax, definition.type);
      else lowerForwarder(cx, declared, at);
    });
    return procedure;
  }

  runExitHandlers(cx: Lowering): void {
    if (this.hasExitHandlers)
      cx.effect({ kind: 'call', callee: { kind: 'name', name: '__run_exit_handlers' }, args: [] });
  }

  definedTwice(name: string, first: Place, second: Place): Refused {
    const places = [first, second].map(({ file, line }) => ({ file, line, message: `defines ${name}` }));
    return new Refused('source', `${quote(name)} is defined twice: give the files of one program only.`, places);
  }

  private declare(unit: Unit, scope: Scope): void {
    const { start } = this;
    for (const item of unit) {
      start.using({ scope, at: item.at }, () =>
        item.kind === 'declaration' ? lowerDeclaration(start, item) : this.define(item, scope),
      );
    }
  }

  private define(syntax: FunctionDefinition, scope: Scope): void {
    const { start } = this;
    const { specifiers, declarator, at } = syntax;
    const type = derive(start, resolveBase(start, specifiers), declarator, true);
    if (type.kind !== 'function') throw start.fault('Something that is not a function has a body.');
    const callable = declareFunction(start, specifiers, declarator, type);
    const earlier = callable.definition?.syntax;
    if (earlier) {
      if (earlier.at === at || specifiers.isInline || hasAttribute(specifiers.attributes, 'weak')) return;
      if (!earlier.specifiers.isInline && !hasAttribute(earlier.specifiers.attributes, 'weak')) {
        throw this.definedTwice(callable.name, earlier.at, at);
      }
    }
    callable.definition = { syntax, type, scope };
    if (scope.isLibrary) return;
    callable.procedure.name = callable.name;
    if (!earlier) this.written.push(callable.procedure);
    // A static initialiser may have pointed to it while it had no definition.
    this.needed.delete(callable.procedure);
    this.procedureOf({ callable }, BUILT_IN);
  }
}
