/** Where each track's events go: Perfetto has a tree of tracks, and Strobe has lanes with tracks on them. */
import { naturalOrder } from '../../model/lanes';
import { checkLimit } from '../../model/limits';
import { pushTo } from '../../model/lists';
import type { PlannedLane } from '../../model/sink';
import { ASYNC_TRACK, SLICE_TRACK } from '../../model/sliceSink';
import { type Counter, NONE, type Track } from '../../model/trace';
import { BY_RANK, BY_TIME, type Task } from './descriptors';
import type { Survey, TrackFacts } from './survey';
import { BY_THREAD } from './trackNumbers';

/** A lane. Without a process it is the machine's own, and with a `path` that of tracks which the program named. */
export interface Owner {
  host: number;
  pid: number;
  tid: number;
  path: string;
}

export interface Place {
  /** Rows of `owners`. */
  owner: number;
  process: number;
  /** A row of `tracks`. On the first, which is `SLICE_TRACK`, the lane has no slices but this track's. */
  track: number;
  counter?: Counter & { factor: number; isIncremental: boolean };
}

export interface Places {
  owners: Owner[];
  tracks: Track[];
  /** By track number, for those in use. */
  places: (Place | undefined)[];
}

/** A tree of tracks is followed no further up, which also ends a cycle. */
const MOST_DEPTH = 16;
/** Past this many names, tracks share `ASYNC_TRACK`. */
const MOST_NAMED_TRACKS = 2000;
const GLOBAL = 'Global';

interface Lineage {
  facts: TrackFacts;
  task?: Task;
  /** From below the task down to the track itself. */
  chain: TrackFacts[];
  path: string;
}

function lineageOf({ facts: all, tracks }: Survey, track: number): Lineage {
  const facts = all[track] as TrackFacts;
  const chain: TrackFacts[] = [];
  let task: Task | undefined;
  for (let at: number | undefined = track; at !== undefined && chain.length < MOST_DEPTH; at = all[at]?.parent) {
    const [kind, pid, tid] = tracks.keyOf(at);
    task = all[at]?.task ?? (kind === BY_THREAD ? { pid, tid, name: '' } : undefined);
    const own = all[at];
    if (task || !own || chain.includes(own)) break;
    chain.unshift(own);
  }
  const names = chain.flatMap(({ name }) => name || []);
  return { facts, task, chain, path: names.join(' › ') };
}

/** As each parent says of its children; by default by name. */
function inTreeOrder(all: Survey['facts'], { chain: a }: Lineage, { chain: b }: Lineage): number {
  const depth = a.findIndex((facts, i) => facts !== b[i]);
  if (depth < 0 || depth >= b.length) return a.length - b.length;
  const [x, y] = [a[depth], b[depth]];
  const order = x.parent === y.parent ? all[x.parent ?? NONE]?.childOrder : undefined;
  const byParent =
    order === BY_RANK ? (x.rank ?? 0) - (y.rank ?? 0) : order === BY_TIME ? (x.firstUse ?? 0) - (y.firstUse ?? 0) : 0;
  return byParent || naturalOrder(x.name ?? '', y.name ?? '');
}

export const keyOf = ({ host, pid, tid, path }: Owner): string =>
  `${host > 0 ? `m${host}/` : ''}${pid === NONE ? 'global' : `p${pid}`}${tid === pid ? '' : `/t${tid}`}${path && `/${path}`}`;

class Placer implements Places {
  readonly owners: Owner[] = [];
  readonly tracks = [SLICE_TRACK, ASYNC_TRACK];
  readonly places: Places['places'] = [];
  private readonly numbers = new Map<string, number>();
  private readonly trackOfName = new Map([[ASYNC_TRACK.name, 1]]);
  private readonly counterNames = new Map<string, number>();

  owner(owner: Owner): number {
    const key = keyOf(owner);
    if (!this.numbers.has(key)) this.numbers.set(key, this.owners.push(owner) - 1);
    checkLimit('lanes', this.owners.length);
    return this.numbers.get(key) as number;
  }

  namedTrack(name: string, shown: boolean): number {
    if (!name || (this.tracks.length > MOST_NAMED_TRACKS && !this.trackOfName.has(name))) return 1;
    if (!this.trackOfName.has(name)) {
      this.trackOfName.set(name, this.tracks.push({ ...ASYNC_TRACK, name, ...(shown && { shown }) }) - 1);
    }
    return this.trackOfName.get(name) as number;
  }

  /** Two counters of one name on a lane would be drawn as one curve. */
  counter(owner: number, { facts, path }: Lineage): Place['counter'] {
    const { name: builtIn, ...kind } = facts.counter ?? { mode: 'level', factor: 1, isIncremental: false };
    const name = builtIn ?? (path || 'Counter');
    const count = (this.counterNames.get(`${owner}/${name}`) ?? 0) + 1;
    this.counterNames.set(`${owner}/${name}`, count);
    return { ...kind, name: count > 1 ? `${name} (${count})` : name };
  }
}

