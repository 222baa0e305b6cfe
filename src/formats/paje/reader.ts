/** Pajé, as SimGrid and StarPU write it. */
import { cutLines, readStart } from '../../io/pieces';
import { HEAD_BYTES, type Source } from '../../io/source';
import { mayBeText, splitPath } from '../../io/text';
import type { FaultLog } from '../../model/diagnostics';
import type { Plan, Reader, Run } from '../reader';
import { INTERNALS, UNIT_GUESSED, UNIT_OF_STARPU } from './faults';
import { planLanes } from './lanes';
import type { TimeScale } from './line';
import { type PajeContext, readRecords } from './records';
import { Survey } from './survey';

const DIGITS_OF_UNIT: Record<string, number> = { s: 9, ms: 6, us: 3, µs: 3, ns: 0 };
/** Later than this, a first time is a date. */
const LATEST_START_NS = 2 ** 50;
/** SimGrid starts with its command line, and may copy a file of comments there. */
const MOST_COMMENT_BYTES = 1 << 20;

const firstStatement = (start: Uint8Array): string | undefined =>
  new TextDecoder()
    .decode(start)
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .find((line) => line !== '' && !line.startsWith('#'));

async function isPaje(source: Source): Promise<boolean> {
  const { head, companion } = source;
  if (companion || !mayBeText(head)) return false;
  let first = firstStatement(head);
  if (head.length >= HEAD_BYTES && (first === undefined || first.startsWith('%')) && !/EventDef\s/i.test(first ?? '')) {
    first = firstStatement(await readStart(source, MOST_COMMENT_BYTES));
  }
  return /^%\s*EventDef\s/i.test(first ?? '');
}

function findCreator({ comments, types }: Survey): string | undefined {
  const simGrid = /SimGrid-([\d.]*\d)/.exec(comments.join('\n'));
  const has = (wanted: string) => types.some(({ name }) => name === wanted);
  if (simGrid) return `SimGrid ${simGrid[1]}`;
  if (has('Memory Node') && has('Worker')) return 'StarPU';
  return has('MPI_STATE') || (has('HOST') && has('LINK')) ? 'SimGrid' : undefined;
}

/** The format has no unit. SimGrid's is the second, which is also taken for others unless a comment says. */
function findScale(
  { comments, firstTime }: Survey,
  creator: string | undefined,
  file: string,
  faults: FaultLog,
): TimeScale {
  const unit = comments
    .map((line) => /^#\s*(?:time )?unit\s*[:=]\s*(\S+)$/i.exec(line)?.[1].toLowerCase())
    .find(Boolean);
  if (unit !== undefined && !Object.hasOwn(DIGITS_OF_UNIT, unit)) {
    throw new Error(`${file} gives its unit of time as "${unit}". Write s, ms, us or ns.`);
  }
  if (unit === undefined && !creator?.startsWith('SimGrid')) faults.report(creator ? UNIT_OF_STARPU : UNIT_GUESSED);
  const digits = DIGITS_OF_UNIT[unit ?? 's'];
  const isDate = firstTime * 10 ** digits > LATEST_START_NS && firstTime < 2 ** 64;
  return { digits, base: isDate ? Math.floor(firstTime) : 0 };
}

async function plan(source: Source, faults: FaultLog): Promise<Plan<PajeContext, null>> {
  const file = splitPath(source.path).name;
  if (/\r%/.test(new TextDecoder().decode(source.head))) {
    throw new Error(`The lines of ${file} end in CR alone. Save it with LF or CRLF.`);
  }
  const survey = new Survey(file, faults);
  await survey.read(source);
  const { lanes, laneOfContainer, endWith } = planLanes(survey);
  if (lanes.length === 0)
    throw new Error(`${file} has a Pajé header but creates no container, so it holds nothing to show.`);
  const { defs, defOfId, types, typeNames, containerNames } = survey;
  const creator = findCreator(survey);
  const scale = findScale(survey, creator, file, faults);
  const ranks = lanes.flatMap(({ kind, rank }) => (kind === 'rank' ? [rank] : [])).sort((a, b) => a - b);
  const repeatsLinks = survey.comments.some((line) => /tracing\/smpi\/internals:(yes|on|true|1)\b/.test(line));
  if (repeatsLinks) faults.report(INTERNALS);
  const isRank = Uint8Array.from(lanes, ({ kind }) => Number(kind === 'rank'));
  return {
    layout: {
      format: paje.id,
      title: file,
      creator,
      baseNs: BigInt(scale.base) * 10n ** BigInt(scale.digits),
      cpuCount: 0,
      lanes,
      communicators: ranks.length > 0 ? [{ name: 'MPI_COMM_WORLD', job: 0, ranks }] : [],
      order: 'unsorted',
      openSpansEnd: 'trace',
      ...(ranks.length > 0 && { assumedWorld: 0 }),
      repeatsLinks,
      lacksSizes: !defs.some(({ kind, size }) => kind === 'StartLink' && size > 0),
    },
    context: { file, scale, defs, defOfId, types, typeNames, containerNames, laneOfContainer, endWith, isRank },
    storedBytes: source.storedSize,
    isInterleaved: true,
    async *parts(partBytes) {
      for await (const piece of cutLines(source, partBytes)) yield { piece, label: null };
    },
  };
}

export const paje: Reader<PajeContext, null> = {
  id: 'paje',

  async findRuns(sources) {
    const runs: Run<PajeContext, null>[] = [];
    for (const source of sources) {
      if (await isPaje(source)) runs.push({ path: source.path, plan: (faults) => plan(source, faults) });
    }
    return runs;
  },

  explainStrays(sources) {
    const headless = sources.find(
      ({ path, head }) =>
        mayBeText(head) &&
        head[0] < 0xfe &&
        (/\.paje$/i.test(path) || /^%\s*(End)?EventDef/im.test(new TextDecoder().decode(head))),
    );
    return headless && `${headless.path} does not start with "%EventDef" lines, so it cannot be read as a Pajé trace.`;
  },

  read: (context, _, bytes, sink) => readRecords(context, bytes, sink),
};
