/** The arrays that lost their storage. */
import type { ArraySaving, SourceLine } from '../../model/prediction';
import type { Statement, Variable } from '../ir/program';
import { type Node, writtenPlace } from '../slice/contexts';
import type { Slicer } from '../slice/slicer';

/** A smaller variable is hardly an array. */
const LEAST_BYTES = 256;

export interface DroppedAllocation {
  node: Node;
  /** By rank. */
  sizes: Float64Array;
}

/** A local variable counts once, and only if it is live in none of its procedure's calls. */
function droppedVariables({ program, live }: Slicer): Variable[] {
  const addressed = new Set(program.tree.contexts.map(({ flow }) => flow.addressed));
  const variables = new Set([...addressed].flatMap((each) => [...each]));
  for (const { variable } of live) if (variable) variables.delete(variable);
  return [...variables].filter(
    ({ storage, bytes, at }) => storage !== 'constant' && bytes >= LEAST_BYTES && at.line > 0,
  );
}

/** The calls of a procedure take turns with its automatic arrays, so the largest counts. */
function withoutRepeats(allocations: DroppedAllocation[]): DroppedAllocation[] {
  const merged = new Map<Node | Statement, DroppedAllocation>();
  for (const { node, sizes } of allocations) {
    const key = node.statement.kind === 'allocate' && node.statement.endsWithCall ? node.statement : node;
    const earlier = merged.get(key)?.sizes;
    merged.set(key, { node, sizes: earlier?.map((size, rank) => Math.max(size, sizes[rank])) ?? sizes });
  }
  return [...merged.values()];
}

export function droppedArrays(slicer: Slicer, allocations: DroppedAllocation[], rankCount: number): ArraySaving[] {
  const savings = new Map<string, ArraySaving>();
  const add = ({ file, line }: SourceLine, name: string, bytes: number): void => {
    const key = JSON.stringify([file, line, name]);
    savings.set(key, { file, line, name, bytes: bytes + (savings.get(key)?.bytes ?? 0) });
  };
  for (const { at, name, bytes } of droppedVariables(slicer)) add(at, name, bytes * rankCount);
  for (const { node, sizes } of withoutRepeats(allocations)) {
    const name = slicer.program.pointers.heapOf(node).name || `${node.context.flow.procedure.name}()`;
    const bytes = sizes.reduce((sum, size) => sum + size, 0);
    if (bytes > 0) add(writtenPlace(node), name, bytes);
  }
  return [...savings.values()].sort((a, b) => b.bytes - a.bytes);
}
