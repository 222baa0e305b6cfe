import { type Surface, Sweep } from '../../model/activity';
import { CATEGORIES } from '../../model/category';
import { grown } from '../../model/columns';
import { NONE } from '../../model/trace';
import { type CellRange, FULL_COVERAGE, packCell, SOLID, STARTS } from './cells';

/** For each of a run of cells, every name's time in it. Coarser cells are summed from these, so they too are exact. */
export class CellHistograms {
  /** By cell: where its entries end. */
  readonly ends: Int32Array;
  names = new Int32Array(1024);
  timesNs = new Float64Array(1024);
  entries = 0;
  private cells = 0;

  constructor(cellCount: number) {
    this.ends = new Int32Array(cellCount);
  }

  clear(): void {
    this.cells = 0;
    this.entries = 0;
  }

  makeRoom(count: number): void {
    if (this.entries + count <= this.names.length) return;
    this.names = grown(this.names, this.entries + count);
    this.timesNs = grown(this.timesNs, this.entries + count);
  }

  add(name: number, ns: number): void {
    this.makeRoom(1);
    this.names[this.entries] = name;
    this.timesNs[this.entries++] = ns;
  }

  endCell(): void {
    this.ends[this.cells++] = this.entries;
  }
}

/** By category, what its time counts for. A thread that sleeps 95 % of every pixel must not look as if it never ran. */
const WEIGHTS = Float64Array.from(CATEGORIES, (category) =>
  category === 'blocked' || category === 'idle' ? 1 / 128 : 1,
);

/**
 * Decides what cells show. Empty time does not compete with the names, or a short span on a sparse row would vanish;
 * it lowers the cell's coverage. So does blocked or idle time, unless there is hardly anything else.
 */
export class CellPainter {
  private readonly timeOfName: Float64Array;
  private readonly timeOfCategory = new Float64Array(CATEGORIES.length);
  private readonly touched: Int32Array;
  private touchedCount = 0;
  /** For a cell whose histogram nobody wants. */
  private readonly spare = new CellHistograms(1);

  /** `categories` is by name. */
  constructor(private readonly categories: Uint8Array) {
    this.timeOfName = new Float64Array(categories.length);
    this.touched = new Int32Array(categories.length + 1);
  }

  /** Paints `range` of a surface from its spans, into `out` from `at` on. */
  paint(surface: Surface, range: CellRange, out: Uint32Array, at: number, histograms?: CellHistograms): void {
    const cellNs = 2 ** range.level;
    const fromNs = range.firstCell * cellNs;
    const sweep = new Sweep(surface, fromNs, fromNs + range.cellCount * cellNs);
    const { shownAs } = surface;
    let cell = at;
    let cellStartNs = fromNs;
    for (let more = sweep.next(); more; ) {
      const { name: own, span } = sweep;
      const name = shownAs && own !== NONE ? shownAs[own] : own;
      let { startNs, endNs } = sweep;
      for (more = sweep.next(); more && sweep.span === span && sweep.name === own; more = sweep.next()) {
        endNs = sweep.endNs;
      }
      if (startNs > cellStartNs && endNs >= cellStartNs + cellNs) {
        cellStartNs += cellNs;
        this.add(name, cellStartNs - startNs);
        out[cell++] = this.close(cellNs, histograms);
        startNs = cellStartNs;
      }
      if (endNs >= cellStartNs + cellNs) {
        const solid = name === NONE ? 0 : packCell(name, this.categories[name], FULL_COVERAGE) | SOLID;
        const first = cell;
        for (; endNs >= cellStartNs + cellNs; cellStartNs += cellNs) {
          out[cell++] = solid;
          if (name !== NONE) histograms?.add(name, cellNs);
          histograms?.endCell();
        }
        if (span !== NONE && surface.spans.startNs[span] === startNs) out[first] |= STARTS;
        startNs = cellStartNs;
      }
      this.add(name, endNs - startNs);
    }
  }

  /** Paints one cell for each two of `finer`, whose histograms are `from`. */
  halve(
    finer: Uint32Array,
    from: CellHistograms,
    cellNs: number,
    out: Uint32Array,
    at: number,
    to: CellHistograms,
  ): void {
    const { ends, names, timesNs } = from;
    const { timeOfName, touched } = this;
    let entry = 0;
    for (let pair = 0; pair < finer.length; pair += 2) {
      // As `add`, less its checks: every entry has a name and some time.
      let count = 0;
      for (const end = ends[pair + 1]; entry < end; entry++) {
        const name = names[entry];
        const ns = timeOfName[name];
        // With no branch, which would go wrong half of the time.
        touched[count] = name;
        count += +(ns === 0);
        timeOfName[name] = ns + timesNs[entry];
      }
      this.touchedCount = count;
      const cell = this.close(cellNs, to);
      const left = finer[pair];
      const isOneSpan = (left & SOLID) !== 0 && finer[pair + 1] === (left & ~STARTS);
      out[at + pair / 2] = isOneSpan ? left : cell;
    }
  }

  private add(name: number, ns: number): void {
    if (name === NONE || !(ns > 0)) return;
    if (this.timeOfName[name] === 0) this.touched[this.touchedCount++] = name;
    this.timeOfName[name] += ns;
  }

  private close(cellNs: number, histograms: CellHistograms | undefined): number {
    const { touched, touchedCount, timeOfName, timeOfCategory, categories } = this;
    const to = histograms ?? this.spare;
    if (histograms === undefined) to.clear();
    to.makeRoom(touchedCount);
    const { names, timesNs, entries } = to;
    let usedCategories = 0;
    let bestName = NONE;
    let bestNameNs = 0;
    let bestCategory = 0;
    let bestCategoryNs = 0;
    let coveredNs = 0;
    let activeNs = 0;
    for (let i = 0; i < touchedCount; i++) {
      const name = touched[i];
      const ns = timeOfName[name];
      const category = categories[name];
      const weighedNs = ns * WEIGHTS[category];
      const categoryNs = timeOfCategory[category] + weighedNs;
      timeOfCategory[category] = categoryNs;
      timeOfName[name] = 0;
      coveredNs += ns;
      if (weighedNs === ns) activeNs += ns;
      usedCategories |= 1 << category;
      names[entries + i] = name;
      timesNs[entries + i] = ns;
      if (weighedNs > bestNameNs) {
        bestName = name;
        bestNameNs = weighedNs;
      }
      if (categoryNs > bestCategoryNs) {
        bestCategory = category;
        bestCategoryNs = categoryNs;
      }
    }
    for (let left = usedCategories; left !== 0; left &= left - 1) timeOfCategory[31 - Math.clz32(left & -left)] = 0;
    this.touchedCount = 0;
    to.entries = entries + touchedCount;
    to.endCell();
    if (WEIGHTS[bestCategory] === 1) coveredNs = activeNs;
    return bestName === NONE
      ? 0
      : packCell(bestName, bestCategory, Math.min(FULL_COVERAGE, ((4 * coveredNs) / cellNs) | 0));
  }
}
