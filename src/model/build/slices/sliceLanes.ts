/** Builds the lanes of a trace of slices: pairs begins with ends, sorts, nests, and lays out the arguments. */
import { type Arena, INT32, UINT8 } from '../../columns';
import type { FaultLog } from '../../diagnostics';
import { copyBytes, MOST_ARGUMENT_BYTES, type SpanArguments } from '../../spanArguments';
import { NONE, SPAN_SCHEMA, type SpanRow, type Spans } from '../../trace';
import { NEVER_ENTERED, NEVER_LEFT } from '../faults';
import { type BuildRules, type BuiltLane, buildLane, type LaneRecords, type LaneScratch } from '../laneBuilder';
import { ARGS, ENTER, KIND_BITS, KIND_MASK, LEAVE, SPAN, WORDS_OF_KIND } from '../laneLog';
import type { NumberedRun } from '../recordOrder';
import { SLICES_OVERLAP } from './faults';
import type { RowChooser } from './rowChooser';
import { SliceList } from './sliceList';

const COMMA = 0x2c;
const lists = new WeakMap<BuildRules, SliceList>();

/**
 * Long loops run a batch at a time. V8 compiles one that runs once for each lane several times over: while it runs, for
 * the next call, and whenever it first reaches the code around it.
 */
const BATCH = 256;

function chooseRows(list: SliceList, order: Int32Array, from: number, { track }: BuildRules['regions']): void {
  const { startNs, endNs, region, place, choosers } = list;
  for (let at = from, to = Math.min(order.length, from + BATCH); at < to; at++) {
    const slice = order[at];
    place[slice] = choosers[track[region[slice]]].choose(startNs[slice], endNs[slice], place[slice]);
  }
}

/** Each chooser's counts become the places of its rows. */
function layOutRows(choosers: RowChooser[]): SpanRow[] {
  const rows: SpanRow[] = [];
  let first = 0;
  choosers.forEach(({ counts, rowCount }, track) => {
    for (let depth = 0; depth < rowCount; depth++) {
      const end = first + counts[depth];
      rows.push({ track, depth, first, end });
      counts[depth] = first;
      first = end;
    }
  });
  return rows;
}

/** `sizes` gets the bytes of each span's arguments, one place late, unless it is empty. */
function fillSpans(
  spans: Spans,
  sizes: Int32Array,
  list: SliceList,
  order: Int32Array,
  from: number,
  { track, name }: BuildRules['regions'],
): void {
  const { startNs, endNs, region, place, argumentBytes, choosers } = list;
  const { startNs: starts, endNs: ends, name: names } = spans;
  const hasSizes = sizes.length > 0;
  for (let at = from, to = Math.min(order.length, from + BATCH); at < to; at++) {
    const slice = order[at];
    const span = choosers[track[region[slice]]].counts[place[slice]]++;
    place[slice] = span;
    starts[span] = startNs[slice];
    ends[span] = endNs[slice];
    names[span] = name[region[slice]];
    // Each object was counted less one brace, since a comma stands for two where they join.
    const bytes = argumentBytes[slice];
    if (hasSizes) sizes[span + 1] = bytes > 0 ? bytes + 1 : 0;
    argumentBytes[slice] = 0;
  }
}

/** Makes sizes offsets, and returns the last. */
function addUp(sizes: Int32Array): number {
  let total = 0;
  for (let span = 1; span < sizes.length; span++) {
    total += sizes[span];
    sizes[span] = total;
  }
  return total;
}

/** `record` is the last one before this run. Returns the last of it. */
function copyArguments(
  { offsets, bytes }: SpanArguments,
  list: SliceList,
  { words, text }: NumberedRun,
  record: number,
) {
  const { owner, place, argumentBytes: filled } = list;
  for (let w = 0; w < words.length; w += WORDS_OF_KIND[words[w] & KIND_MASK]) {
    const kind = words[w] & KIND_MASK;
    if (kind === SPAN || kind === ENTER || kind === LEAVE) record++;
    else if (kind === ARGS && owner[record] !== NONE) {
      const slice = owner[record];
      const length = words[w] >> KIND_BITS;
      const at = offsets[place[slice]] + filled[slice];
      copyBytes(text as Uint8Array, words[w + 1], words[w + 1] + length, bytes, at);
      if (filled[slice] > 0) bytes[at] = COMMA;
      filled[slice] += length - 1;
    }
  }
  return record;
}

export function buildSliceLane(
  records: LaneRecords,
  rules: BuildRules,
  scratch: LaneScratch,
  arena: Arena,
  faults: FaultLog,
): BuiltLane {
  const list = lists.get(rules) ?? new SliceList(rules);
  lists.set(rules, list);
  const built = buildLane({ ...records, runs: list.gather(records.runs) }, rules, scratch, arena, faults);
  const order = list.order();
  const { choosers } = list;
  for (let from = 0; from < order.length; from += BATCH) chooseRows(list, order, from, rules.regions);
  const rows = layOutRows(choosers);
  // Literals, since a spread would give each lane's spans another hidden class, and slow all loops over them.
  const { startNs, endNs, name } = arena.batch(SPAN_SCHEMA, order.length);
  const site = arena.column(INT32, 0);
  let spans: Spans = { startNs, endNs, name, site };
  const offsets = arena.column(INT32, list.hasArguments ? order.length + 1 : 0);
  for (let from = 0; from < order.length; from += BATCH) fillSpans(spans, offsets, list, order, from, rules.regions);
  if (list.hasArguments) {
    const total = addUp(offsets);
    if (total > MOST_ARGUMENT_BYTES) throw new Error("A lane has more than 2 GiB of arguments, Strobe's limit.");
    const args = { offsets, bytes: arena.column(UINT8, total) };
    records.runs.reduce((record, run) => copyArguments(args, list, run, record), -1);
    if (args.bytes.length > 0) spans = { startNs, endNs, name, site, args };
  }
  const place = { lane: records.name };
  const overlaps = choosers.reduce((sum, chooser) => sum + chooser.overlaps, 0);
  faults.report(NEVER_ENTERED, place, list.neverEntered);
  faults.report(NEVER_LEFT, place, list.neverLeft);
  faults.report(SLICES_OVERLAP, place, overlaps);
  return { ...built, batch: { ...built.batch, rows, spans } };
}
