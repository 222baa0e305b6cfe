import type { Pieces } from './results';

/** Keeps pieces as they come until there are too many. From then on, short neighbours are joined. */
export class PieceList {
  private readonly edgesNs: number[];
  private steps: number[] = [];
  private joined: number[] = [];
  /** A piece this long stands alone, and a group is closed once it is this long. 0 while nothing is joined. */
  private grainNs = 0;
  /** The open group: its pieces, its end, and its time by step. */
  private groupSize = 0;
  private nowNs: number;
  private readonly groupNs = new Map<number, number>();

  constructor(
    startNs: number,
    private readonly endNs: number,
    private readonly most: number,
  ) {
    this.edgesNs = [startNs];
    this.nowNs = startNs;
  }

  add(endNs: number, step: number): void {
    if (this.grainNs === 0 && this.steps.length === this.most) this.coarsen();
    const lengthNs = endNs - this.nowNs;
    if (lengthNs >= this.grainNs) {
      this.closeGroup();
      this.keep(endNs, step, 1);
    } else {
      this.groupNs.set(step, (this.groupNs.get(step) ?? 0) + lengthNs);
      this.groupSize++;
    }
    this.nowNs = endNs;
    if (endNs - this.edgesNs[this.steps.length] >= this.grainNs) this.closeGroup();
  }

  /** `place` gives each step its row in the result. */
  finish(place: Int32Array): Pieces {
    this.closeGroup();
    return {
      edgesNs: Float64Array.from(this.edgesNs),
      step: Int32Array.from(this.steps, (step) => place[step]),
      joined: Int32Array.from(this.joined),
    };
  }

  private keep(endNs: number, step: number, joined: number): void {
    this.edgesNs.push(endNs);
    this.steps.push(step);
    this.joined.push(joined);
  }

  private closeGroup(): void {
    if (this.groupSize === 0) return;
    let main = 0;
    let mainNs = 0;
    this.groupNs.forEach((ns, step) => {
      if (ns > mainNs) main = step;
      mainNs = Math.max(mainNs, ns);
    });
    this.keep(this.nowNs, main, this.groupSize);
    this.groupNs.clear();
    this.groupSize = 0;
  }

  /** Of any two neighbours one is then a grain long, which bounds their number. */
  private coarsen(): void {
    const [endsNs, steps] = [this.edgesNs.splice(1), this.steps];
    this.nowNs = this.edgesNs[0];
    this.grainNs = (2 * (this.endNs - this.nowNs)) / (this.most - 1);
    this.steps = [];
    this.joined = [];
    for (const [i, step] of steps.entries()) this.add(endsNs[i], step);
  }
}
