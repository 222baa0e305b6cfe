/** Writes a graph of statements with JavaScript's loops and labelled blocks, which its compilers make fast. */
import { NONE } from '../../model/trace';
import { findLoops, forwardOrder, type Graph, type Loops, positionsIn, reversed } from '../ir/graph';

/** Parsers recurse, so a graph that would nest deeper becomes one `switch`. */
const MAX_NESTING = 200;

export interface Vertex {
  code: string;
  /** With one, it goes to its first successor if this holds and to its second if not. */
  condition?: string;
}

/** Code that runs each time a loop goes round, given how many statements are directly in the loop. */
export type Toll = (header: number, statements: number) => string;

interface Construct {
  /** Positions; `end` is exclusive. */
  start: number;
  end: number;
  opening: string;
  closing: string;
}

/** The forward order, changed so that each loop's vertices follow one another. Inner loops end first. */
function layOut(order: number[], { loopOf, outer }: Loops): { laid: number[]; loopEnds: Map<number, number> } {
  const members = new Map<number, number[]>([[NONE, []]]);
  for (const vertex of order) {
    const isHeader = loopOf[vertex] === vertex;
    if (isHeader) members.set(vertex, []);
    members.get(isHeader ? outer[vertex] : loopOf[vertex])?.push(vertex);
  }
  const laid: number[] = [];
  const loopEnds = new Map<number, number>();
  const place = (header: number): void => {
    for (const vertex of members.get(header) ?? []) {
      laid.push(vertex);
      if (loopOf[vertex] !== vertex) continue;
      place(vertex);
      loopEnds.set(vertex, laid.length);
    }
  };
  place(NONE);
  return { laid, loopEnds };
}

function withJumps({ code, condition }: Vertex, jumps: string[]): string {
  if (condition === undefined) return code + (jumps[0] ?? '');
  if (jumps[0] === '') return `${code}if(!${condition}){${jumps[1]}}`;
  return `${code}if(${condition}){${jumps[0]}}${jumps[1]}`;
}

function asSwitch(graph: Graph, order: number[], vertices: Vertex[], toll: Toll): string {
  const position = positionsIn(order, graph.length);
  const cases = order.map((vertex) => {
    const jumps = graph[vertex].map((next) => {
      const distance = position[vertex] - position[next];
      return distance === -1 ? '' : `${distance >= 0 ? toll(next, distance + 1) : ''}next=${position[next]};continue;`;
    });
    return `case ${position[vertex]}:${withJumps(vertices[vertex], jumps)}`;
  });
  return `for(let next=0;;)switch(next){\n${cases.join('\n')}\n}`;
}

/** The graph starts at vertex 0. The code of a vertex without successors must not run off its end. */
export function structure(graph: Graph, vertices: Vertex[], toll: Toll): string {
  const order = forwardOrder(graph, 0);
  const predecessors = reversed(graph, order);
  const loops = findLoops(predecessors, order);
  if (!loops.isReducible) return asSwitch(graph, order, vertices, toll);
  const { laid, loopEnds } = layOut(order, loops);
  const position = positionsIn(laid, graph.length);
  const sizes = new Int32Array(graph.length);
  for (const vertex of order) if (loops.loopOf[vertex] !== NONE) sizes[loops.loopOf[vertex]]++;

  // By end, and at one end from the inside out: loops, then the block that a jump leaves to get there.
  const constructs: Construct[] = [];
  for (const [header, end] of loopEnds) {
    const opening = `loop${header}:for(;;){${toll(header, sizes[header])}`;
    constructs.push({ start: position[header], end, opening, closing: 'break;}' });
  }
  for (const vertex of laid) {
    const end = position[vertex];
    const start = predecessors[vertex].reduce((least, from) => Math.min(least, position[from]), end);
    if (start < end - 1) constructs.push({ start, end, opening: `to${vertex}:{`, closing: '}' });
  }
  constructs.sort((a, b) => a.end - b.end);

  const openings = laid.map(() => '');
  const closings = laid.map(() => '');
  const outermost: (Construct & { depth: number })[] = [];
  for (const construct of constructs) {
    let { start } = construct;
    let depth = 1;
    for (let inner = outermost.at(-1); inner && inner.end > start; inner = outermost.at(-1)) {
      outermost.pop();
      start = Math.min(start, inner.start);
      depth = Math.max(depth, inner.depth + 1);
    }
    if (depth > MAX_NESTING) return asSwitch(graph, order, vertices, toll);
    outermost.push({ ...construct, start, depth });
    openings[start] = construct.opening + openings[start];
    closings[construct.end - 1] += construct.closing;
  }
  const lines = laid.map((vertex, at) => {
    const jumps = graph[vertex].map((next) => {
      if (position[next] <= at) return `continue loop${next};`;
      return position[next] === at + 1 ? '' : `break to${next};`;
    });
    return openings[at] + withJumps(vertices[vertex], jumps) + closings[at];
  });
  return lines.join('\n');
}