/**
 * Named tracks lie beside the slices of their thread or process. Where there are no such slices, as in a trace that a
 * script wrote, they are what there is to see, and get lanes. A system's lanes are its threads alone.
 */
export function placeTracks(survey: Survey): Places {
  const used = survey.facts.flatMap((facts, track) =>
    facts?.firstUse === undefined ? [] : { track, ...lineageOf(survey, track) },
  );
  used.sort((a, b) => inTreeOrder(survey.facts, a, b) || a.track - b.track);
  const processKey = ({ facts, task }: Lineage) => `${facts.host}/${task?.pid ?? NONE}`;
  const isThread = ({ task, chain, facts }: Lineage) => facts.hasEvents && task && task.tid !== NONE && !chain.length;
  const withThreads = new Set(used.filter(isThread).map(processKey));
  const placer = new Placer();
  const sharers = new Map<number, Lineage[]>();
  const owned = used.map((lineage) => {
    const { facts, task, path } = lineage;
    const pid = task ? task.pid || task.tid : NONE;
    const process = { host: facts.host, pid, tid: pid, path: '' };
    const isMain =
      !withThreads.has(processKey(lineage)) && (task !== undefined || withThreads.size === 0 || path !== '');
    const hasLane = isMain && facts.hasEvents && !survey.hasKernelEvents;
    const tid = task && task.tid !== NONE ? task.tid : pid;
    const parent = task ? placer.owner(process) : undefined;
    const owner = placer.owner({ ...process, tid, path: hasLane ? path : '' });
    const place = { owner, process: parent ?? owner };
    if (hasLane || isThread(lineage)) pushTo(sharers, place.owner, lineage);
    return { lineage, place, isMain };
  });
  for (const { lineage, place, isMain } of owned) {
    const { facts, path, track } = lineage;
    const own = sharers.get(place.owner);
    const nests = !facts.hasEvents || isThread(lineage) || (own?.length === 1 && own[0] === lineage);
    placer.places[track] = {
      ...place,
      track: nests ? 0 : placer.namedTrack(path || (isMain ? 'Tracks' : ''), isMain),
      counter: facts.hasValues ? placer.counter(place.owner, lineage) : undefined,
    };
  }
  return { owners: placer.owners, tracks: placer.tracks, places: placer.places };
}

/** Every process and thread that the file names. A later entry overrides an earlier one. */
export const namedTasks = ({ tasks, facts }: Survey): Survey['tasks'] => [
  ...tasks,
  ...facts.flatMap((own) =>
    own?.task ? { ...own.task, name: own.task.name || (own.name ?? ''), host: own.host } : [],
  ),
];

/** For a trace without kernel events. A process's lane holds its main thread. */
export function planLanes(owners: Owner[], tasks: Survey['tasks'], hosts: string[]): PlannedLane[] {
  const names = new Map<string, string>();
  for (const { host, pid, tid, name } of tasks) if (name) names.set(`${host}/${pid}/${tid}`, name);
  const lanes: PlannedLane[] = [];
  const add = (lane: Pick<PlannedLane, 'key' | 'name' | 'kind' | 'parent' | 'id'>, clock: number) =>
    lanes.push({ ...lane, rank: NONE, job: 0, clock }) - 1;
  const sorted = owners.toSorted(
    (a, b) => a.host - b.host || a.pid - b.pid || Number(a.tid !== a.pid) - Number(b.tid !== b.pid) || a.tid - b.tid,
  );
  let [node, process, nodeHost] = [NONE, NONE, NONE];
  for (const owner of sorted) {
    const { host, pid, tid, path } = owner;
    const key = keyOf(owner);
    if (hosts.length > 1 && host !== nodeHost) {
      [node, nodeHost] = [add({ key: `m${host}`, name: hosts[host], kind: 'node', parent: NONE }, host), host];
    }
    const threadName = names.get(`${host}/${pid}/${tid}`);
    if (path && pid === NONE) add({ key, name: path, kind: 'process', parent: node }, host);
    else if (path) add({ key, name: path, kind: 'thread', parent: process }, host);
    else if (pid === NONE) add({ key, name: GLOBAL, kind: 'process', parent: node }, host);
    else if (tid !== pid) add({ key, name: `${threadName ?? 'Thread'} ${tid}`, kind: 'thread', parent: process }, host);
    else {
      const name = `${names.get(`${host}/${pid}/${NONE}`) ?? threadName ?? 'Process'} ${pid}`;
      process = add({ key, name, kind: 'process', parent: node }, host);
    }
  }
  return lanes;
}
