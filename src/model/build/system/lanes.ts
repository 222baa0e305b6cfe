/** The lanes of a system's trace. Each host has its CPUs, its disks, and its processes with the busiest first. */
import { checkLimit } from '../../limits';
import { pushTo } from '../../lists';
import { UNNAMED_HOST } from '../../system';
import { type Lane, NONE } from '../../trace';
import type { SystemCensus } from './census';
import { CPU, DEVICE, HOST, THREAD } from './chunk';

export interface SystemLanes {
  lanes: Lane[];
  /** By subject. `NONE` for a thread that is only listed, and never seen to do anything. */
  laneOfSubject: Int32Array;
}

const MINOR_BITS = 20;

/** Each process's subjects, its own first. A process whose main thread is never seen gets a subject here. */
function processesOf({ subjects }: SystemCensus, threads: number[]): number[][] {
  const leaders = new Set(threads.map((thread) => subjects.columns.pid[thread]));
  const members = new Map<number, number[]>();
  for (const thread of threads) {
    const { host, id, pid } = subjects.columns;
    const leads = pid[thread] === NONE || leaders.has(id[thread]);
    pushTo(members, leads ? thread : subjects.find(host[thread], THREAD, pid[thread]), thread);
  }
  const { id, runNs, records } = subjects.columns;
  const weigh = (subject: number, all: number[]) => {
    const sum = (column: Float64Array) => all.reduce((total, member) => total + column[member], 0);
    return { subject, runNs: sum(runNs), records: sum(records) };
  };
  const busiestFirst = (weighed: ReturnType<typeof weigh>[]) =>
    weighed
      .sort((a, b) => b.runNs - a.runNs || b.records - a.records || id[a.subject] - id[b.subject])
      .map(({ subject }) => subject);
  return busiestFirst([...members].map(([leader, all]) => weigh(leader, all))).map((leader) => {
    const others = (members.get(leader) as number[]).filter((thread) => thread !== leader);
    return [leader, ...busiestFirst(others.map((thread) => weigh(thread, [thread])))];
  });
}

/** `seen` are the subjects that get a lane even if no record of the census names them. */
export function planSystemLanes(census: SystemCensus, hosts: string[], seen: Set<number>): SystemLanes {
  const lanes: Lane[] = [];
  const placed: [subject: number, lane: number][] = [];
  const present = new Map<string, number[]>();
  for (let subject = 0; subject < census.subjects.count; subject++) {
    const { records, host, kind } = census.subjects.columns;
    if (records[subject] > 0 || seen.has(subject)) pushTo(present, `${host[subject]}/${kind[subject]}`, subject);
  }

  hosts.forEach((hostName, clock) => {
    const ofKind = (kind: number) => present.get(`${clock}/${kind}`) ?? [];
    const processes = processesOf(census, ofKind(THREAD));
    const { id: ids, name: labels } = census.subjects.columns;
    const byId = (subjects: number[]) => subjects.sort((a, b) => (ids[a] >>> 0) - (ids[b] >>> 0));
    const add = (lane: Pick<Lane, 'key' | 'name' | 'kind' | 'parent' | 'id'>, subject = NONE): number => {
      const key = hosts.length > 1 ? `${hostName}/${lane.key}` : lane.key;
      if (subject !== NONE) placed.push([subject, lanes.length]);
      return lanes.push({ ...lane, key, rank: NONE, clock, restName: NONE, firstNs: NaN, lastNs: NaN }) - 1;
    };
    const addGroup = (key: string, title: string, size: number): number => {
      const name = hosts.length > 1 ? `${title} of ${hostName}` : title;
      return size > 0 ? add({ key, name, kind: 'group', parent: NONE }) : NONE;
    };
    const addThread = (subject: number, kind: 'process' | 'thread', parent: number): number => {
      const id = ids[subject] >>> 0;
      const name = `${census.labels[labels[subject]] || (kind === 'process' ? 'Process' : 'Thread')} ${id}`;
      return add({ key: `t${id}`, name, kind, parent, id }, subject);
    };

    for (const subject of ofKind(HOST))
      add({ key: 'host', name: hostName || UNNAMED_HOST, kind: 'stream', parent: NONE }, subject);
    let parent = addGroup('cpus', 'CPUs', ofKind(CPU).length);
    for (const subject of byId(ofKind(CPU))) {
      const id = ids[subject] >>> 0;
      add({ key: `cpu${id}`, name: `CPU ${id}`, kind: 'cpu', parent, id }, subject);
    }
    parent = addGroup('disks', 'Disks', ofKind(DEVICE).length);
    for (const subject of byId(ofKind(DEVICE))) {
      const id = ids[subject] >>> 0;
      const number = `${id >>> MINOR_BITS}:${id % 2 ** MINOR_BITS}`;
      add(
        { key: `disk${number}`, name: `Disk ${census.labels[labels[subject]] || number}`, kind: 'device', parent, id },
        subject,
      );
    }
    parent = addGroup('threads', 'Threads', processes.length);
    for (const [leader, ...others] of processes) {
      const leaderLane = addThread(leader, 'process', parent);
      for (const thread of others) addThread(thread, 'thread', leaderLane);
    }
  });
  checkLimit('lanes', lanes.length);
  const laneOfSubject = new Int32Array(census.subjects.count).fill(NONE);
  for (const [subject, lane] of placed) laneOfSubject[subject] = lane;
  return { lanes, laneOfSubject };
}
