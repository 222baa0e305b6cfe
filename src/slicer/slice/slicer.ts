/** Live-propagation slicing (Zhai et al., 2009): keeps what the envelopes of MPI calls depend on, to a fixed point. */
import type { Tie } from '../../model/prediction';
import { operandsOf } from '../ir/expressions';
import { expressionsOf } from '../ir/flow';
import { type Expression, SCALAR_BYTES } from '../ir/program';
import { isFloat } from '../run/arithmetic';
import type { Context, Node } from './contexts';
import { type Dependences, isLibraryCall, type LibraryNode, type Write } from './dependences';
import { Journal } from './journal';
import { Liveness } from './liveness';
import { parameterOf, receives, sends } from './pointsTo';
import type { Region, Storage } from './storage';

/** Why a statement is kept: for its own sake, or for what is `next` on the way to an MPI call. */
export interface Reason {
  tie: Tie;
  next?: Step;
  name?: string;
}

export interface Step extends Reason {
  node: Node;
  /** The step nearest to the MPI call whose data this one serves. */
  consumer?: Step;
}

function stepAt(node: Node, reason: Reason): Step {
  const { tie, next } = reason;
  return { ...reason, node, consumer: next?.consumer ?? (tie === 'data' ? next : undefined) };
}

/** Sees each addition to the slice before it is followed further, and can stop the slicer by giving false. */
export interface Watcher {
  keeps(node: Node): boolean;
  reads(storage: Storage, user: Node): boolean;
  marks(node: LibraryNode): boolean;
}

export class Slicer {
  readonly kept = new Map<Node, Step>();
  /** Those of them that do their work. The others only look for an overrun. */
  readonly acting = new Set<Node>();
  /** The buffers that have a live neighbour. */
  readonly watched = new Map<Node, Set<Expression>>();
  /** These keep their storage. */
  readonly live = new Set<Storage>();
  /** The contexts that hold a kept statement, and those whose result is used. */
  readonly entered = new Set<Context>();
  readonly returning = new Set<Context>();
  readonly liveResults = new Set<Node>();
  /** Library calls whose payload is sent, or is received, and why. */
  readonly sending = new Map<Node, Step>();
  readonly receiving = new Map<Node, Step>();
  /** Statements that load floating-point numbers from an array. */
  readonly numerical = new Set<Node>();
  private readonly liveArguments = new Map<Node, Set<number>>();
  private readonly ending = new Set<Node>();
  readonly journal = new Journal();
  private readonly liveness: Liveness;
  /** First in, first out, so that chains of reasons come out short. */
  private tasks: (() => void)[] = [];
  private watcher?: Watcher;
  private isStopped = false;

  constructor(readonly program: Dependences) {
    this.liveness = new Liveness(program, this.journal);
  }

  /** Follows all that `start` keeps. If the watcher objects, nothing is kept. */
  extend(watcher: Watcher, start: () => void): boolean {
    return this.journal.tentatively(() => {
      this.watcher = watcher;
      this.isStopped = false;
      this.tasks = [];
      start();
      for (const task of this.tasks) {
        if (this.isStopped) break;
        task();
      }
      return !this.isStopped;
    });
  }

  isLiveArgument(node: Node, argument: number): boolean {
    return this.liveArguments.get(node)?.has(argument) ?? false;
  }

  keep(node: Node, reason: Reason): void {
    if (!this.journal.add(this.acting, node)) return;
    this.tasks.push(() => this.needOperands(node));
    this.reach(node, reason);
  }

  /** Makes a call carry what it sends, for a receiver that needs it. */
  markSend(node: LibraryNode, receiver: Node): void {
    const reason: Reason = { tie: 'message', next: this.receiving.get(receiver) ?? this.kept.get(receiver) };
    const step = receiver === node && reason.next ? reason.next : stepAt(node, reason);
    if (!this.journal.put(this.sending, node, step)) return;
    this.heed(this.watcher?.marks(node));
    const { context, statement } = node;
    const { pointers, starts } = this.program;
    const roles = statement.args.map((_, argument) => parameterOf(statement.routine, argument).role);
    const own = roles.indexOf('send');
    const isInPlace = own < 0 || pointers.mayBe(context, statement.args[own], 'MPI_IN_PLACE');
    const users = statement.routine.persistent === 'prepares' ? starts : [node];
    this.keep(node, reason);
    this.needPlaces(node);
    roles.forEach((role, argument) => {
      if (role !== 'send' && !(receives(role) && isInPlace)) return;
      this.needArgument(node, argument);
      for (const region of pointers.argumentRegions(context, statement, argument)) {
        for (const user of users) this.read(region, user, step);
      }
    });
  }

  private reach(node: Node, reason: Reason): void {
    if (!this.journal.put(this.kept, node, stepAt(node, reason))) return;
    this.heed(this.watcher?.keeps(node));
    this.tasks.push(() => this.keepDeciders(node));
  }

  /** Keeps what shows whether a buffer overruns, and none of its data. */
  private watch({ node, pointer }: NonNullable<Write['beyond']>, reason: Reason): void {
    const { statement } = node;
    const watched = this.watched.get(node) ?? new Set();
    this.watched.set(node, watched);
    if (!this.journal.add(watched, pointer)) return;
    if (statement.kind === 'copy' || statement.kind === 'fill') {
      this.reach(node, reason);
      this.need(statement.bytes, node);
    } else this.keep(node, reason);
    this.need(pointer, node);
  }

  private heed(isAllowed: boolean | undefined): void {
    if (isAllowed === false) this.isStopped = true;
  }

