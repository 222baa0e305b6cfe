/** What a kept statement does, as JavaScript in which `R` is the rank. */
import {
  type Expression,
  SCALAR_BYTES,
  type ScalarType,
  type Statement,
  type Value,
  type Variable,
} from '../ir/program';
import { NO_DATA } from '../ir/routine';
import { MPI_ADDRESSES } from '../mpi/interface';
import { Refused } from '../refusal';
import { FIRST_DROPPED } from '../run/memory';
import type { Rank } from '../run/rank';
import { type Context, type Node, writtenPlace } from '../slice/contexts';
import { isLibraryCall, type LibraryNode } from '../slice/dependences';
import { buffersOf } from '../slice/overruns';
import { parameterOf, receives, sends } from '../slice/pointsTo';
import { ExpressionWriter, literal } from './expressions';
import { SPEND_ON_LIBRARY, spendOnBytes } from './fuel';
import { ContextPlaces } from './layout';
import type { Module } from './module';
import { overrunGuard } from './overrunGuard';

type Of<Kind> = Extract<Statement, { kind: Kind }>;

function raise(reason: string, node: Node): never {
  throw new Refused('unsupported', reason, writtenPlace(node));
}

export class StatementWriter {
  readonly places: ContextPlaces;
  readonly expressions: ExpressionWriter;
  /** The variables that hold blocks which end with the call. */
  readonly automatics: string[] = [];
  /** The names of these two. */
  readonly memory: string;
  readonly supervisor: string;

  constructor(
    private readonly context: Context,
    private readonly module: Module,
  ) {
    const { slicer, scope, layout, supervisor } = module;
    this.places = new ContextPlaces(context, slicer, layout);
    this.expressions = new ExpressionWriter(scope, supervisor.memory, this.places);
    this.memory = scope.nameOf(supervisor.memory);
    this.supervisor = scope.nameOf(supervisor);
  }

  /** A `return` only sets `result`. */
  action(node: Node): string {
    const { statement } = node;
    const { expressions, memory, supervisor } = this;
    const { scope, slicer } = this.module;
    const value = (expression: Expression): string => expressions.value(expression);
    const withLength = (bytes: Expression, write: () => string): string => {
      const checks = this.guards(node).map(
        ({ address, guard }) => `${scope.nameOf({ guard })}.guard(R,${address},length);`,
      );
      const work = slicer.acting.has(node) ? spendOnBytes('length') + write() : '';
      return `{const length=${expressions.as('f64', bytes)};${checks.join('')}${work}}`;
    };
    if (isLibraryCall(node)) return this.libraryCall(node);
    switch (statement.kind) {
      case 'assign':
        return this.assign(statement.variable, value(statement.value));
      case 'store':
        return this.store(statement);
      case 'copy':
        return withLength(
          statement.bytes,
          () => `${memory}.copy(${value(statement.to)},${value(statement.from)},length);`,
        );
      case 'fill':
        return withLength(
          statement.bytes,
          () => `${memory}.fill(${value(statement.to)},${expressions.as('u8', statement.byte)},length);`,
        );
      case 'allocate':
        return this.allocate(node, statement);
      case 'free':
        return `${memory}.free(${value(statement.address)});`;
      case 'call':
        return this.call(node, statement);
      case 'return': {
        const { returns } = this.context.flow.procedure;
        const isUsed = this.module.slicer.returning.has(this.context);
        return isUsed && returns && statement.value ? `result=${expressions.as(returns, statement.value)};` : '';
      }
      case 'end':
        return `${supervisor}.end(R,${statement.fails});`;
      case 'unsupported': {
        const refusal = { raise: () => raise(statement.reason, node) };
        return `${this.module.scope.nameOf(refusal)}.raise();`;
      }
      default:
        return '';
    }
  }

  assign(variable: Variable, value: string): string {
    const register = this.places.register(variable);
    if (register) return `${register}=${value};`;
    return this.expressions.store(variable.type as ScalarType, this.places.address(variable), value);
  }

  private withResult(node: Node, result: Variable | undefined, type: ScalarType | undefined, code: string): string {
    if (!result?.type || !type || !this.module.slicer.liveResults.has(node)) return `${code};`;
    return this.assign(result, this.expressions.convert(type, result.type, `(${code})`));
  }

  private store({ address, value }: Of<'store'>): string {
    const { live, program } = this.module.slicer;
    const regions = program.pointers.regions(this.context, address, SCALAR_BYTES[value.type]);
    const [to, stored] = [this.expressions.value(address), this.expressions.value(value)];
    if (regions.every(({ storage }) => live.has(storage))) return this.expressions.store(value.type, to, stored);
    return `{const to=${to};if(to<${FIRST_DROPPED})${this.expressions.store(value.type, 'to', stored)}}`;
  }

