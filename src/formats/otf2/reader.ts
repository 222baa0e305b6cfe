import { cutBlocks, readWhole } from '../../io/pieces';
import type { Piece, Source } from '../../io/source';
import { splitPath } from '../../io/text';
import type { FaultLog } from '../../model/diagnostics';
import { fullLaneName, ownerOf } from '../../model/lanes';
import type { Part, Plan, Reader } from '../reader';
import { type Anchor, isAnchor, parseAnchor } from './anchor';
import { type ArchiveFiles, findArchiveFiles, isLocalFile } from './archiveFiles';
import { type Otf2Context, resolveCommunicators, resolveMetrics, resolveRegions } from './context';
import { CHUNK_HEADER_BYTES, Cursor, isChunkStart } from './cursor';
import { type LocationId, parseDefinitions } from './definitions';
import { type EventPart, readEvents } from './events';
import * as faults from './faults';
import { type LanePlan, planLanes } from './lanes';
import { type LocalDefinitions, parseLocalDefinitions } from './localDefinitions';

const NS_PER_SECOND = 1_000_000_000n;
const BASE_SAMPLES = 5;

async function readLocal(
  files: ArchiveFiles,
  anchor: Anchor,
  id: LocationId,
  log?: FaultLog,
): Promise<LocalDefinitions> {
  const source = files.localDefinitions.get(id);
  if (!source || source.head.length === 0) return { mappings: [], clockOffsets: [] };
  const { local, damageAt } = parseLocalDefinitions(await readWhole(source), anchor.definitionChunkBytes);
  if (damageAt !== undefined)
    log?.report(faults.DEFINITIONS_DAMAGED, { file: `${files.name}/${id}.def`, byte: damageAt });
  return local;
}

/**
 * A time near the events. The definitions' own offset may be days off, and any one timestamp may be wild, so it is
 * the median of a few locations' first.
 */
async function chooseBaseTicks(files: ArchiveFiles, anchor: Anchor): Promise<bigint> {
  const firsts: bigint[] = [];
  for (const [id, { head }] of files.events) {
    if (!isChunkStart(head) || head[CHUNK_HEADER_BYTES] !== 5) continue;
    const cursor = new Cursor(head);
    cursor.takeByteOrder(0);
    cursor.at = CHUNK_HEADER_BYTES + 1;
    const ticks = cursor.u64();
    if (!cursor.overrun) firsts.push(ticks + ((await readLocal(files, anchor, id)).clockOffsets[0]?.offsetTicks ?? 0n));
    if (firsts.length === BASE_SAMPLES) break;
  }
  return firsts.sort((a, b) => Number(a - b))[(firsts.length - 1) >> 1] ?? 0n;
}

async function* eventParts(
  files: ArchiveFiles,
  anchor: Anchor,
  { lanes, laneOfLocation }: LanePlan,
  partBytes: number,
  log: FaultLog,
): AsyncIterable<Part<EventPart>> {
  const wholeChunks = anchor.eventChunkBytes * Math.max(1, Math.round(partBytes / anchor.eventChunkBytes));
  for (const [id, source] of files.events) {
    const lane = laneOfLocation.get(id);
    if (lane === undefined) continue;
    const [file, laneName] = [`${files.name}/${id}.evt`, fullLaneName(lanes, lane)];
    const common = {
      file,
      lane,
      laneName,
      rankLane: ownerOf(lanes, lane),
      local: await readLocal(files, anchor, id, log),
    };
    // A packed file's size is unknown, so a piece is known to be the last only once the next has failed to come.
    let held: Piece | undefined;
    for await (const piece of cutBlocks(source, wholeChunks)) {
      if (held) yield { piece: held, label: { ...common, offset: held.offset, isLast: false } };
      held = piece;
    }
    if (held) yield { piece: held, label: { ...common, offset: held.offset, isLast: true } };
    else log.report(faults.EVENTS_CUT_OFF, { lane: laneName, file, byte: 0 });
  }
}

/** Tracers give every anchor the same name, so it is the folder or archive around it that names the run. */
function titleOf(anchorPath: string): string {
  const { folder, name } = splitPath(anchorPath);
  const around = splitPath(folder).name.replace(/\.(tar(\.gz)?|tgz|zip)$/i, '');
  return /^(traces|eztrace_log|APEX)\.otf2$/i.test(name) && around ? around : name;
}

