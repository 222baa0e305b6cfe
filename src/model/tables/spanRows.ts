import { rowsSurface, Sweep, traceCategories } from '../activity';
import { innerRows, liesWithin } from '../nesting';
import { scopeLanes } from '../scope';
import { firstAbove, firstAtLeast } from '../search';
import type { SpanArguments } from '../spanArguments';
import { describeFrame, NONE, type SpanRow, type Spans, type Trace } from '../trace';
import {
  counting,
  intervalColumns,
  iterationColumns,
  labelling,
  laneColumns,
  lengthsOf,
  type Piece,
  type Run,
  rangesOf,
  repeated,
  sortedRuns,
} from './pieces';
import type { TableChoice } from './schema';

/** By span of a run. One that only overlaps the span above it, as on a GPU's stream, is not within it. */
function parentsIn({ startNs, endNs }: Spans, above: SpanRow, [first, end]: Run): Int32Array {
  const parents = new Int32Array(end - first);
  let last = firstAbove(startNs, startNs[first], above.first, above.end) - 1;
  for (let span = first; span < end; span++) {
    while (last + 1 < above.end && startNs[last + 1] <= startNs[span]) last++;
    parents[span - first] = last >= above.first && endNs[span] <= endNs[last] ? last : NONE;
  }
  return parents;
}

function selfTimes(spans: Spans, row: SpanRow, below: SpanRow | undefined, [first, end]: Run): Float64Array {
  const { startNs, endNs } = spans;
  const selfNs = lengthsOf(startNs.subarray(first, end), endNs.subarray(first, end));
  if (!below) return selfNs;
  const childrenEnd = firstAtLeast(startNs, endNs[end - 1], below.first, below.end);
  const firstChild = firstAtLeast(startNs, startNs[first], below.first, below.end);
  const parents = parentsIn(spans, row, [firstChild, childrenEnd]);
  for (let child = firstChild; child < childrenEnd; child++) {
    const parent = parents[child - firstChild];
    if (parent >= first && parent < end) selfNs[parent - first] -= endNs[child] - startNs[child];
  }
  return selfNs;
}

/** By span of the lane, for the tracks on which spans cross: the time in which no deeper one is open. */
function sweptSelfTimes(trace: Trace, lane: number, tracks: Set<number>): Float64Array {
  const { spans, rows } = trace.batches[lane];
  const selfNs = new Float64Array(tracks.size > 0 ? spans.name.length : 0);
  for (const track of tracks) {
    const stack = rows.filter((row) => row.track === track);
    const sweep = new Sweep(rowsSurface(spans, stack, traceCategories(trace)), -Infinity, Infinity);
    while (sweep.next()) if (sweep.span !== NONE) selfNs[sweep.span] += sweep.endNs - sweep.startNs;
  }
  return selfNs;
}

function argumentsIn({ args }: Spans, [first, end]: Run): SpanArguments {
  if (!args) return { offsets: new Int32Array(end - first + 1), bytes: new Uint8Array(0) };
  const from = args.offsets[first];
  return {
    offsets: args.offsets.subarray(first, end + 1).map((offset) => offset - from),
    bytes: args.bytes.subarray(from, args.offsets[end]),
  };
}

export function* spanRows(trace: Trace, choice: TableChoice): Generator<Piece<'spans'>> {
  const names = labelling(trace.names.map(({ text }) => text));
  const categories = labelling(trace.names.map(({ category }) => category));
  const tracks = labelling(trace.tracks.map(({ name }) => name));
  const sites = labelling(trace.sites.map(([caller]) => describeFrame(caller ?? {})));
  const ranges = rangesOf(trace, choice);
  for (const lane of scopeLanes(trace, choice.scope ?? {})) {
    const { rows, spans } = trace.batches[lane];
    const outerOf = innerRows(trace, lane);
    const crossed = new Set([...outerOf].filter((pair) => !liesWithin(spans, ...pair)).map(([{ track }]) => track));
    const sweptNs = sweptSelfTimes(trace, lane, crossed);
    for (const [place, row] of rows.entries()) {
      const [above, below] = [outerOf.get(row), outerOf.has(rows[place + 1]) ? rows[place + 1] : undefined];
      for (const run of sortedRuns(ranges, spans.startNs, spans.endNs, row.first, row.end)) {
        const length = run[1] - run[0];
        const [startNs, name, span] = [
          spans.startNs.subarray(...run),
          spans.name.subarray(...run),
          counting(run[0], length),
        ];
        yield {
          ...laneColumns(trace, lane, length),
          name: names(name),
          category: categories(name),
          ...intervalColumns(startNs, spans.endNs.subarray(...run)),
          self_ns: crossed.has(row.track) ? sweptNs.subarray(...run) : selfTimes(spans, row, below, run),
          ...iterationColumns(choice, startNs),
          track: tracks(repeated(row.track, length)),
          depth: repeated(row.depth, length),
          span,
          parent: above ? parentsIn(spans, above, run) : repeated(NONE, length),
          site: sites(spans.site.length > 0 ? spans.site.subarray(...run) : repeated(NONE, length)),
          args: argumentsIn(spans, run),
        };
      }
    }
  }
}

/** How many rows `spanRows` would give. */
export function countSpanRows(trace: Trace, choice: TableChoice): number {
  const ranges = rangesOf(trace, choice);
  let count = 0;
  for (const lane of scopeLanes(trace, choice.scope ?? {})) {
    const { rows, spans } = trace.batches[lane];
    for (const row of rows) {
      for (const [first, end] of sortedRuns(ranges, spans.startNs, spans.endNs, row.first, row.end))
        count += end - first;
    }
  }
  return count;
}