  private allocate(node: Node, { result, bytes, resizes, endsWithCall }: Of<'allocate'>): string {
    const { memory, expressions } = this;
    const { slicer, dropped } = this.module;
    const length = expressions.as('f64', bytes);
    if (!slicer.live.has(slicer.program.pointers.heapOf(node))) {
      return this.withResult(node, result, 'ptr', `${this.supervisor}.drop(${dropped.of(node)},R,${length})`);
    }
    const block = resizes ? `${memory}.resize(${expressions.value(resizes)},length)` : `${memory}.allocate(length)`;
    const holder = endsWithCall ? `a${node.row}` : undefined;
    if (holder) this.automatics.push(holder);
    const taking = this.withResult(
      node,
      result,
      'ptr',
      holder ? `${memory}.free(${holder}),${holder}=${block}` : block,
    );
    return `{const length=${length};${taking}${resizes ? '' : spendOnBytes('length')}}`;
  }

  private call(node: Node, { callee, args, result }: Of<'call'>): string {
    const { slicer, pausing, layout, nameOf } = this.module;
    const invoke = (context: Context): string => {
      if (!slicer.entered.has(context)) return this.withResult(node, result, 'i32', '0');
      const { parameters, returns } = context.flow.procedure;
      const passed = parameters.flatMap((parameter, index) => {
        if (!slicer.live.has(slicer.program.tree.storageOf(context, parameter))) return [];
        return slicer.isLiveArgument(node, index)
          ? this.expressions.as(parameter.type as ScalarType, args[index])
          : '0';
      });
      const code = `${pausing.has(context) ? 'yield*' : ''}${nameOf(context)}(${['R', ...passed].join(',')})`;
      return this.withResult(node, result, returns ?? 'i32', code);
    };
    if (callee.kind === 'procedure') return invoke(node.callees[0]);
    const cases = node.callees.map((each) => `case ${layout.pointerTo(each.flow.procedure)}:${invoke(each)}break;`);
    return `switch(${this.expressions.value(callee)}){${cases.join('')}default:${this.supervisor}.failCall();}`;
  }

  /** For each buffer that may overrun, and whose address the slice has. */
  private guards(node: Node) {
    const { slicer } = this.module;
    return buffersOf(node.statement).flatMap((buffer) => {
      const { pointer, argument } = buffer;
      const isUsed = argument === undefined ? slicer.acting.has(node) : slicer.isLiveArgument(node, argument);
      const guard = (isUsed || slicer.watched.get(node)?.has(pointer)) && overrunGuard(node, buffer, this.module);
      return guard ? { guard, argument, address: this.expressions.value(pointer) } : [];
    });
  }

  private libraryCall(node: LibraryNode): string {
    const { routine, args, result } = node.statement;
    const passed = args.map((_, argument) => this.libraryArgument(node, argument));
    const guards = this.guards(node);
    // The addresses go first, since a buffer that carries no data is passed as none.
    const guarded = {
      run(rank: Rank, ...all: Value[]) {
        const values = all.slice(guards.length);
        for (const [i, { guard, argument = 0 }] of guards.entries())
          guard(rank, Number(all[i]), parameterOf(routine, argument).span?.(rank, values) ?? 0);
        return routine.run(rank, ...values);
      },
    };
    const given = ['R', ...guards.map(({ address }) => address), ...passed];
    const call = `${this.module.scope.nameOf(guards.length > 0 ? guarded : routine)}.run(${given.join(',')})`;
    const entering = `${SPEND_ON_LIBRARY}R.site=${this.module.sites.of(node)};`;
    if (routine.blocks) return `${entering}if(${call})yield;`;
    const { returns } = routine;
    const isUsed = returns && this.module.slicer.liveResults.has(node);
    return entering + this.withResult(node, result, returns, isUsed ? this.expressions.fit(returns, call) : call);
  }

  private libraryArgument(node: LibraryNode, argument: number): string {
    const { slicer } = this.module;
    const expression = node.statement.args[argument];
    const { role } = parameterOf(node.statement.routine, argument);
    if (role === 'unused') return '0';
    if (slicer.isLiveArgument(node, argument)) return this.expressions.value(expression);
    const isPayload = sends(role) || receives(role);
    if (!isPayload || !slicer.program.pointers.mayBe(this.context, expression, 'MPI_IN_PLACE')) return literal(NO_DATA);
    const inPlace = MPI_ADDRESSES.get('MPI_IN_PLACE');
    return `(${this.expressions.value(expression)}===${inPlace}?${inPlace}:${NO_DATA})`;
  }
}
