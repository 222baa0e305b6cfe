/** The trace as flat tables, for SQL and for other programs: what each column is. `rows.ts` fills them. */
import type { Scope } from '../scope';

/** An `integer` below 0, a `real` that is NaN and an empty `json` are null. A `label` is one of a few texts. */
export type ColumnType = 'integer' | 'real' | 'label' | 'json';

export interface TableSchema {
  about: string;
  columns: Record<string, readonly [type: ColumnType, about: string]>;
}

const LANE = {
  lane: ['integer', 'Its row in lanes'],
  rank: ['integer', 'The MPI rank of that lane'],
} as const;

const INTERVAL = {
  start_ns: ['real', 'From the start of the trace'],
  end_ns: ['real', 'From the start of the trace'],
  dur_ns: ['real', 'How long it lasts'],
} as const;

const ITERATION = {
  loop: ['integer', 'The loop in which it starts, from 1'],
  iteration: ['integer', 'The iteration in which it starts, from 1'],
} as const;

const CATEGORY = ['label', 'compute, p2p, collective, wait, io and so on'] as const;
const COMMUNICATOR = ['label', 'The name of the communicator'] as const;

/** The first three are its key. */
const ENVELOPE = {
  send_rank: ['integer', 'The rank that sends'],
  receive_rank: ['integer', 'The rank that receives'],
  sequence: ['integer', 'Its number among the messages from the one to the other, in the order of sending'],
  tag: ['integer', 'Its tag'],
  communicator: COMMUNICATOR,
  bytes: ['real', 'Its size'],
  lane: LANE.lane,
} as const;

export const TABLE_SCHEMAS = {
  spans: {
    about: 'Calls, states and slices. A lane has a track for each stack or sequence of states.',
    columns: {
      ...LANE,
      name: ['label', 'The function, region or state'],
      category: CATEGORY,
      ...INTERVAL,
      self_ns: ['real', 'The time in which no deeper call is open, as in the Profile'],
      ...ITERATION,
      track: ['label', 'The stack or sequence of states that it is in'],
      depth: ['integer', '0 at the top of its track'],
      span: ['integer', 'Its number within its lane'],
      parent: ['integer', 'The number of the call around it'],
      site: ['label', 'Where it was called from'],
      args: ['json', "Its arguments: arg(args, 'key') reads one"],
    },
  },
  messages: {
    about: 'Messages, flows, launches and wake-ups. Either end may be missing.',
    columns: {
      send_lane: LANE.lane,
      send_rank: LANE.rank,
      receive_lane: LANE.lane,
      receive_rank: LANE.rank,
      send_ns: INTERVAL.start_ns,
      receive_ns: INTERVAL.end_ns,
      bytes: ['real', 'Its size'],
      tag: ['integer', 'Its tag'],
      communicator: COMMUNICATOR,
      kind: ['label', 'p2p, oneSided, flow, launch, wakeup or mailbox'],
      ...ITERATION,
      send_span: ['integer', 'The span that sends it, on send_lane'],
      post_span: ['integer', 'The span that posts its receive, on receive_lane'],
      receive_span: ['integer', 'The span that completes its receive, on receive_lane'],
    },
  },
  sends: {
    about: 'Point-to-point sends between ranks. One joins its receive by send_rank, receive_rank and sequence.',
    columns: {
      ...ENVELOPE,
      send_ns: INTERVAL.start_ns,
      ...ITERATION,
      span: ['integer', 'The span that sends'],
    },
  },
  receives: {
    about: 'Point-to-point receives between ranks, with the keys of their sends.',
    columns: {
      ...ENVELOPE,
      receive_ns: INTERVAL.end_ns,
      ...ITERATION,
      span: ['integer', 'The span that completes it'],
      post_span: ['integer', 'The span that posts it'],
    },
  },
  collectives: {
    about: "One rank's part in one collective.",
    columns: {
      ...LANE,
      operation: ['label', 'Such as barrier or allreduce'],
      communicator: COMMUNICATOR,
      communicator_id: ['integer', 'Tells communicators of one name apart'],
      instance: ['integer', 'Is the same on all ranks that take part, within a communicator'],
      root_rank: ['integer', 'The rank of its root'],
      ...INTERVAL,
      sent_bytes: ['real', 'By this rank'],
      received_bytes: ['real', 'By this rank'],
      ...ITERATION,
      span: ['integer', 'The number of its span'],
    },
  },
  counters: {
    about: 'Samples of counters.',
    columns: {
      ...LANE,
      name: ['label', 'The counter'],
      time_ns: INTERVAL.start_ns,
      value: ['real', 'As recorded'],
      mode: ['label', 'A delta since the last sample, a total since the start, or a level that holds until the next'],
      ...ITERATION,
    },
  },
  events: {
    about: 'Instants, such as tracepoints and samples.',
    columns: {
      ...LANE,
      name: ['label', 'The event'],
      time_ns: INTERVAL.start_ns,
      ...ITERATION,
      args: ['json', "Its fields: arg(args, 'key') reads one"],
    },
  },
  iterations: {
    about: 'The iterations of the loops that were found.',
    columns: {
      loop: ['integer', 'From 1'],
      iteration: ['integer', 'From 1 in each loop'],
      ...INTERVAL,
    },
  },
  lanes: {
    about: 'Nodes, ranks, threads, CPUs and streams, as a tree. It has all of them, whatever the scope.',
    columns: {
      lane: ['integer', 'Its row'],
      name: ['label', 'As on the timeline'],
      kind: ['label', 'node, rank, process, thread, cpu, gpu and so on'],
      rank: ['integer', 'The MPI rank that it is, or belongs to'],
      id: ['integer', "The system's number for a thread, a CPU or a device"],
      parent: ['integer', 'The lane above it'],
      first_ns: ['real', 'Its first record'],
      last_ns: ['real', 'Its last record'],
    },
  },
} as const satisfies Record<string, TableSchema>;

export type TableName = keyof typeof TABLE_SCHEMAS;

export const TABLE_NAMES = Object.keys(TABLE_SCHEMAS) as TableName[];

/** Which rows a table has. */
export interface TableChoice {
  /** Rows that reach into it are kept whole. A message is kept if either of its lanes is in it. */
  scope?: Scope;
  /** For each loop in time order: where its iterations start, and where the last one ends. */
  boundariesNs?: Float64Array[];
  /** Of a table as Arrow: by default all. */
  columns?: string[];
}