  private keepDeciders(node: Node): void {
    const { context } = node;
    for (const row of this.program.controlOf(context).deciders[node.row]) {
      const decider = context.nodes[row];
      this.keep(decider, { tie: 'control', next: this.kept.get(node) });
      if (decider.callees.length > 0) this.keepEnds(decider, node);
    }
    if (!this.journal.add(this.entered, context)) return;
    for (const call of this.program.callersOf(context)) this.keep(call, { tie: 'call', next: this.kept.get(node) });
  }

  /** `user` runs only if the call does not end the rank. */
  private keepEnds(call: Node, user: Node): void {
    if (!this.journal.add(this.ending, call)) return;
    for (const callee of call.callees) {
      for (const row of this.program.controlOf(callee).enders) {
        this.keep(callee.nodes[row], { tie: 'control', next: this.kept.get(user) });
        this.tasks.push(() => this.keepEnds(callee.nodes[row], user));
      }
    }
  }

  private needOperands(node: Node): void {
    const { context, statement } = node;
    if (isLibraryCall(node)) this.needEnvelope(node);
    else if (statement.kind === 'call') this.need(statement.callee, node);
    else if (statement.kind !== 'return' && statement.kind !== 'unsupported') {
      for (const expression of expressionsOf(statement)) this.need(expression, node);
    }
    if (statement.kind !== 'copy') return;
    for (const region of this.program.pointers.rangeRegions(context, statement, statement.from)) {
      this.read(region, node);
    }
  }

  private needEnvelope(node: LibraryNode): void {
    const { context, statement } = node;
    const { pointers } = this.program;
    statement.args.forEach((pointer, argument) => {
      const { role, placesData } = parameterOf(statement.routine, argument);
      if (placesData) return;
      if (role === 'value' || role === 'address') this.needArgument(node, argument);
      else if (role === 'in' || role === 'inOut') this.readThrough(node, argument);
      // Being in place changes which of a collective's counts hold.
      else if ((sends(role) || receives(role)) && pointers.mayBe(context, pointer, 'MPI_IN_PLACE'))
        this.need(pointer, node);
    });
    if (statement.routine.state) this.read(pointers.libraryStorage(statement.routine.state).whole, node);
  }

  private needPlaces(node: LibraryNode): void {
    node.statement.args.forEach((_, argument) => {
      const { role, placesData } = parameterOf(node.statement.routine, argument);
      if (placesData && role === 'value') this.needArgument(node, argument);
      else if (placesData) this.readThrough(node, argument);
    });
  }

  private readThrough(node: LibraryNode, argument: number): void {
    this.needArgument(node, argument);
    for (const region of this.program.pointers.argumentRegions(node.context, node.statement, argument)) {
      this.read(region, node);
    }
  }

  private needArgument(node: Node, argument: number, step?: Step): void {
    const { statement } = node;
    if (statement.kind !== 'call' && statement.kind !== 'library') return;
    const live = this.liveArguments.get(node) ?? new Set();
    this.liveArguments.set(node, live);
    if (argument < statement.args.length && this.journal.add(live, argument))
      this.need(statement.args[argument], node, step);
  }

  private need(expression: Expression, user: Node, step?: Step): void {
    const { tree, pointers } = this.program;
    if (expression.kind === 'read') this.read(tree.storageOf(user.context, expression.variable).whole, user, step);
    if (expression.kind === 'load') {
      for (const region of pointers.regions(user.context, expression.address, SCALAR_BYTES[expression.type])) {
        if (isFloat(expression.type) && isLarge(region.storage)) this.journal.add(this.numerical, user);
        this.read(region, user, step);
      }
    }
    for (const operand of operandsOf(expression)) this.need(operand, user, step);
  }

  private read(region: Region, user: Node, next = this.kept.get(user)): void {
    const { storage } = region;
    if (this.journal.add(this.live, storage)) this.heed(this.watcher?.reads(storage, user));
    const reason: Reason = { tie: 'data', next, name: storage.name || undefined };
    this.tasks.push(() =>
      this.liveness.spread(region, user, {
        write: (node, write) => (write.beyond ? this.watch(write.beyond, reason) : this.keepWrite(node, write, reason)),
        parameter: (context, index) => {
          for (const call of this.program.callersOf(context)) {
            this.keep(call, reason);
            this.needArgument(call, index, stepAt(call, reason));
          }
        },
      }),
    );
  }

  private keepWrite(node: Node, { through, isResult }: Write, reason: Reason): void {
    this.keep(node, reason);
    if (isResult && this.journal.add(this.liveResults, node)) {
      for (const callee of node.callees) this.keepReturns(callee, stepAt(node, reason));
    }
    if (!through || !isLibraryCall(through.node)) return;
    const call = through.node;
    const { routine } = call.statement;
    this.needArgument(call, through.argument);
    const { role } = parameterOf(routine, through.argument);
    if (!receives(role) || !this.journal.put(this.receiving, call, stepAt(call, reason))) return;
    this.heed(this.watcher?.marks(call));
    this.needPlaces(call);
    const sendsToo = routine.parameters.some((parameter) => sends(parameter.role));
    if (sendsToo && !routine.sendsApart) this.markSend(call, call);
  }

  private keepReturns(callee: Context, call: Step): void {
    if (!this.journal.add(this.returning, callee)) return;
    for (const row of this.program.controlOf(callee).predecessors[callee.flow.exit]) {
      const node = callee.nodes[row];
      if (node.statement.kind !== 'return' || !node.statement.value) continue;
      this.keep(node, { tie: 'data', next: call, name: callee.flow.procedure.name || undefined });
      this.need(node.statement.value, node);
    }
  }
}

const SMALL_BYTES = 4096;

export function isLarge({ kind, bytes, variable }: Storage): boolean {
  return kind === 'heap' || (kind === 'variable' && bytes > SMALL_BYTES && variable?.storage !== 'constant');
}
