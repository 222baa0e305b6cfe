/** A picture of cells as outlines: one rectangle for each stretch of a row that has one colour. */

export interface Cells {
  /** As the words of an `ImageData`. */
  pixels: Uint32Array;
  columns: number;
}

function forEachRun({ pixels, columns }: Cells, take: (pixel: number, first: number, length: number) => void): void {
  for (let first = 0, end = 1; first < pixels.length; first = end++) {
    while (end % columns !== 0 && pixels[end] === pixels[first]) end++;
    if (pixels[first] >>> 24 > 0) take(pixels[first], first, end - first);
  }
}

export function countRuns(cells: Cells): number {
  let count = 0;
  forEachRun(cells, () => count++);
  return count;
}

/** Path data by pixel, with a cell as the unit of length. */
export function outlinesOf(cells: Cells): Map<number, string> {
  const paths = new Map<number, { data: string; column: number; row: number }>();
  forEachRun(cells, (pixel, first, length) => {
    const [column, row] = [first % cells.columns, Math.floor(first / cells.columns)];
    const last = paths.get(pixel) ?? { data: '', column: 0, row: 0 };
    const data = `${last.data}m${column - last.column} ${row - last.row}h${length}v1h-${length}z`;
    paths.set(pixel, { data, column, row });
  });
  return new Map(Array.from(paths, ([pixel, { data }]) => [pixel, data]));
}
