import { splitPath } from '../../io/text';
import type { ExportHeader } from '../../model/chromeExport';
import type { FaultLog } from '../../model/diagnostics';
import type { Arrangement, SliceRules } from '../../model/sliceSink';
import type { Plan } from '../reader';
import { findNcclCollectives } from './collectives';
import { addExportedCollectives, checkHeader, exportedLanes, exportedMessage } from './exported';
import { UNREAD_KEY } from './faults';
import { LanePlanner } from './lanes';
import { cutRecords } from './parts';
import type { ChromeFile } from './phases';
import type { PartLabel, PartNote } from './readPart';
import { type HeadedFile, rankOf } from './runs';
import type { LaneKey } from './vocabulary';

export const FORMAT = 'chrome-json';

function arrange(files: HeadedFile[], keys: LaneKey[], notes: PartNote[], faults: FaultLog): Arrangement {
  const heads = files.map(({ head }) => ({ ...head }));
  for (const { file, facts } of notes) Object.assign(heads[file], facts);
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

function rulesFor(files: HeadedFile[], header: ExportHeader | undefined): SliceRules {
  let exported = header;
  let rankOfLane: number[] = [];
  return {
    arrange(keyTexts, notes, faults) {
      const keys = keyTexts.map((key): LaneKey => JSON.parse(key));
      const own = exported && exportedLanes(exported, keys);
      if (!own) exported = undefined;
      const arrangement = { ...arrange(files, keys, notes as PartNote[], faults), ...own };
      rankOfLane = arrangement.lanes.map(({ rank }) => rank);
      return arrangement;
    },
    messageOf: (args) => exported && exportedMessage(exported, args),
    findCollectives(batches, names, arena, faults) {
      const groups = findNcclCollectives(rankOfLane, batches, names, arena, faults);
      if (!exported || groups.length > 0) return groups;
      addExportedCollectives(exported, batches, arena);
      return exported.communicators;
    },
  };
}

function titleOf(files: HeadedFile[]): string {
  const { folder, name } = splitPath(files[0].source.path);
  return files.length === 1 ? name : splitPath(folder).name || `${name} and ${files.length - 1} more`;
}

/** Files in `unguessable` are cut by reading all their bytes first. */
export function planRun(files: HeadedFile[], unguessable = new Set<number>()): Plan<ChromeFile[], PartLabel> {
  const header = checkHeader(files[0].head.strobe);
  const exported = header && { kinds: header.kinds, counters: header.counters };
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
      slices: rulesFor(files, header),
      isLogical: header?.isLogical,
      lacksSizes: header?.lacksSizes,
    },
    context: files.map(({ source, head: { isBare, isList, isKineto = false, firstUs } }) => {
      return { path: splitPath(source.path).name, isBare, isList, isKineto, firstUs, exported };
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
