/** Checks the JSON of a file: its shape, and every number that refers to a row. */

import * as v from 'valibot';
import { CATEGORIES } from '../../model/category';
import type { CellRun } from '../../model/cell';
import type { Digest } from '../../model/excerpt';
import { isLaneTree } from '../../model/laneTree';
import { LIMITS } from '../../model/limits';
import type { StoredDirectory, StoredHeader, StoredTotals } from '../../model/strobeFile';
import { THREAD_STATES, WAKE_CAUSES } from '../../model/system';
import { COUNTER_ROLES, FIELD_ROLES, LANE_KINDS, type Lane, NAME_ROLES, NONE, TRACK_ROLES } from '../../model/trace';
import { TRAFFIC_KINDS } from '../../model/traffic';
import { ensure } from './section';

const MOST_SIZE_BINS = 66;
/** Past what any reader gives. That of Chrome JSON keeps times of up to 30 digits, and rounds them. */
const LONGEST_NS = 1e34;

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const reference = v.pipe(v.number(), v.safeInteger(), v.minValue(NONE));
const time = v.pipe(v.number(), v.minValue(0), v.maxValue(LONGEST_NS));
/** JSON has null for NaN. */
const timeOrNaN = v.pipe(
  v.nullable(time),
  v.transform((ns) => ns ?? Number.NaN),
);
const maybeFlag = v.optional(v.boolean());
const maybeText = v.optional(v.string());
/** A damaged source can put any number in a field that refers to nothing. That must not make its file unreadable. */
const maybeNumber = v.fallback(v.optional(v.pipe(v.number(), v.finite())), undefined);
/** Checked in one pass, since there may be millions. */
const amounts = v.custom<number[]>((list) => Array.isArray(list) && list.every((n) => Number.isFinite(n) && n >= 0));
const listOf = <Entries extends v.ObjectEntries>(entries: Entries) => v.array(v.object(entries));

const HEADER = v.object({
  format: v.string(),
  title: v.string(),
  creator: maybeText,
  timeAxis: v.picklist(['real', 'logical', 'none']),
  originNs: v.pipe(v.string(), v.regex(/^-?\d{1,40}$/)),
  durationNs: time,
  cutOf: v.optional(v.object({ startNs: time, endNs: time, runDurationNs: time })),
  // The engine checks the digest, and can do without it.
  excerpt: v.optional(
    v.object({
      startNs: time,
      endNs: time,
      leftOut: v.array(v.string()),
      lacks: v.optional(v.array(v.string())),
      digest: v.custom<Digest>(() => true),
    }),
  ),
  view: v.fallback(maybeText, undefined),
  rankCount: v.pipe(count, v.maxValue(LIMITS.lanes.most)),
  cpuCount: v.fallback(count, 0),
  lanes: listOf({
    key: v.string(),
    name: v.string(),
    kind: v.picklist(LANE_KINDS),
    parent: reference,
    rank: reference,
    id: v.optional(count),
    cores: v.optional(count),
    core: v.optional(count),
    repeats: maybeFlag,
    clock: v.fallback(v.pipe(v.number(), v.integer()), 0),
    restName: reference,
    firstNs: timeOrNaN,
    lastNs: timeOrNaN,
  }),
  spanCounts: v.array(count),
  names: listOf({
    text: v.string(),
    category: v.picklist(CATEGORIES),
    group: maybeText,
    role: v.optional(v.picklist(NAME_ROLES)),
    file: maybeText,
    line: maybeNumber,
    flush: maybeFlag,
    partial: maybeFlag,
    lane: v.optional(count),
    state: v.optional(v.picklist(THREAD_STATES)),
    cause: v.optional(v.picklist(WAKE_CAUSES)),
  }),
  tracks: listOf({
    name: v.string(),
    kind: v.picklist(['stack', 'state', 'values']),
    role: v.optional(v.picklist(TRACK_ROLES)),
    shown: maybeFlag,
  }),
  sites: v.array(listOf({ function: maybeText, file: maybeText, line: maybeNumber })),
  counters: listOf({
    name: v.string(),
    description: maybeText,
    unit: maybeText,
    mode: v.picklist(['delta', 'total', 'level']),
    role: v.optional(v.picklist(COUNTER_ROLES)),
  }),
  eventClasses: listOf({
    name: v.string(),
    fields: listOf({
      name: v.string(),
      type: v.picklist(['number', 'text']),
      role: v.optional(v.picklist(FIELD_ROLES)),
      base: v.optional(v.picklist([2, 8, 16])),
      wraps: maybeFlag,
      labels: v.optional(v.array(v.tuple([v.number(), v.number(), v.string()]))),
    }),
    isSample: maybeFlag,
  }),
  texts: v.array(v.string()),
  communicators: listOf({ name: v.string(), ranks: v.array(v.number()) }),
  hosts: v.optional(v.array(v.string())),
  totals: v.optional(
    listOf({
      kind: v.picklist(TRAFFIC_KINDS),
      isModelled: v.boolean(),
      source: amounts,
      target: amounts,
      messages: amounts,
      bytes: amounts,
      sizes: v.optional(v.pipe(amounts, v.maxLength(MOST_SIZE_BINS))),
      sizesIncludeCollective: maybeFlag,
    }),
  ),
  lacksSizes: maybeFlag,
  losses: v.optional(listOf({ lane: count, startNs: time, endNs: time, events: time, packets: time })),
  cell: v.optional(
    v.object({
      timebaseHz: v.optional(v.pipe(count, v.minValue(1))),
      isSimulated: v.boolean(),
      ppeRecordNs: time,
      speRecordNs: time,
      slackTicks: time,
      runs: listOf({
        lane: count,
        speLane: reference,
        run: count,
        startNs: time,
        endNs: time,
        wraps: count,
        loTicks: maybeNumber,
        hiTicks: maybeNumber,
      }),
    }),
  ),
  diagnostics: listOf({
    code: v.string(),
    count: v.number(),
    message: v.string(),
    first: v.object({ file: maybeText, line: maybeNumber, byte: maybeNumber, lane: maybeText, detail: maybeText }),
  }),
});

