/** Whether a trace may be loaded whole. `docs/large-traces.md` has the rule. */
import type { Part, Plan } from '../../formats/reader';
import { KEPT_BYTES } from '../../io/limits';
import type { Source } from '../../io/source';
import { formatName } from '../../model/formatNames';
import { formatBytes } from '../../model/quantities';
import type { StreamOptions } from './results';

/** Each lane of these has its records in time order, and their headers list the lanes. */
const STREAMED_FORMATS = ['paraver', 'otf2'];

/** The memory that loading takes, for each byte of unpacked input. By default it is 1. */
const MEMORY_PER_BYTE: Record<string, number> = { paraver: 1.2, otf2: 1.5, ctf: 2, perfetto: 2, strobe: 4 };

/** How well a file is packed is judged once this much of it has been unpacked. */
const FAIR_SAMPLE_BYTES = 1 << 25;

/** How much of an archive's contents may stay in memory. */
export const archiveBytes = (memoryBytes = Number.POSITIVE_INFINITY): number =>
  Math.min(KEPT_BYTES, Math.max(KEPT_BYTES / 16, memoryBytes / 6));

export const pastBudget = (title: string, neededBytes: number, memoryBytes: number): string =>
  `${title} would take about ${formatBytes(neededBytes)} of memory, which is past the budget of ${formatBytes(memoryBytes)}`;

export const RAISE_BUDGET = 'raise the memory budget (--memory, or the page’s command “Memory budget”)';

export class OverBudget extends Error {
  readonly canStream: boolean;

  constructor(
    title: string,
    format: string,
    readonly neededBytes: number,
    memoryBytes: number,
  ) {
    const name = format === 'strobe' ? '.strobe' : formatName(format);
    super(
      `${pastBudget(title, neededBytes, memoryBytes)}. Only Paraver and OTF2 traces can be streamed, and this is ${name}. To open it, ${RAISE_BUDGET}.`,
    );
    this.canStream = STREAMED_FORMATS.includes(format);
  }
}

/** For a run in one file that cannot be streamed. It comes before planning, which for some formats reads all of it. */
export function checkFileBudget(
  { path, storedSize }: Source,
  format: string,
  memoryBytes = Number.POSITIVE_INFINITY,
): void {
  const neededBytes = (MEMORY_PER_BYTE[format] ?? 1) * storedSize;
  if (neededBytes > memoryBytes && !STREAMED_FORMATS.includes(format))
    throw new OverBudget(path, format, neededBytes, memoryBytes);
}

/** For one of `size` processes that share a plain input evenly. */
export function checkShareBudget(
  plan: Plan<unknown, unknown>,
  size: number,
  memoryBytes = Number.POSITIVE_INFINITY,
): void {
  const { title, format } = plan.layout;
  const neededBytes = (MEMORY_PER_BYTE[format] * plan.storedBytes) / size;
  if (neededBytes <= memoryBytes) return;
  throw new Error(
    `${pastBudget(`Each of ${size} shares of ${title}`, neededBytes, memoryBytes)}. Use more nodes, raise --memory, or export it with one process, which takes a few ranks at a time.`,
  );
}

/** The same plan, whose parts fail with `OverBudget` as soon as the input is seen to be too large. */
export function withinBudget(plan: Plan<unknown, unknown>, options: StreamOptions): Plan<unknown, unknown> {
  const { memoryBytes, mustStream, whyWhole } = options;
  if (memoryBytes === undefined) return plan;
  const { title, format } = plan.layout;
  const check = (unpackedBytes: number) => {
    const neededBytes = (MEMORY_PER_BYTE[format] ?? 1) * unpackedBytes;
    if (whyWhole && neededBytes > memoryBytes && STREAMED_FORMATS.includes(format))
      throw new Error(`${pastBudget(title, neededBytes, memoryBytes)}. ${whyWhole}`);
    if (mustStream || neededBytes > memoryBytes) throw new OverBudget(title, format, neededBytes, memoryBytes);
  };
  async function* parts(partBytes: number): AsyncIterable<Part<unknown>> {
    let [unpacked, stored] = [0, 0];
    const isFair = () => stored > 0 && unpacked >= Math.min(FAIR_SAMPLE_BYTES, (memoryBytes as number) / 4);
    for await (const part of plan.parts(partBytes)) {
      const { content, storedBytes } = part.piece;
      unpacked += content instanceof Uint8Array ? content.length : content.size;
      stored += storedBytes;
      check(Math.max(unpacked, plan.storedBytes * (isFair() ? unpacked / stored : 1)));
      yield part;
    }
  }
  return { ...plan, parts };
}
