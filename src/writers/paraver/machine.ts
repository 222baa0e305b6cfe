/** Lays a trace's lanes out as Paraver's nodes, applications, tasks and threads: the header and the .row. */

import { isContainer, naturalOrder, ownerOf } from '../../model/lanes';
import { pushTo } from '../../model/lists';
import { NO_RANKS_COMMENT } from '../../model/mpi';
import { type LaneBatch, NONE, type Trace } from '../../model/trace';
import { oneLine } from './labels';

/** The lanes of its threads. A rank that the trace lacks has none, and is given one that is empty. */
type Task = number[];

const hasRecords = ({ rows, sent, counters, events }: LaneBatch): boolean =>
  rows.length + sent.peer.length + counters.length + events.length > 0;

/** The ranks are the first application, so that task = rank + 1. All other processes are the second. */
function planApplications({ lanes, batches, rankCount }: Trace): Task[][] {
  const ranks = Array.from({ length: rankCount }, (): Task => []);
  const others = new Map<number, Task>();
  // A cut may keep the physical SPEs of a Cell without the contexts that they repeat.
  const onlyRepeats = lanes.every((lane) => lane.repeats || lane.kind !== 'context');
  lanes.forEach((lane, i) => {
    // Paraver would count the time and the messages of a lane that repeats others twice.
    if ((lane.repeats && !onlyRepeats) || (isContainer(lane) && !hasRecords(batches[i]))) return;
    if (lane.rank !== NONE) ranks[lane.rank].push(i);
    else pushTo(others, ownerOf(lanes, i), i);
  });
  const applications = [ranks, [...others.values()]].filter(({ length }) => length > 0);
  return applications.length > 0 ? applications : [[[]]];
}

const NO_NODE = 'Unknown node';

/** By name, since a node that runs several applications has a lane in each. */
function nodeOf({ lanes }: Trace, [first = NONE]: Task): string {
  let lane = first;
  while (lane !== NONE && lanes[lane].kind !== 'node') lane = lanes[lane].parent;
  return lane === NONE ? NO_NODE : lanes[lane].name;
}

const threadCount = (task: Task): number => Math.max(1, task.length);

function headerDate(date: Date): string {
  const [year, month, day, hour, minute] = date.toISOString().split(/\D/);
  return `${day}/${month}/${year} at ${hour}:${minute}`;
}

export class Machine {
  /** By lane: `:cpu:application:task:thread`. CPU 0, which means unknown, is valid on any machine. */
  readonly addresses: (Uint8Array | undefined)[] = [];
  private readonly applications: Task[][];
  /** Empty if no task is on one. */
  private readonly nodes = new Map<string, { number: number; cpus: number }>();

  constructor(private readonly trace: Trace) {
    this.applications = planApplications(trace);
    const cpus = new Map<string, number>();
    const encoder = new TextEncoder();
    for (const [application, tasks] of this.applications.entries()) {
      for (const [index, task] of tasks.entries()) {
        for (const [thread, lane] of task.entries()) {
          this.addresses[lane] = encoder.encode(`:0:${application + 1}:${index + 1}:${thread + 1}`);
        }
        cpus.set(nodeOf(trace, task), (cpus.get(nodeOf(trace, task)) ?? 0) + threadCount(task));
      }
    }
    if (cpus.size === 1) cpus.delete(NO_NODE);
    for (const [name, count] of [...cpus].sort(([a], [b]) => naturalOrder(a, b))) {
      this.nodes.set(name, { number: this.nodes.size + 1, cpus: count });
    }
  }

  /** One that each rank has to itself is a communicator for each rank, as in Extrae's traces. */
  communicatorId(communicator: number, lane: number): number {
    const { communicators, lanes } = this.trace;
    if (communicator === NONE || lanes[lane].rank === NONE) return NONE;
    return 1 + (communicators[communicator].ranks.length > 0 ? communicator : communicators.length + lanes[lane].rank);
  }

  /** The header and the communicators, which must follow it at once. */
  preamble(): string {
    const { trace, nodes, applications } = this;
    const resources = nodes.size > 0 ? `${nodes.size}(${[...nodes.values()].map(({ cpus }) => cpus)})` : '0';
    const place = (task: Task) => `${threadCount(task)}:${nodes.get(nodeOf(trace, task))?.number ?? 0}`;
    const lists = applications.map((tasks) => `${tasks.length}(${tasks.map(place)})`);
    const communicators = this.communicatorLines();
    const count = communicators.length > 0 ? `,${communicators.length}` : '';
    const end = `${Math.round(trace.durationNs)}_ns`;
    const header = `#Paraver (${headerDate(new Date())}):${end}:${resources}:${lists.length}:${lists}${count}`;
    return `${[header, ...communicators, ...(trace.rankCount > 0 ? [] : [NO_RANKS_COMMENT])].join('\n')}\n`;
  }

  row(): string {
    const safe = (name: string) => oneLine(name).replace(/^LEVEL\s/i, '_$&');
    const level = (title: string, names: string[]) =>
      names.length > 0 ? `LEVEL ${title} SIZE ${names.length}\n${names.map(safe).join('\n')}\n\n` : '';
    const threads = this.applications.flatMap((tasks) =>
      tasks.flatMap((task, rank) =>
        task.length > 0 ? task.map((lane) => this.trace.lanes[lane].name) : `Rank ${rank}`,
      ),
    );
    return level('NODE', [...this.nodes.keys()]) + level('THREAD', threads);
  }

  private communicatorLines(): string[] {
    const { communicators, rankCount } = this.trace;
    const members = communicators.map(({ ranks }) => ranks.filter((rank) => rank >= 0 && rank < rankCount));
    if (members.some(({ length }) => length === 0)) for (let rank = 0; rank < rankCount; rank++) members.push([rank]);
    return members.flatMap((ranks, i) =>
      ranks.length > 0 ? `c:1:${i + 1}:${ranks.length}:${ranks.map((rank) => rank + 1).join(':')}` : [],
    );
  }
}
