import { splitPath } from '../../io/text';
import type { FaultLog } from '../../model/diagnostics';
import type { Arrangement, SliceRules } from '../../model/sliceSink';
import type { Plan } from '../reader';
import { findNcclCollectives } from './collectives';
import { UNREAD_KEY } from './faults';
import { LanePlanner } from './lanes';
import { cutRecords } from './parts';
import type { ChromeFile } from './phases';
import type { PartLabel, PartNote } from './readPart';
import { type HeadedFile, rankOf } from './runs';
import type { LaneKey } from './vocabulary';

export const FORMAT = 'chrome-json';

function arrange(files: HeadedFile[], keyTexts: string[], notes: PartNote[], faults: FaultLog): Arrangement {
  const heads = files.map(({ head }) => ({ ...head }));
  for (const { file, facts } of notes) Object.assign(heads[file], facts);
  const keys = keyTexts.map((key): LaneKey => JSON.parse(key));
  const planner = new LanePlanner(keys, notes);
  files.forEach(({ source, head: { isKineto } }, file) => {
    if (isKineto) planner.addRank(file, rankOf({ source, head: heads[file] }));
    else planner.addProcesses(file);
    const { unread } = heads[file];
    if (unread) faults.report(UNREAD_KEY, { file: splitPath(source.path).name, detail: unread.join(', ') });
  });
  // A file that was cut short has lost its base. All files of a job have the same.
  const commonBaseNs = heads.find(({ baseNs }) => baseNs !== undefined)?.baseNs ?? 0n;
  const starts = heads.map(({ baseNs = commonBaseNs, firstUs }) => baseNs + 1000n * BigInt(firstUs));
  return {
    lanes: planner.lanes,
    laneOfKey: planner.laneOfKey,
    shiftNs: keys.map(([file]) => Number(starts[file] - starts[0])),
    baseNs: starts[0],
    creator: heads[0].creator,
  };
}

function rulesFor(files: HeadedFile[]): SliceRules {
  let rankOfLane: number[] = [];
  return {
    arrange(keys, notes, faults) {
      const arrangement = arrange(files, keys, notes as PartNote[], faults);
      rankOfLane = arrangement.lanes.map(({ rank }) => rank);
      return arrangement;
    },
    findCollectives: (...built) => findNcclCollectives(rankOfLane, ...built),
  };
}

function titleOf(files: HeadedFile[]): string {
  const { folder, name } = splitPath(files[0].source.path);
  return files.length === 1 ? name : splitPath(folder).name || `${name} and ${files.length - 1} more`;
}

/** Files in `unguessable` are cut by reading all their bytes first. */
export function planRun(files: HeadedFile[], unguessable = new Set<number>()): Plan<ChromeFile[], PartLabel> {
  return {
    layout: {
      format: FORMAT,
      title: titleOf(files),
      baseNs: 0n,
      cpuCount: 0,
      lanes: [],
      communicators: [],
      order: 'unsorted',
      openSpansEnd: 'trace',
      slices: rulesFor(files),
    },
    context: files.map(({ source, head: { isBare, isList, isKineto = false, firstUs } }) => {
      return { path: splitPath(source.path).name, isBare, isList, isKineto, firstUs };
    }),
    storedBytes: files.reduce((sum, { source }) => sum + source.storedSize, 0),
    async *parts(pieceBytes) {
      for (const [file, { source, head }] of files.entries()) {
        const isSure = unguessable.has(file);
        const cutting = { from: head.recordsFrom, pieceBytes, isBare: head.isBare, isSure };
        for await (const { piece, isLast } of cutRecords(source, cutting)) {
          yield { piece, label: { file, offset: piece.offset, isLast, isSure } };
        }
      }
    },
    revise(notes) {
      const miscut = (notes as PartNote[]).filter(({ isMiscut, file }) => isMiscut && !unguessable.has(file));
      return miscut.length > 0
        ? planRun(files, new Set([...unguessable, ...miscut.map(({ file }) => file)]))
        : undefined;
    },
  };
}
