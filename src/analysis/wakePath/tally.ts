import type { TimeRange } from '../../model/scope';
import { PieceList } from './pieceList';
import type { StepKind, StepTotal, WakePath } from './results';
import type { PieceSink } from './walk';

/** Adds up a path's pieces by step, and lists them. Neighbours of one step are one piece. */
export class PathTally implements PieceSink {
  private readonly totals: StepTotal[] = [];
  /** A thread has few distinct steps, so they are searched in turn. */
  private readonly stepsOfLane = new Map<number, number[]>();
  private readonly list: PieceList;
  private count = 0;
  /** The piece that may yet grow. */
  private step = 0;
  private startNs: number;
  private endNs: number;

  constructor({ startNs, endNs }: TimeRange, mostPieces: number) {
    this.list = new PieceList(startNs, endNs, mostPieces);
    this.startNs = startNs;
    this.endNs = startNs;
  }

  add(endNs: number, lane: number, kind: StepKind, interrupt: number, call: number): void {
    const step = this.stepOf(lane, kind, interrupt, call);
    if (step !== this.step) this.closePiece();
    this.step = step;
    this.endNs = endNs;
  }

  finish(): Pick<WakePath, 'steps' | 'pieces' | 'pieceCount'> {
    this.closePiece();
    const { totals } = this;
    const order = totals.map((_, step) => step).sort((a, b) => totals[b].ns - totals[a].ns);
    const place = new Int32Array(order.length);
    for (const [row, step] of order.entries()) place[step] = row;
    return { steps: order.map((step) => totals[step]), pieces: this.list.finish(place), pieceCount: this.count };
  }

  private stepOf(lane: number, kind: StepKind, interrupt: number, call: number): number {
    const own = this.stepsOfLane.get(lane) ?? [];
    for (const step of own) {
      const total = this.totals[step];
      if (total.kind === kind && total.interrupt === interrupt && total.call === call) return step;
    }
    own.push(this.totals.length);
    this.stepsOfLane.set(lane, own);
    return this.totals.push({ lane, kind, interrupt, call, ns: 0, count: 0, longest: { startNs: 0, endNs: 0 } }) - 1;
  }

  private closePiece(): void {
    const { startNs, endNs } = this;
    if (endNs === startNs) return;
    const total = this.totals[this.step];
    total.ns += endNs - startNs;
    total.count++;
    if (endNs - startNs > total.longest.endNs - total.longest.startNs) total.longest = { startNs, endNs };
    this.list.add(endNs, this.step);
    this.count++;
    this.startNs = endNs;
  }
}
