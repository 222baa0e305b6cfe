/** A slice as the user sees it: by source statement, all of whose copies count as one. */

import type { ChainLink, Slice, SlicedStatement, SourceLine } from '../../model/prediction';
import { legible } from '../../model/sourceText';
import { NONE } from '../../model/trace';
import { flowOf, loopLeftBy } from '../ir/flow';
import type { Place, Program } from '../ir/program';
import { type Node, writtenPlace } from './contexts';
import { isLibraryCall } from './dependences';
import type { Sliced } from './sliceProgram';
import type { Step } from './slicer';

const lineOf = ({ file, line }: SourceLine): SourceLine => ({ file, line });

const keyOf = ({ file, line }: SourceLine): string => `${line} ${file}`;

/** Rows of links, in which the steps within one source statement are one link. */
class Chains {
  readonly links: ChainLink[] = [];
  private readonly rows = new Map<Step, number>();
  private readonly known = new Map<string, number>();

  rowOf(first: Step): number {
    const steps: Step[] = [];
    for (let step: Step | undefined = first; step && !this.rows.has(step); step = step.next) steps.push(step);
    for (const step of steps.reverse()) this.rows.set(step, this.link(step));
    return this.rows.get(first) as number;
  }

  private link({ node, tie, name, next }: Step): number {
    const at = writtenPlace(node);
    const following = next ? (this.rows.get(next) as number) : NONE;
    if (at.line === 0 || (next && at === writtenPlace(next.node))) return following;
    const link = { ...lineOf(at), tie, name, next: following };
    const key = JSON.stringify(link);
    if (!this.known.has(key)) this.known.set(key, this.links.push(link) - 1);
    return this.known.get(key) as number;
  }
}

function droppedStatements({ entry, procedures }: Program): Map<Place, SlicedStatement> {
  const statements = new Map<Place, SlicedStatement>();
  for (const procedure of new Set([entry, ...procedures])) {
    const flow = flowOf(procedure);
    procedure.body.forEach((statement, row) => {
      const { at } = statement;
      if (at.line === 0) return;
      const entry = statements.get(at) ?? { line: at.line, lastLine: at.lastLine, fate: 'dropped', link: NONE };
      statements.set(at, entry);
      if (statement.kind !== 'branch' || !statement.test) return;
      entry.condition = loopLeftBy(flow, row) === NONE ? 'branch' : 'loop';
    });
  }
  return statements;
}

/** The first condition on each chain, counted from its MPI call, whose value comes from floating-point arrays. */
function costlyConditions({ slicer, needed }: Sliced): SourceLine[] {
  const found = new Map<string, SourceLine>();
  for (const node of slicer.numerical) {
    const { statement } = slicer.kept.get(node)?.consumer?.node ?? node;
    if (!needed.has(node) || statement.kind !== 'branch' || !statement.test || statement.at.line === 0) continue;
    found.set(keyOf(statement.at), lineOf(statement.at));
  }
  return [...found.values()];
}

export function describeSlice(program: Program, sliced: Sliced): Slice {
  const { slicer, needed } = sliced;
  const chains = new Chains();
  const statements = droppedStatements(program);
  const show = (node: Node, isNeeded: boolean, step: Step): SlicedStatement | undefined => {
    const entry = statements.get(node.statement.at);
    if (!entry || entry.fate === 'kept' || (entry.fate === 'aside' && !isNeeded)) return entry;
    return Object.assign(entry, { fate: isNeeded ? 'kept' : 'aside', link: chains.rowOf(step) });
  };
  // Why a call carries data says more than that it is an MPI call.
  for (const [node, step] of [...slicer.receiving, ...slicer.sending, ...slicer.kept]) {
    const entry = show(node, needed.has(node), step);
    if (!entry || !isLibraryCall(node) || !node.statement.routine.communicates) continue;
    entry.call = node.statement.routine.name;
    if (slicer.sending.has(node) || slicer.receiving.has(node)) entry.marked = true;
  }
  // A jump has no effect of its own, and yet it is the point of the condition that leads to it.
  for (const context of slicer.entered) {
    const { deciders, order } = slicer.program.controlOf(context);
    for (const row of order) {
      const node = context.nodes[row];
      const { statement } = node;
      const jumps =
        statement.kind === 'return' || statement.kind === 'end' || (statement.kind === 'goto' && statement.written);
      const next = deciders[row].map((each) => context.nodes[each]).find((decider) => needed.has(decider));
      if (jumps && next) show(node, true, { node, tie: 'control', next: slicer.kept.get(next) });
    }
  }

  const files = new Map(
    program.files.map((file) => [
      file.path,
      { ...file, text: legible(file.text), statements: [] as SlicedStatement[] },
    ]),
  );
  for (const [{ file }, entry] of statements) files.get(file)?.statements.push(entry);
  for (const file of files.values()) file.statements.sort((a, b) => a.line - b.line);
  return {
    files: [...files.values()],
    links: chains.links,
    statementCount: statements.size,
    keptCount: [...statements.values()].filter(({ fate }) => fate === 'kept').length,
    costlyConditions: costlyConditions(sliced),
  };
}
