/** All that is known of a program before anything is live: its calls, pointers, control, and what each statement sets. */

import type { Flow } from '../ir/flow';
import { type Procedure, SCALAR_BYTES, type Statement, type Variable } from '../ir/program';
import { CallTree, type Context, type Copies, type Node, type Write, withCallers } from './contexts';
import { type Control, findControl } from './control';
import { buffersOf, neighboursOf } from './overruns';
import { type LibraryCall, PointsTo, parameterOf, receives, sends } from './pointsTo';
import type { Storage } from './storage';

export type { Write };

export type LibraryNode = Node & { statement: LibraryCall };

export function isLibraryCall(node: Node): node is LibraryNode {
  return node.statement.kind === 'library';
}

const NO_WRITES: Write[] = [];

export class Dependences {
  readonly tree: CallTree;
  readonly pointers: PointsTo;
  /** The statements that a run in which no check fails may reach. */
  readonly reached = new Set<Node>();
  /** Those that start persistent requests. */
  readonly starts: Node[] = [];
  private readonly controls: Map<Flow, Control>;
  private readonly directWriters = new Map<Storage, Set<Context>>();
  private readonly allWriters = new Map<Storage, Set<Context>>();

  constructor(entry: Procedure, runningOn: ReadonlySet<Statement> = new Set(), copies?: Copies) {
    this.tree = new CallTree(entry, copies);
    this.pointers = new PointsTo(this.tree, runningOn);
    this.controls = findControl(this.tree);
    const entered = new Set([this.tree.root]);
    for (const context of entered) {
      for (const row of this.controlOf(context).order) {
        this.reached.add(context.nodes[row]);
        for (const callee of context.nodes[row].callees) entered.add(callee);
      }
    }
    const deferred: Write[] = [];
    for (const node of this.reached) {
      const writes = [...this.findWrites(node), ...this.overruns(node)];
      const role = isLibraryCall(node) && node.statement.routine.persistent;
      if (role === 'starts') this.starts.push(node);
      if (role === 'prepares')
        deferred.push(...writes.filter(({ through, beyond }) => beyond || (through && isPayload(through))));
      this.record(node, writes);
    }
    for (const node of this.starts) this.record(node, deferred);
  }

  controlOf({ flow }: Context): Control {
    return this.controls.get(flow) as Control;
  }

  callersOf({ callers }: Context): Node[] {
    return callers.filter((node) => this.reached.has(node));
  }

  writesOf(node: Node): Write[] {
    return node.writes ?? NO_WRITES;
  }

  /** The contexts that may write to it, themselves or in their callees. */
  writersOf(storage: Storage): Set<Context> {
    const writers = this.allWriters.get(storage) ?? withCallers(this.directWriters.get(storage) ?? []);
    this.allWriters.set(storage, writers);
    return writers;
  }

  private record(node: Node, writes: Write[]): void {
    if (writes.length === 0) return;
    node.writes = node.writes ? [...node.writes, ...writes] : writes;
    for (const { region } of writes) {
      const { storage } = region;
      if (this.tree.isPrivate(storage)) continue;
      this.directWriters.set(storage, (this.directWriters.get(storage) ?? new Set<Context>()).add(node.context));
    }
  }

  private findWrites(node: Node): Write[] {
    const { context, statement } = node;
    const { pointers, tree } = this;
    const set = (variable: Variable | undefined): Write[] => {
      if (!variable) return [];
      const storage = tree.storageOf(context, variable);
      return [{ region: storage.whole, kills: tree.isSingle(storage), isResult: true }];
    };
    switch (statement.kind) {
      case 'assign':
        return set(statement.variable);
      case 'store': {
        const [target, ...others] = pointers.targets(context, statement.address);
        const kills =
          target && others.length === 0 && !target.within && target.period === 0 && tree.isSingle(target.storage);
        const regions = pointers.regions(context, statement.address, SCALAR_BYTES[statement.value.type]);
        return regions.map((region) => ({ region, kills }));
      }
      case 'copy':
      case 'fill':
        return pointers.rangeRegions(context, statement, statement.to).map((region) => ({ region }));
      case 'allocate':
      case 'call':
        return set(statement.result);
      case 'library':
        return [...set(statement.result), ...this.libraryWrites(node, statement)];
      case 'unsupported': {
        const changed = pointers.reachable(context, statement.changes);
        const writable = changed.filter(({ variable }) => variable?.storage !== 'constant');
        return [...set(statement.result), ...writable.map(({ whole }) => ({ region: whole }))];
      }
      default:
        return NO_WRITES;
    }
  }

  private overruns(node: Node): Write[] {
    const { context, statement } = node;
    return buffersOf(statement).flatMap(({ pointer, isWritten }) =>
      isWritten
        ? neighboursOf(this, context, statement, pointer).map((region) => ({ region, beyond: { node, pointer } }))
        : [],
    );
  }

  private libraryWrites(node: Node, call: LibraryCall): Write[] {
    const { routine, args } = call;
    const writes = args.flatMap((_, argument): Write[] => {
      const { role } = parameterOf(routine, argument);
      if (role !== 'out' && role !== 'inOut' && !receives(role)) return [];
      const regions = this.pointers.argumentRegions(node.context, call, argument);
      return regions.map((region) => ({ region, through: { node, argument } }));
    });
    if (routine.state && routine.changesState)
      writes.push({ region: this.pointers.libraryStorage(routine.state).whole });
    if (routine.returns === 'ptr') writes.push({ region: this.pointers.libraryStorage(routine).whole });
    return writes;
  }
}

function isPayload({ node, argument }: { node: Node; argument: number }): boolean {
  if (!isLibraryCall(node)) return false;
  const { role } = parameterOf(node.statement.routine, argument);
  return sends(role) || receives(role);
}
