/**
 * Computes each value once in a run of assignments. A JavaScript engine cannot, since to it any store may change any
 * load, and it does not optimise a function at all once that is as long as a solver's comes out.
 */
import { operandsOf } from '../ir/expressions';
import { expressionsOf } from '../ir/flow';
import { type Graph, reversed } from '../ir/graph';
import { type Expression, SCALAR_BYTES } from '../ir/program';
import type { Context, Node } from '../slice/contexts';
import type { Dependences } from '../slice/dependences';
import { overlap, type Region, type Storage } from '../slice/storage';
import type { Places } from './expressions';
import { Numbering } from './scope';

/** Bounds the variables of a function, and the search for what a store changes. */
const MAX_RUN = 200;

interface Computed {
  number: number;
  uses: number;
  /** The variable that holds it, once the code that sets that is written. */
  name?: string;
}

export interface Reuse {
  values: Map<Expression, Computed>;
  /** What the statement is the first to compute, operands first. */
  firsts: Expression[];
  /** Gives the name of a variable that no other value of the run has. */
  newName(): string;
}

class Run {
  private readonly known = new Map<string, Computed>();
  private readonly readers = new Map<Storage, Map<string, Region[]>>();
  private readonly identities = new Numbering<object>();
  private count = 0;
  private nameCount = 0;

  constructor(
    private readonly context: Context,
    private readonly program: Dependences,
    private readonly places: Places,
    private readonly names: Set<string>,
  ) {}

  add(node: Node): Reuse {
    const reuse: Reuse = { values: new Map(), firsts: [], newName: () => this.newName() };
    for (const expression of expressionsOf(node.statement)) this.use(expression, reuse);
    for (const { region } of this.program.writesOf(node)) {
      const readers = this.readers.get(region.storage);
      for (const [key, regions] of readers ?? []) {
        if (regions.some((each) => overlap(each, region))) {
          this.known.delete(key);
          readers?.delete(key);
        }
      }
    }
    return reuse;
  }

  private newName(): string {
    const name = `t${this.nameCount++}`;
    this.names.add(name);
    return name;
  }

  /** A choice is left whole, since a side that it does not take must not be computed. */
  private use(expression: Expression, reuse: Reuse): void {
    if (expression.kind === 'select' || this.isCheap(expression)) return;
    if (this.valueOf(expression, reuse).uses++ > 0) return;
    for (const operand of operandsOf(expression)) this.use(operand, reuse);
    reuse.firsts.push(expression);
  }

  private isCheap(expression: Expression): boolean {
    if (expression.kind === 'read') return this.places.register(expression.variable) !== undefined;
    return expression.kind === 'field' ? this.isCheap(expression.base) : operandsOf(expression).length === 0;
  }

  private valueOf(expression: Expression, reuse: Reuse): Computed {
    const seen = reuse.values.get(expression);
    if (seen) return seen;
    const operands = operandsOf(expression).map((operand) => this.valueOf(operand, reuse).number);
    const key = `${expression.kind} ${expression.type} ${this.detailOf(expression)} ${operands}`;
    let value = this.known.get(key);
    if (!value) {
      value = { number: this.count++, uses: 0 };
      const regions = this.regionsOf(expression);
      if (regions?.length !== 0) this.known.set(key, value);
      for (const { storage } of regions ?? []) {
        this.readers.set(storage, (this.readers.get(storage) ?? new Map()).set(key, regions));
      }
    }
    reuse.values.set(expression, value);
    return value;
  }

  private regionsOf(expression: Expression): Region[] | undefined {
    const { context, program } = this;
    if (expression.kind === 'read') return [program.tree.storageOf(context, expression.variable).whole];
    if (expression.kind !== 'load') return undefined;
    return program.pointers.regions(context, expression.address, SCALAR_BYTES[expression.type]);
  }

  private detailOf(expression: Expression): string | number | bigint {
    if ('variable' in expression) return this.identities.of(expression.variable);
    if ('procedure' in expression) return this.identities.of(expression.procedure);
    if ('apply' in expression) return this.identities.of(expression.apply);
    if ('value' in expression) return Object.is(expression.value, -0) ? '-0' : expression.value;
    if ('operator' in expression) return expression.operator;
    return 'offset' in expression ? expression.offset : 'stride' in expression ? expression.stride : '';
  }
}

/** By vertex of the kept graph, whose statements are `nodes`. The variables that come to be needed are added to `names`. */
export function planReuse(
  graph: Graph,
  nodes: (Node | undefined)[],
  program: Dependences,
  places: Places,
  names: Set<string>,
): Map<number, Reuse> {
  const plans = new Map<number, Reuse>();
  const predecessors = reversed(graph, graph.keys());
  const sets = (vertex: number): Node | undefined => {
    const kind = nodes[vertex]?.statement.kind;
    return (kind === 'assign' || kind === 'store') && !plans.has(vertex) ? nodes[vertex] : undefined;
  };
  // A vertex with one predecessor is numbered after it, so runs are met at their starts.
  for (const start of graph.keys()) {
    let node = sets(start);
    if (!node) continue;
    const run = new Run(node.context, program, places, names);
    for (let vertex = start, length = 0; node && length < MAX_RUN; length++) {
      plans.set(vertex, run.add(node));
      [vertex] = graph[vertex];
      node = predecessors[vertex].length === 1 ? sets(vertex) : undefined;
    }
  }
  return plans;
}
