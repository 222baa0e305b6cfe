/** Carries a live use backwards, through calls and callers, to every write that can reach it. */
import type { Variable } from '../ir/program';
import { Refused } from '../refusal';
import type { Context, Node } from './contexts';
import type { Dependences, Write } from './dependences';
import type { Journal } from './journal';
import { covers, overlap, type Region } from './storage';

const MAX_STEPS = { many: 4_000_000, few: 100_000_000 };

/** Each copy of an allocation is followed through each copy of its users, so their cost can be the square of their number. */
export class TooManyCopies extends Error {}

/** Walks only meet at branches and calls. Remembering a few other rows too keeps long straight code from being rewalked. */
const REMEMBER_EVERY = 16;

export interface Reaching {
  /** The region is live where `node` writes it. */
  write(node: Node, write: Write): void;
  /** The region is in a parameter of `context`, and live at its entry. */
  parameter(context: Context, index: number): void;
}

export class Liveness {
  /** Statements before which a region is known to be live. */
  private readonly known = new Map<Region, Set<Node>>();
  private steps = 0;

  constructor(
    private readonly program: Dependences,
    private readonly journal: Journal,
  ) {}

  /** Tells `found` only of what no earlier use has reached. */
  spread(region: Region, user: Node, found: Reaching): void {
    const { program } = this;
    const { storage } = region;
    const { tree } = program;
    const known = this.known.get(region) ?? new Set();
    this.known.set(region, known);
    const owner = tree.ownerOf(storage);
    const writers = tree.isPrivate(storage) ? undefined : program.writersOf(storage);
    if (!owner && writers?.size === 0) return;

    const waiting = [user];
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      const { context, row } = node;
      if (++this.steps > MAX_STEPS[tree.copies]) {
        throw tree.copies === 'many' ? new TooManyCopies() : new Refused('limit', 'The program is too large to slice.');
      }
      const isRemembered = row % REMEMBER_EVERY === 0 || node === user || isJunction(node);
      if (isRemembered && !this.journal.add(known, node)) continue;

      if (row === 0) {
        const index = context === owner ? context.flow.procedure.parameters.indexOf(storage.variable as Variable) : -1;
        if (index >= 0) found.parameter(context, index);
        if (context !== owner || !tree.isSingle(storage))
          for (const call of program.callersOf(context)) waiting.push(call);
      }
      for (const before of program.controlOf(context).predecessors[row]) {
        const earlier = context.nodes[before];
        let isKilled = false;
        for (const write of program.writesOf(earlier)) {
          if (!overlap(write.region, region)) continue;
          found.write(earlier, write);
          isKilled ||= Boolean(write.kills) && covers(write.region, region);
        }
        if (isKilled) continue;
        let passes = earlier.callees.length === 0;
        for (const callee of earlier.callees) {
          if (writers?.has(callee)) waiting.push(callee.nodes[callee.flow.exit]);
          else passes = true;
        }
        if (passes) waiting.push(earlier);
      }
    }
  }
}

function isJunction({ statement, row, context }: Node): boolean {
  const { kind } = statement;
  return kind === 'branch' || kind === 'call' || row === context.flow.exit || context.flow.loops.loopOf[row] === row;
}
