/** Time and calls by name, and work by lane, in each iteration. */
import { laneActivity, type Surface, Sweep } from '../../model/activity';
import { fullLaneName } from '../../model/lanes';
import { unnumbered } from '../../model/naming';
import { firstAtLeast } from '../../model/search';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import { type Name, NONE, type Trace } from '../../model/trace';
import { isWaiting } from '../iterations/differences';
import { NameTally } from '../iterations/nameTally';
import { type Layout, Sums, scaled } from './amounts';
import type { Measured, MeasuredLane } from './results';

/** Of more names, those with least time are counted as one. */
const MOST_NAMES = 4096;
export const OTHER_NAMES: Name = { text: '(other names)', category: 'unknown' };
const NAMES_OF_LANE = 6;

interface Rows {
  names: Name[];
  /** By name of the trace. Names of one text share a row, since only the text holds across runs. */
  rowOf: Int32Array;
}

function* chooseRows(trace: Trace, lanes: number[], edgesNs: Float64Array): Task<Rows> {
  let kept = [...trace.names.keys()];
  const isCut = kept.length > MOST_NAMES;
  if (isCut) {
    const tally = new NameTally(trace.names.length);
    const whole = { edgesNs: Float64Array.of(edgesNs[0], edgesNs[edgesNs.length - 1]), weights: [1] };
    for (const lane of lanes) yield* tally.addLane(laneActivity(trace, lane), [whole]);
    kept = tally.touched.sort((a, b) => tally.ns[b] - tally.ns[a]).slice(0, MOST_NAMES);
  }
  const names = isCut ? [OTHER_NAMES] : [];
  const rowOfText = new Map<string, number>();
  for (const name of kept) {
    const text = unnumbered(trace.names[name]);
    if (!rowOfText.has(text)) rowOfText.set(text, names.push({ ...trace.names[name], text }) - 1);
  }
  return { names, rowOf: Int32Array.from(trace.names, (name) => rowOfText.get(unnumbered(name)) ?? 0) };
}

class ActivityTally {
  readonly ns: Sums;
  readonly calls: Sums;
  /** By row, 1 if a lane calls it. */
  readonly isCalled: Uint8Array;
  /** By row: how many lanes have it, and the last of them, counted from 1. */
  readonly laneCounts: Int32Array;
  private readonly lastLane: Int32Array;
  private lane = 1;
  private readonly work: Sums;
  private readonly isWork: Uint8Array;
  /** The current lane's work by row, and the rows that have any. */
  private readonly ownNs: Float64Array;
  private readonly ownRows: number[] = [];
  private iteration = 0;

  constructor(
    private readonly rows: Rows,
    private readonly layout: Layout,
    private readonly edgesNs: Float64Array,
  ) {
    const { length } = rows.names;
    [this.ns, this.calls, this.work] = [length, length, 1].map((count) => new Sums(layout, count));
    this.isWork = Uint8Array.from(rows.names, ({ category }) => Number(!isWaiting(category)));
    this.isCalled = new Uint8Array(length);
    [this.laneCounts, this.lastLane] = [new Int32Array(length), new Int32Array(length)];
    this.ownNs = new Float64Array(length);
  }

  /** Returns false once the sweep has ended. */
  addSlice(sweep: Sweep): boolean {
    const { edgesNs } = this;
    for (let left = SPANS_PER_SLICE; left > 0; left--) {
      if (!sweep.next()) return false;
      if (sweep.name === NONE) continue;
      const row = this.rows.rowOf[sweep.name];
      let fromNs = sweep.startNs;
      for (; edgesNs[this.iteration + 1] < sweep.endNs; this.iteration++) {
        const edgeNs = edgesNs[this.iteration + 1];
        if (edgeNs <= fromNs) continue;
        this.addTime(row, edgeNs - fromNs);
        fromNs = edgeNs;
      }
      this.addTime(row, sweep.endNs - fromNs);
    }
    return true;
  }

  addCalls({ spans: { startNs, name }, stack }: Surface): void {
    const { edgesNs } = this;
    const lastNs = edgesNs[edgesNs.length - 1];
    for (const { first, end } of stack) {
      let iteration = 0;
      for (let span = firstAtLeast(startNs, edgesNs[0], first, end); span < end && startNs[span] < lastNs; span++) {
        while (edgesNs[iteration + 1] <= startNs[span]) iteration++;
        const row = this.rows.rowOf[name[span]];
        this.calls.add(row, iteration, 1);
        this.isCalled[row] = 1;
        this.countLane(row);
      }
    }
  }

  finishLane(): Pick<MeasuredLane, 'workNs' | 'mostIn'> {
    const { ownNs, ownRows, rows, layout } = this;
    const mostIn = ownRows
      .sort((a, b) => ownNs[b] - ownNs[a])
      .slice(0, NAMES_OF_LANE)
      .map((row): [string, number] => [rows.names[row].text, ownNs[row] / layout.counted]);
    for (const row of ownRows.splice(0)) ownNs[row] = 0;
    this.iteration = 0;
    this.lane++;
    return { workNs: this.work.take(0), mostIn };
  }

  private countLane(row: number): void {
    if (this.lastLane[row] === this.lane) return;
    this.lastLane[row] = this.lane;
    this.laneCounts[row]++;
  }

  private addTime(row: number, ns: number): void {
    this.countLane(row);
    this.ns.add(row, this.iteration, ns);
    if (this.isWork[row] === 0 || ns === 0) return;
    this.work.add(0, this.iteration, ns);
    if (this.layout.blockOf[this.iteration] === NONE) return;
    if (this.ownNs[row] === 0) this.ownRows.push(row);
    this.ownNs[row] += ns;
  }
}

export function* measureActivity(
  trace: Trace,
  lanes: number[],
  edgesNs: Float64Array,
  layout: Layout,
): Task<Pick<Measured, 'names' | 'lanes'>> {
  const rows = yield* chooseRows(trace, lanes, edgesNs);
  const tally = new ActivityTally(rows, layout, edgesNs);
  const measured: MeasuredLane[] = [];
  for (const lane of lanes) {
    const surface = laneActivity(trace, lane);
    const sweep = new Sweep(surface, edgesNs[0], edgesNs[edgesNs.length - 1]);
    do yield measured.length / lanes.length;
    while (tally.addSlice(sweep));
    tally.addCalls(surface);
    measured.push({ key: trace.lanes[lane].key, name: fullLaneName(trace.lanes, lane), ...tally.finishLane() });
  }
  // Ranks are alike, but a rank's threads and streams are not: a GPU's kernel is no part of what the others do.
  const ranks = new Set(lanes.map((lane) => trace.lanes[lane].rank).filter((rank) => rank !== NONE)).size;
  const names = rows.names.map(({ text, category }, row) => {
    const laneCount = Math.max(1, ranks, tally.laneCounts[row]);
    const [ns, calls] = [tally.ns, tally.calls].map((sums) => scaled(sums.take(row), 1 / laneCount));
    return { text, category, isState: tally.isCalled[row] === 0, laneCount, ns, calls };
  });
  return { names: names.filter(({ ns, calls }) => ns.mean > 0 || calls.mean > 0), lanes: measured };
}
