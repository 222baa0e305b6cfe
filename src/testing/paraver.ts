/** Writes the lines of a Paraver trace of one application, and its .pcf and .row files. Lines have no newline. */

type Integer = number | bigint;

/** All count from 1, but a `cpu` of 0 is unknown. */
export interface Thread {
  task: number;
  thread?: number;
  cpu?: number;
}

export interface HeaderSpec {
  /** Text can be padded with zeros, for a header that is rewritten in place. */
  endNs: Integer | string;
  cpusOfNodes: number[];
  tasks: { threads: number; node: number }[];
  /** The tasks of each. Ids count from 1. */
  communicators?: number[][];
}

export interface MessageSpec {
  from: Thread;
  to: Thread;
  logicalSend: Integer;
  physicalSend: Integer;
  logicalReceive: Integer;
  physicalReceive: Integer;
  bytes: number;
  tag: number;
}

/** Types that share their values' labels. */
export interface PcfBlock {
  types: Record<number, string>;
  values?: Record<number, string>;
}

export function headerLines({ endNs, cpusOfNodes, tasks, communicators = [] }: HeaderSpec): string[] {
  const nodes = cpusOfNodes.length > 0 ? `${cpusOfNodes.length}(${cpusOfNodes})` : '0';
  const application = `${tasks.length}(${tasks.map(({ threads, node }) => `${threads}:${node}`)})`;
  return [
    `#Paraver (01/01/2024 at 12:00):${endNs}_ns:${nodes}:1:${application},${communicators.length}`,
    ...communicators.map((members, i) => `c:1:${i + 1}:${members.length}:${members.join(':')}`),
  ];
}

const place = ({ cpu = 0, task, thread = 1 }: Thread): string => `${cpu}:1:${task}:${thread}`;

export const stateLine = (thread: Thread, begin: Integer, end: Integer, state: number): string =>
  `1:${place(thread)}:${begin}:${end}:${state}`;

/** `pairs` holds types and values in turn. */
export const eventLine = (thread: Thread, time: Integer, pairs: Integer[]): string =>
  `2:${place(thread)}:${time}:${pairs.join(':')}`;

export function messageLine(message: MessageSpec): string {
  const { from, to, logicalSend, physicalSend, logicalReceive, physicalReceive, bytes, tag } = message;
  return `3:${place(from)}:${logicalSend}:${physicalSend}:${place(to)}:${logicalReceive}:${physicalReceive}:${bytes}:${tag}`;
}

const section = (keyword: string, labels: Record<number, string>, prefix = ''): string[] => [
  keyword,
  ...Object.entries(labels).map(([id, label]) => `${prefix}${id}    ${label}`),
];

export function pcfText(states: Record<number, string>, blocks: PcfBlock[] = []): string {
  const sections = [
    ['DEFAULT_OPTIONS', '', 'LEVEL               THREAD', 'UNITS               NANOSEC'],
    section('STATES', states),
    ...blocks.map(({ types, values }) => [
      ...section('EVENT_TYPE', types, '0    '),
      ...(values ? section('VALUES', values) : []),
    ]),
  ];
  return sections.map((lines) => `${lines.join('\n')}\n`).join('\n');
}

/** Names by level, such as `NODE` or `THREAD`. */
export const rowText = (levels: Record<string, string[]>): string =>
  Object.entries(levels)
    .map(([level, names]) => `LEVEL ${level} SIZE ${names.length}\n${names.join('\n')}\n`)
    .join('\n');
