/**
 * Chooses what to slice for. The MPI calls come first. Then come things that are worth running only if they are cheap:
 * the program's own checks, the calls that end it, frees, and the sizes of dropped arrays.
 */
import { NONE } from '../../model/trace';
import { loopLeftBy } from '../ir/flow';
import { Refused } from '../refusal';
import { isFloat } from '../run/arithmetic';
import { callStack, type Node, repeatingLoops, writtenPlace } from './contexts';
import { communicates } from './control';
import { type Dependences, isLibraryCall } from './dependences';
import { receives, sends } from './pointsTo';
import { isLarge, Slicer, type Watcher } from './slicer';

export interface Sliced {
  slicer: Slicer;
  /** The kept statements that communication depends on; the others are aside. */
  needed: Set<Node>;
  /** Checks that are taken to pass. */
  skippedChecks: Node[];
  /** Allocations without storage that fill a table of rows, so that their sizes add up. */
  rowAllocations: Set<Node>;
  /** The first statement that is needed and cannot run, if any. */
  refusal?: Refused;
}

/** For each call that must carry its payload, a receive that needs it. */
export type Demands = Map<Node, Node>;

function isInLoop(node: Node): boolean {
  return node.context.isRecursive || repeatingLoops(node).length > 0;
}

function setsFloat({ statement }: Node): boolean {
  return (statement.kind === 'assign' || statement.kind === 'store') && isFloat(statement.value.type);
}

/** Nothing that needs an array, a message or the outside world, and no loop unless it is a short one run once. */
function cheapOnly(allowsLoops: boolean): Watcher {
  return {
    keeps(node) {
      const { context, statement, row } = node;
      if (statement.kind === 'unsupported' || (statement.kind === 'library' && statement.routine.varies)) return false;
      if (statement.kind === 'call' && node.callees.some(({ isRecursive }) => isRecursive)) return false;
      if (setsFloat(node) && isInLoop(node)) return false;
      if (statement.kind !== 'branch' || loopLeftBy(context.flow, row) === NONE) return true;
      return allowsLoops && !context.isRecursive && repeatingLoops(node).length === 1;
    },
    reads: (storage) => !isLarge(storage) && !storage.variable?.unknown,
    // Where a call both sends and receives, marking it needs no other call.
    marks: ({ statement: { routine } }) =>
      !routine.sendsApart &&
      routine.parameters.some(({ role }) => sends(role)) &&
      routine.parameters.some(({ role }) => receives(role)),
  };
}

/** As `cheapOnly`, but with any array, and any loop that is not numerical. */
const RUNNABLE: Watcher = {
  ...cheapOnly(true),
  keeps: (node) => node.statement.kind === 'branch' || cheapOnly(true).keeps(node),
  reads: (storage) => !storage.variable?.unknown,
};

function immediateReason({ statement }: Node): string | undefined {
  return statement.kind === 'unsupported' && statement.mayCommunicate && !statement.isCall
    ? statement.reason
    : undefined;
}

function sliceForCalls(slicer: Slicer, demands: Demands): Refused | undefined {
  let refusal: Refused | undefined;
  const refuse = (message: string | undefined, node: Node): true => {
    if (message) refusal ??= new Refused('unsupported', message, writtenPlace(node));
    return true;
  };
  const watcher: Watcher = {
    keeps: (node) => refuse(immediateReason(node), node),
    reads: (storage, user) => refuse(storage.variable?.unknown, user),
    marks: () => true,
  };
  slicer.extend(watcher, () => {
    for (const node of slicer.program.reached) {
      const name = isLibraryCall(node) ? node.statement.routine.name : undefined;
      if (communicates(node.statement)) slicer.keep(node, { tie: 'mpi', name });
    }
  });
  for (const [send, receiver] of demands) {
    if (isLibraryCall(send)) slicer.extend(watcher, () => slicer.markSend(send, receiver));
  }
  return refusal;
}

/** Demands only grow, so it goes on from an `earlier` slice, which it uses up. */
export function sliceProgram(program: Dependences, demands: Demands, earlier?: Sliced): Sliced {
  const slicer = earlier?.slicer ?? new Slicer(program);
  slicer.journal.rewind();
  const refusal = sliceForCalls(slicer, demands);
  slicer.journal.mark();
  const needed = new Set(slicer.kept.keys());
  const reached = [...program.reached];
  const attempt = (node: Node, tie: 'mpi' | 'check' | 'size', allowsLoops = !isInLoop(node)): boolean => {
    const name = isLibraryCall(node) ? node.statement.routine.name : undefined;
    return slicer.extend(cheapOnly(allowsLoops), () => slicer.keep(node, { tie, name }));
  };

  const checks = reached.filter(({ context, row }) => program.controlOf(context).checks.has(row));
  const skippedChecks = checks.filter((node) => !attempt(node, 'check'));
  for (const node of reached) {
    const { statement } = node;
    if (statement.kind === 'end' && statement.fails) attempt(node, 'check');
    if (statement.kind === 'library' && statement.routine.finalizes && attempt(node, 'mpi')) needed.add(node);
  }

  const states = new Set([...slicer.kept.keys()].filter(isLibraryCall).map(({ statement }) => statement.routine.state));
  for (const node of reached) {
    const informs = isLibraryCall(node) && node.statement.routine.informs;
    if (informs && states.has(informs)) slicer.extend(RUNNABLE, () => slicer.keep(node, { tie: 'check' }));
  }

  const frees = reached.filter(({ statement }) => statement.kind === 'free');
  const freeingLoops = new Set(frees.flatMap(repeatingLoops));
  const rowAllocations = new Set<Node>();
  for (const node of reached) {
    const { statement } = node;
    if (statement.kind !== 'allocate' || slicer.live.has(program.pointers.heapOf(node))) continue;
    const loops = repeatingLoops(node);
    const staysAllocated =
      !statement.endsWithCall && !statement.resizes && !loops.some((loop) => freeingLoops.has(loop));
    const makesRows =
      loops.length === 1 && staysAllocated && !callStack(node).some(({ context }) => context.isRecursive);
    if (attempt(node, 'size', makesRows || !isInLoop(node)) && makesRows) rowAllocations.add(node);
  }
  for (const node of frees) {
    if (node.statement.kind !== 'free') continue;
    const targets = program.pointers.targets(node.context, node.statement.address);
    if (targets.some(({ storage }) => slicer.live.has(storage))) attempt(node, 'size');
  }
  return { slicer, needed, skippedChecks, rowAllocations, refusal };
}
