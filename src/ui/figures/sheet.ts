/** A table's data, as it is saved: all rows, and numbers as they were computed. */

/** `undefined`, and a number that is not finite, leave a cell empty. */
export type SheetValue = string | number | undefined;

/** A header names its unit: `Total (ns)`. */
export type SheetColumn<Row> = [header: string, value: (row: Row) => SheetValue];

export interface Sheet {
  headers: string[];
  rowCount: number;
  pages: AsyncIterable<SheetValue[][]>;
}

/** For rows that have to be asked for. `page` gives those from `first` on, as many as it likes but at least one. */
export function pagedSheet<Row>(
  rowCount: number,
  page: (first: number) => Promise<Row[]>,
  columns: SheetColumn<Row>[],
): Sheet {
  async function* pages() {
    for (let first = 0; first < rowCount; ) {
      const rows = await page(first);
      if (rows.length === 0) throw new RangeError(`the table ends after ${first} of its ${rowCount} rows`);
      first += rows.length;
      yield rows.map((row) => columns.map(([, value]) => value(row)));
    }
  }
  return { headers: columns.map(([header]) => header), rowCount, pages: pages() };
}

const PAGE_ROWS = 10_000;

export function sheetOf<Row>(rows: ArrayLike<Row>, columns: SheetColumn<Row>[]): Sheet {
  const page = async (first: number) => {
    // The page can show progress, and be told to stop, only between tasks.
    if (first > 0) await new Promise((resolve) => setTimeout(resolve));
    return Array.from({ length: Math.min(PAGE_ROWS, rows.length - first) }, (_, i) => rows[first + i]);
  };
  return pagedSheet(rows.length, page, columns);
}
