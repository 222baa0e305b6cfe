/**
 * Which statements decide whether others run. A branch into code that can only fail is a *check*, and decides nothing:
 * otherwise `if (p == NULL) MPI_Abort(...)` would keep every array, and a test of the answer the whole solver.
 */
import { NONE } from '../../model/trace';
import type { Flow } from '../ir/flow';
import { dominators, forwardOrder, type Graph, reachable, reversed } from '../ir/graph';
import type { Statement } from '../ir/program';
import type { CallTree } from './contexts';

export interface Control {
  /** As in the flow, without the failing side of checks and without what follows a call that never returns. */
  successors: Graph;
  predecessors: Graph;
  /** The rows that those reach. */
  order: number[];
  /** For each check, whether it fails when its condition holds. */
  checks: Map<number, boolean>;
  /** The branches, and the calls that may end the rank, on which each row depends directly. */
  deciders: Graph;
  /** Each row's immediate post-dominator: where the slice goes on if the row is dropped. */
  rejoins: Int32Array;
  /** The rows that may end the rank: `end`s and calls. */
  enders: number[];
}

/** What a call of a procedure may do. All start false, and only turn true. */
interface Summary {
  flow: Flow;
  /** By row. */
  callees: Map<number, Set<Summary>>;
  returns: boolean;
  communicates: boolean;
  startsFinalized: boolean;
  returnsFinalized: boolean;
  endsWell: boolean;
  mayEnd: boolean;
}

type Fact = Exclude<keyof Summary, 'flow' | 'callees'>;

export function communicates(statement: Statement | undefined): boolean {
  if (statement?.kind === 'library') return Boolean(statement.routine.communicates && !statement.routine.finalizes);
  return statement?.kind === 'unsupported' && Boolean(statement.mayCommunicate);
}

class ControlAnalysis {
  readonly summaries = new Map<Flow, Summary>();
  private changed = false;

  constructor(tree: CallTree) {
    for (const { flow, nodes } of tree.contexts) {
      const { callees } = this.summaryOf(flow);
      for (const node of nodes) {
        for (const callee of node.callees) {
          callees.set(node.row, (callees.get(node.row) ?? new Set<Summary>()).add(this.summaryOf(callee.flow)));
        }
      }
    }
    this.settle((summary) => this.learnOutcomes(summary));
    this.settle((summary) => this.learn(summary, 'mayEnd', this.prune(summary).enders.length > 0));
  }

  controlOf(summary: Summary): Control {
    const { successors, order, checks, enders } = this.prune(summary);
    const { exit } = summary.flow;
    const toExit = successors.slice();
    for (const row of enders) toExit[row] = [...toExit[row], exit];
    const fromExit = reversed(toExit, order);
    const leaves = reachable(fromExit, [exit]);
    // A loop that nothing leaves gets a way out at its end, so that all have a post-dominator.
    for (const row of order.toReversed()) {
      if (leaves[row]) continue;
      toExit[row] = [...toExit[row], exit];
      fromExit[exit].push(row);
      reachable(fromExit, [row], leaves);
    }
    const rejoins = dominators(toExit, forwardOrder(fromExit, exit));
    const deciders: Graph = successors.map(() => []);
    for (const row of order) {
      if (toExit[row].length < 2) continue;
      for (const next of new Set(toExit[row])) {
        for (let each = next; each !== rejoins[row] && each !== NONE; each = rejoins[each]) deciders[each].push(row);
      }
    }
    return { successors, predecessors: reversed(successors, order), order, checks, deciders, rejoins, enders };
  }

  private summaryOf(flow: Flow): Summary {
    const summary = this.summaries.get(flow) ?? {
      flow,
      callees: new Map(),
      returns: false,
      communicates: false,
      startsFinalized: false,
      returnsFinalized: false,
      endsWell: false,
      mayEnd: false,
    };
    this.summaries.set(flow, summary);
    return summary;
  }

  /** Callees first, since most facts travel up. */
  private settle(step: (summary: Summary) => void): void {
    const summaries = [...this.summaries.values()].reverse();
    do {
      this.changed = false;
      for (const summary of summaries) step(summary);
    } while (this.changed);
  }

  private learn(summary: Summary, fact: Fact, holds: boolean): void {
    if (!holds || summary[fact]) return;
    summary[fact] = true;
    this.changed = true;
  }

  private calls({ callees }: Summary, row: number, fact: Fact): boolean {
    const called = callees.get(row);
    return called !== undefined && [...called].some((callee) => callee[fact]);
  }

  /** Ending without `MPI_Finalize` is failing, whatever the status. */
  private outcomes(summary: Summary) {
    const { flow, callees } = summary;
    const { body } = flow.procedure;
    const successors = flow.successors.map((next, row) =>
      callees.has(row) && !this.calls(summary, row, 'returns') ? [] : next,
    );
    const order = forwardOrder(successors, 0);
    const finalizing = order.filter((row) => {
      const statement = body[row];
      return (
        (statement?.kind === 'library' && statement.routine.finalizes) || this.calls(summary, row, 'returnsFinalized')
      );
    });
    const afterwards = finalizing.flatMap((row) => successors[row]);
    const finalized = reachable(successors, summary.startsFinalized ? [0] : afterwards);
    const goodEnds = order.filter((row) => {
      const statement = body[row];
      return (statement?.kind === 'end' && !statement.fails && finalized[row]) || this.calls(summary, row, 'endsWell');
    });
    const talking = order.filter((row) => communicates(body[row]) || this.calls(summary, row, 'communicates'));
    return { successors, order, afterwards, finalized, goodEnds, talking };
  }

  private learnOutcomes(summary: Summary): void {
    const { successors, order, afterwards, finalized, goodEnds, talking } = this.outcomes(summary);
    const { exit } = summary.flow;
    this.learn(summary, 'returns', order.includes(exit));
    this.learn(summary, 'returnsFinalized', reachable(successors, afterwards)[exit] === 1);
    this.learn(summary, 'endsWell', goodEnds.length > 0);
    this.learn(summary, 'communicates', talking.length > 0);
    for (const [row, callees] of summary.callees) {
      for (const callee of callees) this.learn(callee, 'startsFinalized', finalized[row] === 1);
    }
  }

  private prune(summary: Summary): Pick<Control, 'successors' | 'order' | 'checks' | 'enders'> {
    const { successors, order: all, goodEnds, talking } = this.outcomes(summary);
    const { exit, procedure } = summary.flow;
    const predecessors = reversed(successors, all);
    const completes = reachable(predecessors, [exit, ...goodEnds]);
    const matters = reachable(predecessors, talking, completes.slice());
    const checks = new Map<number, boolean>();
    for (const row of all) {
      const [ifTrue, ifFalse] = successors[row];
      if (ifFalse === undefined) continue;
      if (!matters[ifTrue] && completes[ifFalse]) checks.set(row, true);
      else if (!matters[ifFalse] && completes[ifTrue]) checks.set(row, false);
      if (checks.has(row)) successors[row] = [checks.get(row) ? ifFalse : ifTrue];
    }
    const order = forwardOrder(successors, 0);
    const enders = order.filter((row) => procedure.body[row]?.kind === 'end' || this.calls(summary, row, 'mayEnd'));
    return { successors, order, checks, enders };
  }
}

export function findControl(tree: CallTree): Map<Flow, Control> {
  const analysis = new ControlAnalysis(tree);
  return new Map([...analysis.summaries].map(([flow, summary]) => [flow, analysis.controlOf(summary)]));
}
