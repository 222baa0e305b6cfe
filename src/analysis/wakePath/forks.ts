import { isSystemThread } from '../../model/system';
import { type EventClass, NONE, type Trace } from '../../model/trace';

export interface Fork {
  timeNs: number;
  parent: number;
}

const fieldOf = ({ fields }: EventClass, names: string[]): number =>
  names.map((name) => fields.findIndex((field) => field.name === name)).find((field) => field >= 0) ?? NONE;

/** By the child's lane. A recording may have the kernel's fork event, and not the first wake-up that follows it. */
export function findForks({ lanes, batches, eventClasses }: Trace): Map<number, Fork> {
  const threads = new Map(lanes.flatMap((lane, i) => (isSystemThread(lane) ? [[`${lane.clock}/${lane.id}`, i]] : [])));
  const forks = new Map<number, Fork>();
  for (const [lane, { events }] of batches.entries()) {
    for (const { eventClass, timeNs, fields } of events) {
      const own = eventClasses[eventClass];
      if (!own.name.endsWith('sched_process_fork')) continue;
      const parents = fields[fieldOf(own, ['parent_tid', 'parent_pid', 'pid'])];
      const children = fields[fieldOf(own, ['child_tid', 'child_pid'])];
      for (let i = 0; parents && children && i < timeNs.length; i++) {
        const [parent, child] = [parents[i], children[i]].map((tid) => threads.get(`${lanes[lane].clock}/${tid}`));
        if (parent === undefined || child === undefined) continue;
        // An id may be used again, and its lane begins with the first thread that had it.
        if (timeNs[i] < (forks.get(child)?.timeNs ?? Number.POSITIVE_INFINITY))
          forks.set(child, { timeNs: timeNs[i], parent });
      }
    }
  }
  return forks;
}
