/** Orders and names the lanes that the parts found. */
import { naturalOrder } from '../../model/lanes';
import { pushTo } from '../../model/lists';
import type { PlannedLane } from '../../model/sink';
import { NONE } from '../../model/trace';
import type { PartNote } from './readPart';
import type { LaneKey } from './vocabulary';

/** A key that was found, by its place among all. */
interface Found {
  place: number;
  pid?: string;
  tid?: string;
  isStream: boolean;
}

type Thread = Found & { pid: string; tid: string };

const isThread = (found: Found): found is Thread => found.tid !== undefined;
const asId = (text: string): { id?: number } => (/^\d{1,9}$/.test(text) ? { id: Number(text) } : {});
const isNumber = (text: string): boolean => /^-?\d+$/.test(text);

/** One file's metadata. The last of each kind holds. */
class Labels {
  private readonly values = new Map<string, string>();

  constructor(notes: PartNote[]) {
    for (const { what, pid, tid, value } of notes.flatMap(({ labels }) => labels)) {
      this.values.set(JSON.stringify([what, pid, what.startsWith('thread') ? tid : '']), value.trim());
    }
  }

  of(what: string, pid: string, tid = ''): string {
    return this.values.get(JSON.stringify([what, pid, tid])) ?? '';
  }

  processName(pid: string): string {
    const name = this.of('process_name', pid);
    const labels = this.of('process_labels', pid);
    const own = name
      ? isNumber(pid) && !name.includes(pid)
        ? `${name} ${pid}`
        : name
      : isNumber(pid)
        ? `Process ${pid}`
        : pid;
    return labels ? `${own} (${labels})` : own || 'Process';
  }

  threadName({ pid, tid }: Thread): string {
    return this.of('thread_name', pid, tid) || (isNumber(tid) ? `Thread ${tid}` : tid || 'Thread');
  }

  compareProcesses(a: string, b: string): number {
    const index = (pid: string) => Number(this.of('process_sort_index', pid)) || 0;
    return index(a) - index(b) || naturalOrder(a, b);
  }

  compareThreads(a: Thread, b: Thread): number {
    const index = ({ pid, tid }: Thread) => Number(this.of('thread_sort_index', pid, tid)) || 0;
    return this.compareProcesses(a.pid, b.pid) || index(a) - index(b) || naturalOrder(a.tid, b.tid);
  }
}

export class LanePlanner {
  readonly lanes: PlannedLane[] = [];
  readonly laneOfKey: number[] = [];
  private readonly foundOfFile = new Map<number, Found[]>();
  private readonly notesOfFile = new Map<number, PartNote[]>();

  constructor(keys: LaneKey[], notes: PartNote[]) {
    const streams = new Set(notes.flatMap((note) => note.streams));
    for (const note of notes) pushTo(this.notesOfFile, note.file, note);
    keys.forEach((key, place) => {
      const [file, pid, tid] = key;
      pushTo(this.foundOfFile, file, { place, pid, tid, isStream: streams.has(JSON.stringify(key)) });
    });
  }

  /** A lane for each process, which holds its main thread and its counters, with its other threads below it. */
  addProcesses(file: number): void {
    const labels = new Labels(this.notesOfFile.get(file) ?? []);
    const byProcess = new Map<string | undefined, Found[]>();
    for (const found of this.foundOfFile.get(file) ?? []) pushTo(byProcess, found.pid, found);
    const global = byProcess.get(undefined);
    if (global) this.add({ key: 'global', name: 'Global', kind: 'process', parent: NONE }, global);
    const pids = [...byProcess.keys()].filter((pid) => pid !== undefined);
    for (const pid of pids.sort((a, b) => labels.compareProcesses(a, b))) {
      const all = byProcess.get(pid) ?? [];
      const threads = all.filter(isThread).sort((a, b) => labels.compareThreads(a, b));
      const main =
        threads.find(({ tid }) => tid === pid) ??
        threads.find((thread) => /main/i.test(labels.threadName(thread))) ??
        threads[0];
      const isNamed = main && threads.length > 1 && (main.tid !== pid || labels.of('thread_name', pid, pid));
      const name = [labels.processName(pid), isNamed && labels.threadName(main)].filter(Boolean);
      const parent = this.add(
        { key: `p${pid}`, name: [...new Set(name)].join(': '), kind: 'process', parent: NONE, ...asId(pid) },
        all.filter((found) => found === main || !isThread(found)),
      );
      for (const thread of threads.filter((other) => other !== main)) {
        const own = { key: `p${pid}.${thread.tid}`, name: labels.threadName(thread), ...asId(thread.tid) };
        this.add({ ...own, kind: 'thread', parent }, [thread]);
      }
    }
  }

  /** One of PyTorch's files: a lane for its main thread and the profiler's bracket, and below it the other threads and the streams. */
  addRank(file: number, ownRank: number | undefined): void {
    const labels = new Labels(this.notesOfFile.get(file) ?? []);
    const all = this.foundOfFile.get(file) ?? [];
    const threads = all.filter(isThread).sort((a, b) => labels.compareThreads(a, b));
    const streams = threads.filter(({ isStream }) => isStream);
    const onCpu = threads.filter(({ isStream, pid }) => !isStream && isNumber(pid) && Number(pid) >= 0);
    const main = onCpu.find(({ pid, tid }) => pid === tid) ?? onCpu[0];
    const profiler = threads.find(({ pid }) => pid === 'Spans');
    const rank = ownRank === undefined ? NONE : file;
    const key = `r${ownRank ?? 0}`;
    const place = { rank, clock: file };
    const name = ownRank === undefined ? labels.of('process_name', main?.pid ?? '') || 'Process' : `Rank ${ownRank}`;
    const held = all.filter((found) => found === main || found === profiler || !isThread(found));
    const parent = this.add({ key, name, kind: rank === NONE ? 'process' : 'rank', parent: NONE, ...place }, held);
    const placed = new Set([main, ...onCpu, ...streams]);
    for (const thread of [...onCpu, ...streams, ...threads.filter((other) => !placed.has(other))]) {
      if (thread === main || thread === profiler) continue;
      const { pid, tid, isStream } = thread;
      const own = isStream
        ? { name: `GPU ${pid} stream ${tid.replace(/^stream /, '')}`, kind: 'gpu' as const, ...asId(pid) }
        : { name: labels.threadName(thread), kind: 'thread' as const, ...asId(tid) };
      this.add({ key: `${key}.${pid}.${tid}`, ...own, parent, ...place }, [thread]);
    }
  }

  private add(lane: Omit<PlannedLane, 'rank' | 'job' | 'clock'> & Partial<PlannedLane>, held: Found[]): number {
    for (const { place } of held) this.laneOfKey[place] = this.lanes.length;
    return this.lanes.push({ rank: NONE, job: 0, clock: 0, ...lane }) - 1;
  }
}
