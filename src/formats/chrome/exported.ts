/** Takes back what Strobe's own export says beyond the format: lanes, tracks, messages and collectives. */
import * as v from 'valibot';
import { CATEGORIES } from '../../model/category';
import { CHROME_EXPORT_VERSION, COLLECTIVE_ARGUMENTS, type ExportHeader, laneOfTid } from '../../model/chromeExport';
import type { Arena } from '../../model/columns';
import { isLaneTree } from '../../model/laneTree';
import { COLLECTIVE_OPERATIONS, OTHER_COLLECTIVE } from '../../model/mpi';
import type { Arrangement, FlowMessage } from '../../model/sliceSink';
import { type ArgumentValue, argumentsOf, parseArguments } from '../../model/spanArguments';
import { COLLECTIVE_SCHEMA, COUNTER_ROLES, type LaneBatch, MESSAGE_KINDS, NAME_ROLES, NONE } from '../../model/trace';
import { asSize } from '../../model/traffic';
import { hasAt } from '../linux/scan';
import type { LaneKey } from './vocabulary';

const row = v.pipe(v.number(), v.integer(), v.minValue(NONE));
const maybeText = v.optional(v.string());
const category = v.picklist(CATEGORIES);

const HEADER = v.object({
  version: v.literal(CHROME_EXPORT_VERSION),
  lanes: v.array(
    v.object({
      key: v.string(),
      name: v.string(),
      kind: v.picklist(['group', 'node', 'rank', 'process', 'thread', 'gpu', 'metric']),
      parent: row,
      rank: row,
      id: v.optional(v.number()),
      repeats: v.optional(v.boolean()),
      clock: row,
      rest: v.optional(v.object({ text: v.string(), category })),
    }),
  ),
  kinds: v.array(
    v.object({
      cat: v.string(),
      category,
      group: maybeText,
      role: v.optional(v.picklist(NAME_ROLES)),
      track: v.object({
        name: v.string(),
        kind: v.picklist(['stack', 'state', 'values']),
        role: v.optional(v.literal('range')),
      }),
    }),
  ),
  counters: v.array(
    v.object({
      name: v.string(),
      description: maybeText,
      unit: maybeText,
      mode: v.picklist(['delta', 'total', 'level']),
      role: v.optional(v.picklist(COUNTER_ROLES)),
    }),
  ),
  communicators: v.array(v.object({ name: v.string(), ranks: v.array(row) })),
  isLogical: v.optional(v.boolean()),
  lacksSizes: v.optional(v.boolean()),
});

/** A header that is not sound is left aside, and the file read as any other. */
export function checkHeader(value: unknown): ExportHeader | undefined {
  const { success, output } = v.safeParse(HEADER, value);
  if (!success) return undefined;
  const { lanes, communicators } = output;
  const rankCount = lanes.reduce((count, { rank }) => Math.max(count, rank + 1), 0);
  const isSound =
    rankCount <= lanes.length &&
    isLaneTree(lanes) &&
    lanes.every(({ clock }) => clock < lanes.length) &&
    communicators.every(({ ranks }) => ranks.every((rank) => rank >= 0 && rank < rankCount));
  return isSound && lanes.length > 0 ? output : undefined;
}

/** Undefined if another program has added threads of its own. */
export function exportedLanes(
  { lanes }: ExportHeader,
  keys: LaneKey[],
): Pick<Arrangement, 'lanes' | 'laneOfKey'> | undefined {
  if (!keys.every(([, pid, tid]) => /^[1-9]\d{0,14}$/.test(tid ?? '') && Number(pid) <= lanes.length)) return undefined;
  return {
    lanes: lanes.map((lane) => ({ ...lane, job: 0 })),
    laneOfKey: keys.map(([, , tid]) => laneOfTid(Number(tid), lanes.length)),
  };
}

const numberOf = (value: ArgumentValue | undefined, otherwise = 0): number =>
  typeof value === 'number' ? value : otherwise;

const rowOf = (value: ArgumentValue | undefined, table: unknown[]): number =>
  typeof value === 'number' && table[value] ? value : NONE;

const KEPT_KINDS = ['p2p', 'oneSided', 'flow', 'launch'];

export function exportedMessage({ communicators }: ExportHeader, text: string): FlowMessage | undefined {
  const args = parseArguments(text);
  const kind = MESSAGE_KINDS.findIndex((own) => own === args.kind && KEPT_KINDS.includes(own));
  if (kind === NONE) return undefined;
  return {
    kind,
    bytes: asSize(numberOf(args.bytes)),
    tag: numberOf(args.tag),
    communicator: rowOf(args.communicator, communicators),
    sendNs: numberOf(args.sendNs),
    receiveNs: numberOf(args.receiveNs),
    postNs: numberOf(args.postNs, Number.NaN),
  };
}

export function addExportedCollectives({ communicators }: ExportHeader, batches: LaneBatch[], arena: Arena): void {
  for (const batch of batches) {
    const { args, startNs } = batch.spans;
    const spans: number[] = [];
    for (let span = 0; args && span < startNs.length; span++) {
      const at = args.offsets[span];
      if (at < args.offsets[span + 1] && hasAt(args.bytes, at, COLLECTIVE_ARGUMENTS)) spans.push(span);
    }
    if (spans.length === 0) continue;
    const table = arena.batch(COLLECTIVE_SCHEMA, spans.length);
    for (const [row, span] of spans.sort((a, b) => startNs[a] - startNs[b]).entries()) {
      const facts = argumentsOf(batch.spans, span);
      const operation = (COLLECTIVE_OPERATIONS as readonly unknown[]).indexOf(facts.collective);
      table.span[row] = span;
      table.operation[row] = operation === NONE ? OTHER_COLLECTIVE : operation;
      table.communicator[row] = rowOf(facts.communicator, communicators);
      table.root[row] = rowOf(facts.rootLane, batches);
      table.sentBytes[row] = asSize(numberOf(facts.sent));
      table.receivedBytes[row] = asSize(numberOf(facts.received));
    }
    batch.collectives = table;
  }
}