async function plan(anchorSource: Source, sources: Source[], log: FaultLog): Promise<Plan<Otf2Context, EventPart>> {
  const anchorName = splitPath(anchorSource.path).name;
  const anchor = parseAnchor(anchorSource.head, anchorName);
  const files = findArchiveFiles(anchorSource, sources);
  const { name } = files;
  if (!files.definitions) {
    throw new Error(
      `${anchorName} is only the anchor of an OTF2 trace. Open it together with ${name}.def and the folder ${name}/, ` +
        'or open the folder or archive that holds all three.',
    );
  }
  const { all, damageAt } = parseDefinitions(await readWhole(files.definitions), anchor.definitionChunkBytes);
  if (damageAt !== undefined) log.report(faults.DEFINITIONS_DAMAGED, { file: `${name}.def`, byte: damageAt });
  if (all.locations.size === 0) {
    const cause = damageAt === undefined ? '' : ` is damaged at byte ${damageAt} and`;
    throw new Error(`${name}.def${cause} defines no locations, so there are no events to read.`);
  }
  if (all.ticksPerSecond === 0n) log.report(faults.NO_CLOCK, { file: `${name}.def` });
  const ticksPerSecond = all.ticksPerSecond || NS_PER_SECOND;

  const lanePlan = planLanes(all);
  for (const [id, lane] of lanePlan.laneOfLocation) {
    const place = (extension: string) => ({
      lane: fullLaneName(lanePlan.lanes, lane),
      file: `${name}/${id}.${extension}`,
    });
    if (!files.events.has(id)) {
      if (all.locations.get(id)?.eventCount !== 0) log.report(faults.EVENT_FILE_MISSING, place('evt'));
    } else if (files.localDefinitions.size > 0 && !files.localDefinitions.has(id)) {
      log.report(faults.LOCAL_DEFINITIONS_MISSING, place('def'));
    }
  }
  for (const id of files.events.keys()) {
    if (!all.locations.has(id)) log.report(faults.UNDEFINED_LOCATION, { file: `${name}/${id}.evt` });
  }
  const communicators = resolveCommunicators(all, lanePlan.laneOfRank);
  const baseTicks = await chooseBaseTicks(files, anchor);
  return {
    layout: {
      format: otf2.id,
      title: titleOf(anchorSource.path),
      creator: anchor.creator,
      baseNs: (baseTicks * NS_PER_SECOND) / ticksPerSecond,
      cpuCount: [...all.locations.values()].filter(({ type }) => type === 1).length,
      lanes: lanePlan.lanes,
      communicators: communicators.list,
      order: 'recorded',
      openSpansEnd: 'lane',
    },
    context: {
      chunkBytes: anchor.eventChunkBytes,
      baseTicks,
      nsPerTick: 1e9 / Number(ticksPerSecond),
      regions: resolveRegions(all),
      communicators: communicators.byId,
      metrics: resolveMetrics(all),
      strings: all.strings,
      parameterNames: all.parameterNames,
      sourcePlaces: all.sourcePlaces,
      callingContexts: all.callingContexts,
      communicatorOfWindow: all.communicatorOfWindow,
    },
    storedBytes: [...files.events.values()].reduce((sum, { storedSize }) => sum + storedSize, 0),
    parts: (partBytes) => eventParts(files, anchor, lanePlan, partBytes, log),
  };
}

export const otf2: Reader<Otf2Context, EventPart> = {
  id: 'otf2',

  findRuns: (sources) =>
    sources
      .filter(({ companion, head }) => !companion && isAnchor(head))
      .map((anchor) => ({ path: anchor.path, plan: (log) => plan(anchor, sources, log) })),

  explainStrays(sources) {
    const stray = sources.find(
      (source) => isChunkStart(source.head) && (isLocalFile(source) || /\.def$/i.test(source.path)),
    );
    if (!stray) return undefined;
    return `${stray.path} is one file of an OTF2 trace. Open the folder that holds the .otf2 anchor, the .def file and the folder of events.`;
  },

  read: readEvents,
};
