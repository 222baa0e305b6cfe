import { cutLines } from '../../io/pieces';
import type { Source } from '../../io/source';
import { mayBeText, readText, splitPath } from '../../io/text';
import type { Fault, FaultLog } from '../../model/diagnostics';
import type { Plan, Reader } from '../reader';
import { looksLikePcf, looksLikeRow, parsePcf, parseRow } from './labels';
import { planLanes } from './lanes';
import { chooseBaseTime, findNumericTypes, readPreamble } from './preamble';
import { type ParaverContext, readRecords } from './records';

const EMPTY_TASKS: Fault = {
  code: 'empty-tasks',
  one: 'A task has no threads, as after a failed merge; its lane is empty',
  many: '# tasks have no threads, as after a failed merge; their lanes are empty',
};

const NO_LABELS: Fault = {
  code: 'no-labels',
  one: 'The .pcf file names no state and no event, so default names are used',
};

const headText = ({ head }: Source): string => new TextDecoder().decode(head);
const isPrv = (source: Source): boolean =>
  mayBeText(source.head) && /^\s*(#paraver\s*\(|new format\s)/i.test(headText(source));

function withoutExtension(path: string): string {
  const { folder, stem } = splitPath(path);
  return `${folder}/${stem}`.toLowerCase();
}

/**
 * The .pcf or .row of a trace has its name. Failing that, if the user gave one trace and one such file, they were
 * renamed and belong together.
 */
function findLabels(prv: Source, sources: Source[], extension: string, looksRight: (head: string) => boolean) {
  const fits = (source: Source) =>
    source !== prv && (looksRight(headText(source)) || source.path.toLowerCase().endsWith(extension));
  const bases = [withoutExtension(prv.path), `${splitPath(prv.path).folder}/${splitPath(prv.path).name}`.toLowerCase()];
  const namesake = sources.find((source) => bases.includes(withoutExtension(source.path)) && fits(source));
  if (namesake) return namesake;
  const given = sources.filter(({ companion }) => !companion);
  const candidates = given.filter(fits);
  return candidates.length === 1 && given.filter(isPrv).length === 1 ? candidates[0] : undefined;
}

async function plan(prv: Source, sources: Source[], faults: FaultLog): Promise<Plan<ParaverContext, null>> {
  const file = splitPath(prv.path).name;
  if (/^\s*new format/i.test(headText(prv))) {
    throw new Error(`${file} is in Paraver's "new format", whose records Strobe cannot read.`);
  }
  const textOf = (source?: Source) => (source ? readText(source) : '');
  const pcfSource = findLabels(prv, sources, '.pcf', looksLikePcf);
  const pcf = parsePcf(await textOf(pcfSource));
  if (pcfSource && pcf.states.size + pcf.eventTypes.size === 0) {
    faults.report(NO_LABELS, { file: splitPath(pcfSource.path).name });
  }
  const row = parseRow(await textOf(findLabels(prv, sources, '.row', looksLikeRow)));
  const preamble = await readPreamble(prv, file);
  const { header } = preamble;
  const { lanes, map } = planLanes(preamble, row);
  faults.report(EMPTY_TASKS, { file, line: 1 }, map.threadsOfTask.filter((threads) => threads === 0).length);

  const communicatorIds = header.applications.map(() => new Map<number, number>());
  const communicators = preamble.communicators
    .filter(({ application }) => communicatorIds[application - 1] !== undefined)
    .map(({ application, id, tasks }, index) => {
      communicatorIds[application - 1].set(id, index);
      const { length } = header.applications[application - 1];
      const ranks = tasks.filter((task) => task <= length).map((task) => task - 1);
      return { name: `Communicator ${id}`, job: application - 1, ranks };
    });
  const baseTime = chooseBaseTime(preamble);
  return {
    layout: {
      format: paraver.id,
      title: file,
      baseNs: BigInt(baseTime) * BigInt(header.nsPerUnit),
      cpuCount: header.cpuCount,
      lanes,
      communicators,
      order: 'any',
      openSpansEnd: 'trace',
    },
    context: {
      file,
      nsPerUnit: header.nsPerUnit,
      baseTime,
      endTime: header.endTime,
      lanes: map,
      communicators: communicatorIds,
      pcf,
      numericTypes: findNumericTypes(preamble, (type) => pcf.eventTypes.has(type)),
    },
    storedBytes: prv.storedSize,
    isInterleaved: true,
    async *parts(partBytes) {
      for await (const piece of cutLines(prv, partBytes)) yield { piece, label: null };
    },
  };
}

export const paraver: Reader<ParaverContext, null> = {
  id: 'paraver',

  findRuns: (sources) =>
    sources
      .filter((source) => !source.companion && isPrv(source))
      .map((prv) => ({ path: prv.path, plan: (faults) => plan(prv, sources, faults) })),

  explainStrays(sources) {
    const labels = sources.find((source) => looksLikePcf(headText(source)) || looksLikeRow(headText(source)));
    const headless = sources.find(({ path, head }) => /\.prv$/i.test(path) && head.length > 0 && head[0] < 0x80);
    if (headless) return `${headless.path} does not start with a "#Paraver (" header, so its records cannot be read.`;
    if (!labels || sources.some(({ path }) => /\.prv$/i.test(path))) return undefined;
    const { name, stem } = splitPath(labels.path);
    return `${name} holds only the names for a Paraver trace. Open it together with ${stem}.prv, which has the records.`;
  },

  read: (context, _, bytes, sink) => readRecords(context, bytes, sink),
};
