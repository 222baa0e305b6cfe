import type { TimeRange } from '../../model/scope';
import { stage, type Task } from '../../model/task';
import type { SpanRow, Spans, Trace } from '../../model/trace';
import { extentOf, focusOf } from './focus';
import { LatencySpans, type Sheet, sheetsOf } from './latencySpans';
import type { LatencyPlot, LatencyPlotRequest, LatencyPoints } from './results';

const BARS = 40;
/** The grid of the scatter plot, whose cells are about as large as a point. */
const LEVELS_PER_BAR = 3;
const LEVELS = BARS * LEVELS_PER_BAR;
const COLUMNS = 400;
const LISTED = 100;

function pointColumns(length: number): LatencyPoints {
  return {
    count: new Uint32Array(length),
    lane: new Int32Array(length),
    track: new Int32Array(length),
    depth: new Int32Array(length),
    name: new Int32Array(length),
    startNs: new Float64Array(length),
    endNs: new Float64Array(length),
  };
}

type Listed = LatencyPlot['slowest'];

const slowestOf = (spans: Listed): Listed =>
  spans
    .sort((a, b) => b.endNs - b.startNs - (a.endNs - a.startNs) || a.startNs - b.startNs || a.lane - b.lane)
    .slice(0, LISTED);

class Plotter {
  private readonly cells = pointColumns(COLUMNS * LEVELS);
  private readonly lowNs: number;
  private readonly levelsPerLog: number;
  private readonly columnsPerNs: number;
  private readonly bar: number;
  private listed: Listed = [];
  /** A span must be slower than this to be listed. */
  private listedAboveNs = -1;

  constructor(
    private readonly extent: TimeRange,
    { floorNs, maxNs, bar }: LatencyPlotRequest,
  ) {
    this.lowNs = floorNs / 1.1;
    this.levelsPerLog = LEVELS / Math.log((Math.max(floorNs, maxNs) * 1.1) / this.lowNs);
    this.columnsPerNs = COLUMNS / (extent.endNs - extent.startNs);
    this.bar = bar ?? -1;
  }

  add(spans: Spans, span: number, lane: number, { track, depth }: SpanRow): void {
    const { cells } = this;
    const startNs = spans.startNs[span];
    const endNs = spans.endNs[span];
    const ns = endNs - startNs;
    const level = ns > this.lowNs ? Math.min(LEVELS - 1, (Math.log(ns / this.lowNs) * this.levelsPerLog) | 0) : 0;
    const cell = Math.min(COLUMNS - 1, ((startNs - this.extent.startNs) * this.columnsPerNs) | 0) * LEVELS + level;
    if (cells.count[cell]++ === 0 || ns > cells.endNs[cell] - cells.startNs[cell]) {
      cells.lane[cell] = lane;
      cells.track[cell] = track;
      cells.depth[cell] = depth;
      cells.name[cell] = spans.name[span];
      cells.startNs[cell] = startNs;
      cells.endNs[cell] = endNs;
    }
    if (ns <= this.listedAboveNs || (this.bar >= 0 && this.bar !== Math.floor(level / LEVELS_PER_BAR))) return;
    if (this.listed.push({ lane, track, depth, startNs, endNs, name: spans.name[span] }) < 4 * LISTED) return;
    this.listed = slowestOf(this.listed);
    this.listedAboveNs = this.listed[LISTED - 1].endNs - this.listed[LISTED - 1].startNs;
  }

  finish(): LatencyPlot {
    const { cells, lowNs, levelsPerLog } = this;
    const used = [...cells.count.keys()].filter((cell) => cells.count[cell] > 0);
    const counts = new Array<number>(BARS).fill(0);
    for (const cell of used) counts[Math.floor((cell % LEVELS) / LEVELS_PER_BAR)] += cells.count[cell];
    const points = pointColumns(used.length);
    for (const key of Object.keys(points) as (keyof LatencyPoints)[]) {
      points[key].set(used.map((cell) => cells[key][cell]));
    }
    const edgesNs = Array.from(
      { length: BARS + 1 },
      (_, edge) => lowNs * Math.exp((edge * LEVELS_PER_BAR) / levelsPerLog),
    );
    return { ...this.extent, edgesNs, counts, points, slowest: slowestOf(this.listed) };
  }
}

/** The spans behind one row of a latency table, or behind all. Its size does not depend on their number. */
export function* latencyPlot(trace: Trace, request: LatencyPlotRequest): Task<LatencyPlot> {
  const focus = focusOf(trace, request.scope);
  const source = yield* LatencySpans.prepare(focus, request);
  const sheets = sheetsOf(focus, request.of);
  const plotter = new Plotter(extentOf(focus), request);
  const isWanted = new Uint8Array(trace.names.length);
  // A name's label depends on the sheet, so it is judged anew in each.
  const judgedIn = new Int32Array(trace.names.length).fill(-1);
  const judge = (sheet: Sheet, name: number) =>
    !trace.names[name].partial && (request.label === undefined || sheet.labelOf(name) === request.label);
  for (const [index, sheet] of sheets.entries()) {
    const walk = source.walk(sheet.lanes, (spans, first, end, lane, row) => {
      for (let span = first; span < end; span++) {
        const name = spans.name[span];
        if (judgedIn[name] !== index) {
          judgedIn[name] = index;
          isWanted[name] = Number(judge(sheet, name));
        }
        if (isWanted[name]) plotter.add(spans, span, lane, row);
      }
    });
    yield* stage(walk, index / sheets.length, (index + 1) / sheets.length);
  }
  return plotter.finish();
}
