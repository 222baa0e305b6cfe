/** The kept statements of one context as a JavaScript function. In it, `at` numbers the place that is running. */
import type { Graph } from '../ir/graph';
import type { Place } from '../ir/program';
import type { Context } from '../slice/contexts';
import type { Slicer } from '../slice/slicer';
import { spendOnBytes, toll } from './fuel';
import type { Module } from './module';
import { planReuse, type Reuse } from './reuse';
import { StatementWriter } from './statements';
import { structure, type Vertex } from './structure';

/**
 * Vertex 0 is the entry, and each other is one of `rows`. A statement that is dropped stands for the first kept one,
 * or the exit, that all ways from it lead to.
 */
function keptGraph(context: Context, { kept, program }: Slicer): { graph: Graph; rows: number[] } {
  const { successors, rejoins } = program.controlOf(context);
  const { exit } = context.flow;
  const rows = [exit];
  const vertices = new Map<number, number>();
  const vertexAt = (start: number): number => {
    const skipped: number[] = [];
    let row = start;
    while (!vertices.has(row) && row !== exit && !kept.has(context.nodes[row])) {
      skipped.push(row);
      row = rejoins[row];
    }
    const vertex = vertices.get(row) ?? rows.push(row) - 1;
    for (const each of [...skipped, row]) vertices.set(each, vertex);
    return vertex;
  };
  const graph = [[vertexAt(0)]];
  for (let vertex = 1; vertex < rows.length; vertex++) {
    const row = rows[vertex];
    graph.push((successors[row].length === 0 && row !== exit ? [exit] : successors[row]).map(vertexAt));
  }
  return { graph, rows };
}

/** From the opening parenthesis on. It takes the rank and the parameters that are live. */
export function writeProcedure(context: Context, module: Module): string {
  const writer = new StatementWriter(context, module);
  const { memory, supervisor, places, automatics } = writer;
  const { checks, successors } = module.slicer.program.controlOf(context);
  const mark = (place: Place): string => (place.line > 0 ? `at=${module.places.of(place)};` : '');
  const vertexOf = (row: number, reuse?: Reuse): Vertex => {
    if (row === context.flow.exit) return { code: 'break body;' };
    const { statement } = context.nodes[row];
    const code = mark(statement.at);
    if (statement.kind !== 'branch')
      return { code: code + writer.expressions.reusing(reuse, () => writer.action(context.nodes[row])) };
    const condition = writer.expressions.condition(statement.condition);
    if (successors[row].length === 2) return { code, condition };
    return { code: checks.has(row) ? `${code}if(${condition}===${checks.get(row)})${supervisor}.failCheck(R);` : code };
  };

  const { parameters, body } = context.flow.procedure;
  const live = parameters.filter((parameter) => places.isLive(parameter));
  const taking = live.map((parameter, index) => writer.assign(parameter, `p${index}`)).join('');
  const { graph, rows } = keptGraph(context, module.slicer);
  const reused = new Set<string>();
  const nodes = rows.map((row) => (row === context.flow.exit ? undefined : context.nodes[row]));
  const plans = planReuse(graph, nodes, module.slicer.program, places, reused);
  const vertices = rows.map((row, vertex) => (vertex === 0 ? { code: '' } : vertexOf(row, plans.get(vertex))));
  const code = structure(
    graph,
    vertices,
    (header, size) => mark(context.nodes[rows[header]].statement.at) + toll(size),
  );

  const { bytes } = places.frame;
  const framing = bytes > 0 ? `${spendOnBytes(bytes)}const F=${memory}.allocate(${bytes});` : '';
  const freeing = [...automatics, ...(bytes > 0 ? ['F'] : [])].map((block) => `${memory}.free(${block});`).join('');
  const whole = `${toll(rows.length)}${framing}${taking}body:{\n${code}\n}${freeing}return result;`;
  const first = body.find(({ at }) => at.line > 0)?.at;
  const guarded = first ? `try{${mark(first)}${whole}}catch(error){throw ${supervisor}.blame(error,at,R);}` : whole;
  const variables = [
    'at',
    'result',
    ...places.registers.items.map((each) => places.register(each)),
    ...automatics,
    ...reused,
  ];
  const head = ['R', ...live.map((_, index) => `p${index}`)].join(',');
  return `(${head}){const G=R.statics;let ${variables.map((name) => `${name}=0`).join(',')};${guarded}}`;
}
