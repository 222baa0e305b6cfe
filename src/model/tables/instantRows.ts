import { scopeLanes } from '../scope';
import type { SpanArguments } from '../spanArguments';
import { type EventField, type EventSeries, NONE, type Trace } from '../trace';
import {
  iterationColumns,
  labelling,
  laneColumns,
  type Piece,
  type Run,
  rangesOf,
  repeated,
  sortedRuns,
} from './pieces';
import type { TableChoice } from './schema';

export function* counterRows(trace: Trace, choice: TableChoice): Generator<Piece<'counters'>> {
  const names = labelling(trace.counters.map(({ name }) => name));
  const modes = labelling(trace.counters.map(({ mode }) => mode));
  const ranges = rangesOf(trace, choice);
  for (const lane of scopeLanes(trace, choice.scope ?? {})) {
    for (const { counter, timeNs, value } of trace.batches[lane].counters) {
      for (const run of sortedRuns(ranges, timeNs, timeNs)) {
        const counters = repeated(counter, run[1] - run[0]);
        yield {
          ...laneColumns(trace, lane, counters.length),
          name: names(counters),
          time_ns: timeNs.subarray(...run),
          value: value.subarray(...run),
          mode: modes(counters),
          ...iterationColumns(choice, timeNs.subarray(...run)),
        };
      }
    }
  }
}

function jsonOfField({ texts }: Trace, { type, role, wraps }: EventField, value: number): string | undefined {
  if (role === 'position' || !Number.isFinite(value)) return undefined;
  if (type === 'text') return value === NONE ? undefined : JSON.stringify(texts[value]);
  return String(wraps && value < 0 ? BigInt.asUintN(64, BigInt(value)) : value);
}

const encoder = new TextEncoder();
const NEWLINE = 10;

function fieldsAsJson(trace: Trace, { eventClass, fields }: EventSeries, [first, end]: Run): SpanArguments {
  const declared = trace.eventClasses[eventClass].fields;
  const keys = declared.map(({ name }) => `${JSON.stringify(name)}:`);
  let lines = '';
  for (let row = first; row < end; row++) {
    let members = '';
    for (let column = 0; column < declared.length; column++) {
      const json = jsonOfField(trace, declared[column], fields[column][row]);
      if (json !== undefined) members += (members ? ',' : '{') + keys[column] + json;
    }
    lines += members ? `${members}}\n` : '\n';
  }
  // Encoded at once, which is many times as fast. JSON has no newline of its own, so they mark where rows end.
  const bytes = encoder.encode(lines);
  const offsets = new Int32Array(end - first + 1);
  let length = 0;
  for (let at = 0, row = 0; at < bytes.length; at++) {
    if (bytes[at] === NEWLINE) offsets[++row] = length;
    else bytes[length++] = bytes[at];
  }
  return { offsets, bytes: bytes.subarray(0, length) };
}

export function* eventRows(trace: Trace, choice: TableChoice): Generator<Piece<'events'>> {
  const names = labelling(trace.eventClasses.map(({ name }) => name));
  const ranges = rangesOf(trace, choice);
  for (const lane of scopeLanes(trace, choice.scope ?? {})) {
    for (const series of trace.batches[lane].events) {
      for (const run of sortedRuns(ranges, series.timeNs, series.timeNs)) {
        const timeNs = series.timeNs.subarray(...run);
        yield {
          ...laneColumns(trace, lane, timeNs.length),
          name: names(repeated(series.eventClass, timeNs.length)),
          time_ns: timeNs,
          ...iterationColumns(choice, timeNs),
          args: fieldsAsJson(trace, series, run),
        };
      }
    }
  }
}
