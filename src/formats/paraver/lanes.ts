import { pushTo } from '../../model/lists';
import type { PlannedLane } from '../../model/sink';
import { NONE } from '../../model/trace';
import type { Preamble } from './preamble';

/** Finds the lane of an (application, task, thread). A task's threads are neighbouring lanes. */
export interface LaneMap {
  /** By application from 0, with one more entry for the end: its first task in the two lists below. */
  firstTask: Int32Array;
  laneOfTask: Int32Array;
  threadsOfTask: Int32Array;
}

const isDefaultName = (name: string): boolean => /^(THREAD|TASK|APPL(ICATION)?|NODE) [\d.]+$/i.test(name);

/** The tree: application (if there are several), node (in the order of their first ranks), rank, further threads. */
export function planLanes(
  { header, hasRanks }: Preamble,
  row: Map<string, string[]>,
): { lanes: PlannedLane[]; map: LaneMap } {
  const named = (level: string, index: number): string | undefined => {
    const name = row.get(level)?.[index];
    return name === undefined || isDefaultName(name) ? undefined : name;
  };
  const nodeName = (node: number) => named('NODE', node - 1) ?? `Node ${node}`;
  const allTasks = header.applications.flat();
  const map: LaneMap = {
    firstTask: new Int32Array(header.applications.length + 1),
    laneOfTask: new Int32Array(allTasks.length),
    threadsOfTask: Int32Array.from(allTasks, ({ threads }) => threads),
  };
  const firstThread = [0];
  for (const { threads } of allTasks) firstThread.push(firstThread[firstThread.length - 1] + threads);

  const lanes: PlannedLane[] = [];
  header.applications.forEach((tasks, job) => {
    const add = (lane: Omit<PlannedLane, 'job'>) => lanes.push({ ...lane, job }) - 1;
    const prefix = job > 0 ? `a${job + 1}` : '';
    const name = named('APPL', job) ?? `Application ${job + 1}`;
    const several = header.applications.length > 1;
    const top = several ? add({ key: `a${job + 1}`, name, kind: 'group', parent: NONE, rank: NONE, clock: 0 }) : NONE;
    map.firstTask[job + 1] = map.firstTask[job] + tasks.length;

    const ranksByNode = new Map<number, number[]>();
    tasks.forEach(({ node }, rank) => {
      const known = header.nodeCount > 0 ? node : 0;
      pushTo(ranksByNode, known, rank);
    });
    for (const [node, ranks] of ranksByNode) {
      const container = { key: `${prefix}n${node}`, name: nodeName(node), parent: top, rank: NONE, clock: node };
      const parent = node > 0 ? add({ ...container, kind: 'node' }) : top;
      for (const rank of ranks) {
        const task = map.firstTask[job] + rank;
        // A task on no known node may have a clock of its own.
        const clock = node > 0 ? node : header.nodeCount + 1 + task;
        const { threads } = tasks[rank];
        const threadName = (thread: number) =>
          thread < threads ? named('THREAD', firstThread[task] + thread) : undefined;
        const key = `${prefix}r${rank}`;
        const name = threadName(0) ?? named('TASK', task) ?? (job === 0 ? `Rank ${rank}` : `Task ${rank + 1}`);
        const shared = { rank: hasRanks ? rank : NONE, clock: hasRanks ? clock : node };
        const own = add({ key, name, kind: hasRanks ? 'rank' : 'process', parent, ...shared });
        map.laneOfTask[task] = own;
        for (let thread = 1; thread < threads; thread++) {
          const name = threadName(thread) ?? `Thread ${thread + 1}`;
          add({ key: `${key}t${thread + 1}`, name, kind: 'thread', parent: own, ...shared });
        }
      }
    }
  });
  return { lanes, map };
}
