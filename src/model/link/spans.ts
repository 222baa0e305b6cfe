/**
 * A lane's spans as the tracer met them: the starts and ends of all rows in time order. A row's edges alternate, so an
 * edge is its row, a name and call site if it is a start, and the time since the edge before. Frozen.
 */
import { type Arena, INT32 } from '../columns';
import { type LaneBatch, SPAN_SCHEMA, type SpanRow, type Spans } from '../trace';
import { type Coder, expect, magnitude } from './coder';
import { codeInstant } from './instants';
import { hash } from './predictor';

/** The edge's place in its row counts two to a span. */
const tickAt = ({ startNs, endNs }: Spans, edge: number): number => (edge % 2 === 0 ? startNs : endNs)[edge >> 1];

/** The writer's choice. Within one instant spans end from the inside out, and then start from the outside in. */
function earliestRow({ rows, spans }: LaneBatch, edges: number[]): number {
  let [best, bestTick] = [0, Number.POSITIVE_INFINITY];
  for (let row = 0; row < rows.length; row++) {
    if (edges[row] === 2 * rows[row].end) continue;
    const tick = tickAt(spans, edges[row]);
    if (tick < bestTick || (tick === bestTick && edges[row] % 2 === 1)) [best, bestTick] = [row, tick];
  }
  return best;
}

function codeRows(coder: Coder, given: SpanRow[]): SpanRow[] {
  const rows: SpanRow[] = [];
  for (let row = 0, count = coder.count('rows', given.length); row < count; row++) {
    const above = rows[row - 1] ?? { track: -1, depth: 0, end: 0 };
    const own = given[row] ?? { track: 0, first: 0, end: 0 };
    const step = coder.index(
      'track',
      own.track - above.track,
      Number.POSITIVE_INFINITY,
      hash(above.track, above.depth),
    );
    const [track, depth] = [above.track + step, step === 0 ? above.depth + 1 : 0];
    const spans = coder.count('spans', own.end - own.first, hash(track, depth));
    rows.push({ track, depth, first: above.end, end: above.end + spans });
  }
  return rows;
}

/** `known` are the edges of other lanes that this one shares many of. */
export function codeSpans(
  coder: Coder,
  given: LaneBatch,
  lane: number,
  known: Float64Array,
  arena: Arena,
): Pick<LaneBatch, 'rows' | 'spans'> {
  const rows = codeRows(coder, given.rows);
  const count = rows.at(-1)?.end ?? 0;
  const hasSites = count > 0 && coder.flag('has sites', given.spans.site.length > 0);
  const spans = { ...arena.batch(SPAN_SCHEMA, count), site: arena.column(INT32, hasSites ? count : 0) };
  const edges = rows.map(({ first }) => 2 * first);
  /** By row: the name of its latest span. */
  const names = rows.map(() => -1);
  /** By a hash of the last two edges: the time between them when they last met on this lane. */
  const gaps = new Map<number, number>();
  /** `since` counts the edges since one of a row higher up, which tells the calls of one function apart. */
  const since = rows.map(() => 0);
  let [tick, gap, last, lastTwo, lastFour, lastRow] = [0, 0, 0, 0, 0, 0];
  const recent = [0, 0, 0, 0];
  coder.spend((count * rows.length) >> 6);
  for (let edge = 0; edge < 2 * count; edge++) {
    const inParent = hash(hash(last, names[lastRow - 1] ?? -1), since[lastRow]);
    const wanted = earliestRow(given, edges) - lastRow;
    const row = lastRow + coder.integer('row', wanted, hash(inParent, lastTwo), lastFour, lastTwo, last);
    expect(row >= 0 && row < rows.length && edges[row] < 2 * rows[row].end, 'a row has more spans than it says');
    const [span, isEnd] = [edges[row] >> 1, edges[row] % 2];
    const place = hash(rows[row].track, rows[row].depth);
    const within = hash(hash(place, names[row - 1] ?? -1), since[row]);
    if (!isEnd) {
      const follows = hash(place, names[row]);
      const contexts = [hash(within, names[row]), hash(place, lastFour), hash(follows, last), follows, place];
      names[row] = spans.name[span] = coder.index('name', given.spans.name[span], 2 ** 31, ...contexts);
      if (hasSites) {
        const site = spans.site[span - 1] ?? -1;
        const contexts = [hash(names[row], lastFour), hash(names[row], site), names[row]];
        spans.site[span] = coder.index('site', given.spans.site[span] + 1, 2 ** 31, ...contexts) - 1;
      }
    }
    const own = hash(2 * names[row] + isEnd, hasSites ? spans.site[span] : 0);
    const [pair, here] = [hash(own, last), hash(own, within)];
    const contexts = [
      hash(here, lane),
      hash(pair, magnitude(gaps.get(here) ?? -1)),
      here,
      hash(pair, magnitude(gap)),
      pair,
      own,
    ];
    const next = codeInstant(coder, 'edge', tickAt(given.spans, edges[row]), tick, known, contexts);
    (isEnd ? spans.endNs : spans.startNs)[span] = next;
    [gap, tick] = [next - tick, next];
    gaps.set(here, gap);
    edges[row]++;
    // A row with nothing above it has no such count.
    if (rows[row].depth > 0) since[row]++;
    if (rows[row + 1]?.depth > 0) since[row + 1] = 0;
    recent[edge % 4] = own;
    lastFour = hash(hash(pair, recent[(edge + 2) % 4]), recent[(edge + 1) % 4]);
    [last, lastTwo, lastRow] = [own, pair, row];
  }
  return { rows, spans };
}