const DIRECTORY = v.object({
  firstLane: count,
  lanes: listOf({
    rows: v.array(v.tuple([count, count, count])),
    hasSites: v.boolean(),
    argumentBytes: v.optional(count),
    sent: count,
    unmatched: count,
    collectives: count,
    times: v.array(count),
    counters: v.array(v.tuple([count, count])),
    events: v.array(v.tuple([count, count])),
  }),
});

function parse<Output>(schema: v.GenericSchema<unknown, Output>, json: unknown): Output {
  const result = v.safeParse(schema, json, { abortEarly: true });
  if (!result.success) throw new Error(`${v.getDotPath(result.issues[0]) ?? 'its JSON'} is not valid`);
  return result.output;
}

function arePairsInOrder({ source, target, messages, bytes }: StoredTotals, ranks: number): boolean {
  const isRank = (rank: number) => Number.isInteger(rank) && rank < ranks;
  const place = (pair: number) => (pair < 0 ? -1 : source[pair] * ranks + target[pair]);
  return (
    [target, messages, bytes].every(({ length }) => length === source.length) &&
    source.every((from, pair) => isRank(from) && isRank(target[pair]) && place(pair) > place(pair - 1))
  );
}

export function parseHeader(json: unknown): StoredHeader {
  const header: StoredHeader = parse(HEADER, json);
  const { lanes, names, rankCount, durationNs } = header;
  const fits = ({ rank, restName, firstNs, lastNs }: Lane) =>
    rank < rankCount &&
    restName < names.length &&
    (Number.isNaN(firstNs) ? Number.isNaN(lastNs) : firstNs <= lastNs && lastNs <= durationNs);
  ensure(lanes.length <= LIMITS.lanes.most && names.length <= LIMITS.names.most, 'it has too many lanes or names');
  ensure(lanes.every(fits), 'a lane has an impossible rank, name or time');
  const onLanes = [...names, ...(header.losses ?? [])];
  ensure(
    onLanes.every(({ lane }) => lane === undefined || lane < lanes.length),
    'a name or a loss is of no lane',
  );
  const runs = header.cell?.runs ?? [];
  const isRun = ({ lane, speLane, startNs, endNs }: CellRun, i: number) =>
    lanes[lane]?.kind === 'context' &&
    (speLane === NONE || lanes[speLane]?.kind === 'spe') &&
    startNs >= (runs[i - 1]?.startNs ?? 0) &&
    startNs <= endNs &&
    endNs <= durationNs;
  ensure(runs.every(isRun), 'a run on an SPE has an impossible lane or time');
  ensure(isLaneTree(lanes), 'its lanes are no tree');
  ensure(header.spanCounts.length === lanes.length, 'its span counts are not those of its lanes');
  const { totals = [] } = header;
  ensure(
    totals.every((own) => arePairsInOrder(own, rankCount)) &&
      new Set(totals.map(({ kind }) => kind)).size === totals.length,
    'its totals of traffic are out of order or of no rank',
  );
  for (const communicator of header.communicators) {
    communicator.ranks = communicator.ranks.filter((rank) => Number.isInteger(rank) && rank >= 0 && rank < rankCount);
  }
  return header;
}

export const parseDirectory = (json: unknown): StoredDirectory => parse(DIRECTORY, json);
