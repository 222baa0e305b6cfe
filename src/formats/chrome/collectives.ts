/** Makes NCCL's kernels the trace's collectives. The n-th of a process group is the same one on all its ranks. */
import type { Arena } from '../../model/columns';
import type { FaultLog } from '../../model/diagnostics';
import { pushTo } from '../../model/lists';
import { COLLECTIVE_OPERATIONS, OTHER_COLLECTIVE } from '../../model/mpi';
import { type Arguments, argumentsOf } from '../../model/spanArguments';
import { COLLECTIVE_SCHEMA, type Communicator, type LaneBatch, type Name, NONE } from '../../model/trace';
import { asSize } from '../../model/traffic';
import { COLLECTIVES_DIFFER } from './faults';

const ELEMENT_BYTES: [RegExp, number][] = [
  [/^ComplexDouble/, 16],
  [/^(Long|Double|ComplexFloat|UInt64)/, 8],
  [/^(Byte|Char|Bool|Float8|QU?Int8)/, 1],
  [/^(Half|BFloat16|Short|UInt16)/, 2],
  [/^(Float|Int|UInt32)/, 4],
];

/** Longer names first, since `reduce` is part of them. */
const OPERATIONS = [
  'barrier',
  'allreduce',
  'allgather',
  'reduce_scatter',
  'alltoall',
  'reduce',
  'gather',
  'scatter',
] as const;

function operationOf(text: string): number {
  const bare = text.toLowerCase().replaceAll('_', '');
  const known = bare.includes('broadcast') ? 'bcast' : OPERATIONS.find((name) => bare.includes(name.replace('_', '')));
  return known ? COLLECTIVE_OPERATIONS.indexOf(known) : OTHER_COLLECTIVE;
}

interface Call {
  lane: number;
  span: number;
  operation: number;
  sentBytes: number;
  receivedBytes: number;
  /** Tells the process groups apart. It is empty for a transfer between two ranks, which no other rank makes. */
  group: string;
}

/** Files from before 2024 name no groups. Calls of one kernel are then taken to be of one group. */
function callOf(lane: number, span: number, kernel: string, args: Arguments): Call {
  const plain = (key: string) => (args[key] instanceof Object ? JSON.stringify(args[key]) : args[key]);
  const name = String(plain('Collective name') ?? '');
  const elementBytes = ELEMENT_BYTES.find(([pattern]) => pattern.test(String(plain('dtype'))))?.[1] ?? 0;
  const [sentBytes, receivedBytes] = ['In', 'Out'].map((way) =>
    asSize(elementBytes * Number(plain(`${way} msg nelems`))),
  );
  const [number, about, ranks] = ['Name', 'Description', 'Ranks'].map((key) => plain(`Process Group ${key}`));
  const kind = /^(?:void )?[a-z]+(?:Dev)?Kernel_([A-Za-z]+)/.exec(kernel)?.[1] ?? kernel;
  const group =
    number === undefined ? `NCCL ${kind}` : `${about && about !== 'undefined' ? about : 'Group'} ${number}\n${ranks}`;
  const isPair = /^(i?send|i?recv)$/.test(name);
  return { lane, span, operation: operationOf(name || kind), sentBytes, receivedBytes, group: isPair ? '' : group };
}

/** `rankOfLane` is `NONE` in a file that names no rank. */
export function findNcclCollectives(
  rankOfLane: number[],
  batches: LaneBatch[],
  names: Name[],
  arena: Arena,
  faults: FaultLog,
): Communicator[] {
  const isCollective = Uint8Array.from(names, ({ role, category }) =>
    Number(role === 'kernel' && category === 'collective'),
  );
  if (!isCollective.includes(1)) return [];
  const callsOfLane = batches.map(({ spans }, lane) => {
    const calls: Call[] = [];
    for (let span = 0; span < spans.name.length; span++) {
      if (isCollective[spans.name[span]])
        calls.push(callOf(lane, span, names[spans.name[span]].text, argumentsOf(spans, span)));
    }
    return calls.sort((a, b) => spans.startNs[a.span] - spans.startNs[b.span]);
  });
  const callsOfGroup = new Map<string, Call[]>();
  for (const call of callsOfLane.flat())
    if (call.group && rankOfLane[call.lane] !== NONE) pushTo(callsOfGroup, call.group, call);

  const communicators: Communicator[] = [];
  const numberOfGroup = new Map<string, number>();
  for (const [group, calls] of callsOfGroup) {
    const counts = new Map<number, number>();
    for (const { lane } of calls) counts.set(rankOfLane[lane], (counts.get(rankOfLane[lane]) ?? 0) + 1);
    const [name] = group.split('\n');
    if (new Set(counts.values()).size > 1) faults.report(COLLECTIVES_DIFFER, { detail: name });
    else numberOfGroup.set(group, communicators.push({ name, ranks: [...counts.keys()] }) - 1);
  }
  callsOfLane.forEach((calls, lane) => {
    const table = arena.batch(COLLECTIVE_SCHEMA, calls.length);
    calls.forEach(({ span, operation, sentBytes, receivedBytes, group }, row) => {
      table.span[row] = span;
      table.operation[row] = operation;
      table.sentBytes[row] = sentBytes;
      table.receivedBytes[row] = receivedBytes;
      table.communicator[row] = numberOfGroup.get(group) ?? NONE;
      table.root[row] = NONE;
    });
    batches[lane].collectives = table;
  });
  return communicators;
}
