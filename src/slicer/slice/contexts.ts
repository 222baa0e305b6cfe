/**
 * The program as a tree of calls. Each call gets its own copy of the procedure, so that what is live for one caller is
 * not for all: an allocation wrapper makes a new site each time, and a shared exchange marks only the calls that need it.
 */
import { type Flow, flowOf } from '../ir/flow';
import { loopsAround } from '../ir/graph';
import { BUILT_IN, type Expression, type Procedure, type Statement, type Variable } from '../ir/program';
import { type Region, Storage } from './storage';

/** Past so many statements in all, a procedure's further calls share one copy. Short ones go on twice as long. */
const COPY_BUDGETS = { many: 200_000, few: 2_000 };
const SHORT_PROCEDURE = 60;
const EXIT: Statement = { kind: 'label', label: -1, at: BUILT_IN };

export type Copies = keyof typeof COPY_BUDGETS;

export interface Write {
  region: Region;
  /** It surely replaces the whole region. */
  kills?: boolean;
  /** The library call and argument that it is written through. For a persistent request that is an earlier call. */
  through?: { node: Node; argument: number };
  isResult?: boolean;
  /** It is only written if this buffer overruns. For a persistent request the node is an earlier call. */
  beyond?: { node: Node; pointer: Expression };
}

/** A statement in one context. */
export interface Node {
  context: Context;
  row: number;
  statement: Statement;
  callees: Context[];
  /** Held here since liveness asks for them at every step. */
  writes: Write[] | undefined;
}

export class Context {
  /** By row, the exit too. */
  readonly nodes: Node[];
  /** The first is the call that it was made for. */
  readonly callers: Node[] = [];
  /** Several of its calls may be open at once. */
  isRecursive = false;

  constructor(readonly flow: Flow) {
    this.nodes = [...flow.procedure.body, EXIT].map((statement, row) => ({
      context: this,
      row,
      statement,
      callees: [],
      writes: undefined,
    }));
  }
}

export class CallTree {
  readonly root: Context;
  /** A context comes after the one that first calls it. */
  readonly contexts: Context[] = [];
  private readonly flows = new Map<Procedure, Flow>();
  private readonly shared = new Map<Procedure, Context>();
  private readonly statics = new Map<Variable, Storage>();
  private readonly locals = new Map<Context, Map<Variable, Storage>>();
  private readonly owners = new Map<Storage, Context>();
  private nodeCount = 0;

  constructor(
    entry: Procedure,
    readonly copies: Copies = 'many',
  ) {
    this.root = this.copy(entry);
  }

  /** The context in which `call` runs `procedure`. */
  enter(call: Node, procedure: Procedure): Context {
    const known = call.callees.find(({ flow }) => flow.procedure === procedure);
    if (known) return known;
    const callee = this.openCall(call, procedure) ?? this.copyOrShare(procedure);
    call.callees.push(callee);
    callee.callers.push(call);
    return callee;
  }

  storageOf(context: Context, variable: Variable): Storage {
    const isLocal = variable.storage === 'local';
    const known = isLocal ? (this.locals.get(context) as Map<Variable, Storage>) : this.statics;
    let storage = known.get(variable);
    if (!storage) {
      storage = new Storage('variable', variable.name, variable.bytes);
      storage.variable = variable;
      known.set(variable, storage);
      if (isLocal) this.owners.set(storage, context);
    }
    return storage;
  }

  /** The context of a local variable. */
  ownerOf(storage: Storage): Context | undefined {
    return this.owners.get(storage);
  }

  /** Only its own call of its procedure can reach it. */
  isPrivate(storage: Storage): boolean {
    const owner = this.owners.get(storage);
    return owner !== undefined && !owner.flow.addressed.has(storage.variable as Variable);
  }

  /** It stands for one place in a rank's memory, so that a write to it replaces what was there. */
  isSingle(storage: Storage): boolean {
    return storage.kind === 'variable' && (this.isPrivate(storage) || !this.owners.get(storage)?.isRecursive);
  }

  /** Once all calls are known. What remains when leaves and roots are peeled off holds every cycle. */
  findRecursion(): void {
    const callees = (context: Context): Context[] => context.nodes.flatMap((node) => node.callees);
    const callers = (context: Context): Context[] => context.callers.map((node) => node.context);
    const remaining = new Set(this.contexts);
    for (const [before, after] of [
      [callers, callees],
      [callees, callers],
    ]) {
      const degrees = new Map(this.contexts.map((context) => [context, before(context).length]));
      const peeled = this.contexts.filter((context) => degrees.get(context) === 0);
      for (const context of peeled) {
        remaining.delete(context);
        for (const next of after(context)) {
          const degree = (degrees.get(next) as number) - 1;
          degrees.set(next, degree);
          if (degree === 0) peeled.push(next);
        }
      }
    }
    for (const context of remaining) context.isRecursive = true;
  }

  private openCall(call: Node, procedure: Procedure): Context | undefined {
    return callStack(call).find(({ context }) => context.flow.procedure === procedure)?.context;
  }

  private copyOrShare(procedure: Procedure): Context {
    const budget = COPY_BUDGETS[this.copies] * (procedure.body.length <= SHORT_PROCEDURE ? 2 : 1);
    if (this.nodeCount < budget) return this.copy(procedure);
    const context = this.shared.get(procedure) ?? this.copy(procedure);
    this.shared.set(procedure, context);
    return context;
  }

  private copy(procedure: Procedure): Context {
    const flow = this.flows.get(procedure) ?? flowOf(procedure);
    this.flows.set(procedure, flow);
    const context = new Context(flow);
    this.nodeCount += context.nodes.length;
    this.contexts.push(context);
    this.locals.set(context, new Map());
    return context;
  }
}

/** A statement and the calls that first led to it, innermost first. */
export function callStack(node: Node): Node[] {
  const stack: Node[] = [];
  for (let each: Node | undefined = node; each; each = each.context.callers[0]) stack.push(each);
  return stack;
}

/** The headers of the loops that repeat a statement, its callers' too, innermost first. */
export function repeatingLoops(node: Node): Node[] {
  return callStack(node).flatMap(({ context, row }) =>
    loopsAround(context.flow.loops, row).map((header) => context.nodes[header]),
  );
}

/** These contexts and all that call them, directly or not. */
export function withCallers(contexts: Iterable<Context>): Set<Context> {
  const found = new Set(contexts);
  for (const { callers } of found) for (const { context } of callers) found.add(context);
  return found;
}

/** The innermost statement of its call stack that the user wrote. */
export function writtenPlace(node: Node): Statement['at'] {
  return callStack(node).find(({ statement }) => statement.at.line > 0)?.statement.at ?? BUILT_IN;
}
