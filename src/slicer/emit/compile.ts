/** Turns a slice into a program that ranks can run. */
import type { ArraySaving } from '../../model/prediction';
import type { Place } from '../ir/program';
import type { Memory } from '../run/memory';
import { type CallSite, RANK_ENDS, type Rank, type RankProgram } from '../run/rank';
import { type Supervision, Supervisor } from '../run/supervisor';
import { type Context, callStack, type Node, withCallers, writtenPlace } from '../slice/contexts';
import { isLibraryCall, type LibraryNode } from '../slice/dependences';
import type { Sliced } from '../slice/sliceProgram';
import { declareFuel } from './fuel';
import { Layout } from './layout';
import type { Module } from './module';
import { writeProcedure } from './procedure';
import { droppedArrays } from './savings';
import { Numbering, Scope } from './scope';

export interface Compiled {
  program: RankProgram;
  staticBytes: number;
  sites: CallSite[];
  /** By site. */
  calls: LibraryNode[];
  /** These two are for after the run. */
  steps(): number;
  droppedArrays(): ArraySaving[];
}

interface Generated {
  start(rank: Rank): Generator<undefined> | number;
  unreported(): number;
}

/** Callees first, so that copies of a procedure whose slices are alike come out alike, and share one function. */
function writeFunctions(module: Omit<Module, 'nameOf'>): { code: string; start: string } {
  const { tree } = module.slicer.program;
  const names = new Map<Context, string>();
  const byCode = new Map<string, string>();
  const nameOf = (context: Context): string => {
    if (!names.has(context)) names.set(context, `f${names.size}`);
    return names.get(context) as string;
  };
  const functions: string[] = [];
  for (const context of tree.contexts.toReversed()) {
    if (!module.slicer.entered.has(context) && context !== tree.root) continue;
    const code = writeProcedure(context, { ...module, nameOf });
    const twin = names.has(context) ? undefined : byCode.get(code);
    if (twin) names.set(context, twin);
    else functions.push(`function${module.pausing.has(context) ? '*' : ''} ${nameOf(context)}${code}`);
    byCode.set(code, nameOf(context));
  }
  return { code: functions.join('\n'), start: nameOf(tree.root) };
}

function siteOf(node: LibraryNode): CallSite {
  const { file, line } = writtenPlace(node);
  const frames = callStack(node)
    .filter(({ statement }) => statement.at.line > 0)
    .map(({ context, statement: { at } }) => ({
      function: context.flow.procedure.name || undefined,
      file: at.file,
      line: at.line,
    }));
  return { file, line, routine: node.statement.routine.name, frames };
}

export function compile(
  sliced: Sliced,
  memory: Memory,
  supervision: Pick<Supervision, 'rankCount' | 'maxSteps' | 'onSteps'>,
): Compiled {
  const { slicer } = sliced;
  const scope = new Scope();
  const layout = new Layout(memory);
  const places = new Numbering<Place>();
  const sites = new Numbering<LibraryNode>();
  const dropped = new Numbering<Node>();
  const addsUp = (allocation: number): boolean => sliced.rowAllocations.has(dropped.items[allocation]);
  const supervisor = new Supervisor(memory, { ...supervision, places: places.items, addsUp });
  const blocking = [...slicer.kept.keys()].filter((node) => isLibraryCall(node) && node.statement.routine.blocks);
  const pausing = withCallers(blocking.map(({ context }) => context));

  const { code, start } = writeFunctions({ slicer, scope, layout, supervisor, pausing, places, sites, dropped });
  const whole = `${declareFuel(scope.nameOf(supervisor), supervision.maxSteps)}\n${code}\nreturn {start:${start},unreported};`;
  const generated = scope.run(whole) as Generated;

  return {
    *program(rank) {
      try {
        const running = generated.start(rank);
        if (typeof running !== 'number') yield* running;
      } catch (thrown) {
        if (thrown !== RANK_ENDS) throw thrown;
      }
    },
    staticBytes: layout.statics.bytes,
    sites: sites.items.map(siteOf),
    calls: sites.items,
    steps: () => supervisor.steps + generated.unreported(),
    droppedArrays: () => {
      const allocations = [...supervisor.dropped].map(([row, sizes]) => ({ node: dropped.items[row], sizes }));
      return droppedArrays(slicer, allocations, supervision.rankCount);
    },
  };
}
