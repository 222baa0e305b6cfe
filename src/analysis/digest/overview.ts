/** The whole run's overview, in a digest and out of it. */
import { CATEGORIES } from '../../model/category';
import type { Digest } from '../../model/excerpt';
import type { Shares } from '../shares/shares';
import { rounded } from './ranges';

const RADIX = 36;
const WIDTH = CATEGORIES.length;

/** `columns` divides the number of bins, or is taken to be that. */
export function packOverview({ bins, binCount }: Shares, most: number): Pick<Digest, 'overview' | 'peak'> {
  const columns = Math.min(most, binCount);
  const lanes = new Float64Array(columns * WIDTH);
  const perColumn = binCount / columns;
  for (let i = 0; i < bins.length; i++) {
    lanes[Math.floor(i / WIDTH / perColumn) * WIDTH + (i % WIDTH)] += bins[i] / perColumn;
  }
  const stacks = Array.from({ length: columns }, (_, column) => {
    let top = 0;
    return lanes.subarray(column * WIDTH, (column + 1) * WIDTH).map((own) => (top += own));
  });
  const peak = Math.max(0, ...stacks.map((tops) => tops[WIDTH - 1]));
  // The tops of the layers are rounded, not their heights, so that a full column stays full.
  const level = (top = 0) => Math.round(((RADIX - 1) * top) / (peak || 1));
  const rows = CATEGORIES.map((category, at) => [
    category,
    stacks.map((tops) => Math.max(0, level(tops[at]) - level(tops[at - 1])).toString(RADIX)).join(''),
  ]);
  return { overview: Object.fromEntries(rows.filter(([, digits]) => /[^0]/.test(digits))), peak: rounded(peak, 3) };
}

export function unpackOverview({ overview, peak }: Digest, durationNs: number): Shares {
  const binCount = Math.max(1, ...Object.values(overview).map(({ length }) => length));
  const bins = new Float32Array(binCount * WIDTH);
  const categoryNs = CATEGORIES.map(() => 0);
  for (const [word, digits] of Object.entries(overview)) {
    const category = CATEGORIES.indexOf(CATEGORIES.find((known) => known === word) ?? 'unknown');
    for (let bin = 0; bin < digits.length; bin++) {
      const lanes = (peak * Number.parseInt(digits[bin], RADIX)) / (RADIX - 1);
      bins[bin * WIDTH + category] += lanes;
      categoryNs[category] += (lanes * durationNs) / binCount;
    }
  }
  return { categoryNs, topNames: [], bins, binCount };
}
