import { checkLimit, LIMITS } from '../../model/limits';

export interface ParaverTask {
  threads: number;
  /** From 1; 0 if the trace has no nodes. */
  node: number;
}

export interface Header {
  nsPerUnit: number;
  endTime: number;
  nodeCount: number;
  cpuCount: number;
  /** Each application's tasks. */
  applications: ParaverTask[][];
}

export interface CommunicatorLine {
  application: number;
  id: number;
  /** From 1. */
  tasks: number[];
}

const NS_PER_UNIT: Record<string, number> = { ns: 1, us: 1e3, ms: 1e6 };

/** `#Paraver (date):end[_unit]:nodes[(cpus,…)]:applications:tasks(threads:node,…)…[,communicators]` */
export function parseHeader(line: string, file: string): Header {
  const start = /^#paraver\s*\([^)]*\):(\d+)(?:_([a-z]*))?:(\d+)(?:\(([\d,]*)\))?:(\d+):/i.exec(line);
  if (!start) throw new Error(`The header of ${file} (line 1) is damaged: its end time and machine cannot be read.`);
  const [{ length }, endTime, unit = 'us', nodes, cpus, applicationCount] = start;

  const applications: ParaverTask[][] = [];
  const group = /(\d+)\(([\d:,]*)\)[:,]?/y;
  group.lastIndex = length;
  let laneCount = 0;
  while (applications.length < Number(applicationCount)) {
    const [, taskCount, list] = group.exec(line) ?? [];
    checkLimit('lanes', Number(taskCount));
    const tasks = (list ? list.split(',', Number(taskCount) + 1) : []).map((task) => {
      const [threads, node] = task.split(':', 2).map(Number);
      return { threads, node };
    });
    if (tasks.length !== Number(taskCount) || tasks.some(({ node }) => node === undefined)) {
      const application = applications.length + 1;
      throw new Error(
        `The header of ${file} (line 1) is damaged: the tasks of application ${application} cannot be read.`,
      );
    }
    laneCount = tasks.reduce((sum, { threads }) => sum + Math.max(1, threads), laneCount + 1);
    checkLimit('lanes', laneCount);
    applications.push(tasks);
  }
  return {
    // Paraver takes a missing or unknown unit for microseconds.
    nsPerUnit: Object.hasOwn(NS_PER_UNIT, unit.toLowerCase()) ? NS_PER_UNIT[unit.toLowerCase()] : 1e3,
    endTime: Number(endTime),
    nodeCount: Number(nodes),
    cpuCount: cpus ? cpus.split(',', LIMITS.lanes.most).reduce((sum, count) => sum + Number(count), 0) : Number(nodes),
    applications,
  };
}

/** `c:application:id:count:task:…` */
export function parseCommunicator(line: string): CommunicatorLine | undefined {
  if (!/^c:\d+:\d+:\d+[-\d:]*$/i.test(line)) return undefined;
  const [application, id, , ...tasks] = line
    .slice(2)
    .split(':', 3 + LIMITS.lanes.most)
    .map(Number);
  return { application, id, tasks: tasks.filter((task) => task > 0) };
}
