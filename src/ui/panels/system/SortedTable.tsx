import { greatest } from 'd3';
import { type ReactNode, useLayoutEffect, useMemo } from 'react';
import { naturalOrder } from '../../../model/lanes';
import { formatBytes, formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { useSize } from '../../charts/useSize';
import { Table } from '../../controls/Table';
import { type SheetColumn, sheetOf } from '../../figures/sheet';
import { orderAfterClick, useSortOrder } from '../../state/sorting';
import { useVirtualRows } from '../useVirtualRows';

export interface Column<Row> {
  title: string;
  hint?: string;
  /** Without one, it takes the room that is left. */
  width?: number;
  /** Of a swatch before the title. */
  colour?: string;
  /** What it is sorted by. A column without is not sorted. */
  amount?(row: Row): number;
  cell(row: Row): ReactNode;
  /** What stands for it in a CSV file. */
  saved: SheetColumn<Row>[];
  /** Behind the text, a bar as long as the amount. */
  hasBar?: boolean;
  /** The table starts out sorted by it, as it does by a column with a bar. */
  sortsFirst?: boolean;
  /** Where the table has no room for all, the columns with the highest number go first. One without always stays. */
  spare?: number;
}

const UNITS = new Map([
  [formatDuration, ' (ns)'],
  [formatBytes, ' (bytes)'],
  [formatShare, ' (fraction)'],
]);

/** A column of one number. One whose `format` is its own needs `saved`, to give the unit. */
export const amountColumn = <Row,>(
  title: string,
  amount: (row: Row) => number,
  format: (amount: number) => string,
  more?: Partial<Column<Row>>,
): Column<Row> => ({
  title,
  width: 66,
  amount,
  cell: (row) => format(amount(row)),
  saved: [[title + (UNITS.get(format) ?? ''), amount]],
  ...more,
});

export interface LabelledRow {
  /** No two rows have the same. */
  label: string;
  colour?: string;
}

interface Props<Row> {
  label: string;
  /** The title of the first column, which has the rows' labels. */
  head: string;
  /** In the order of the column that has a bar. If none has, they are sorted by label. */
  rows: Row[];
  columns: Column<Row>[];
  /** Stays in sight below the rows. */
  total?: Row;
  isChosen?(row: Row): boolean;
  onChoose(row: Row): void;
}

const LEAST_LABEL_WIDTH = 110;
const GOOD_LABEL_WIDTH = 150;

const widthOf = <Row,>(columns: Column<Row>[], labelWidth: number): number =>
  columns.reduce((sum, { width = LEAST_LABEL_WIDTH }) => sum + width, labelWidth);

/** The column that it is sorted by stays. */
function fitting<Row>(columns: Column<Row>[], width: number, by: string): Column<Row>[] {
  const spare = greatest(
    columns.filter(({ spare, title }) => spare && title !== by),
    (column) => column.spare,
  );
  if (!spare || width === 0 || widthOf(columns, GOOD_LABEL_WIDTH) <= width) return columns;
  return fitting(
    columns.filter((column) => column !== spare),
    width,
    by,
  );
}

export function SortedTable<Row extends LabelledRow>(props: Props<Row>): ReactNode {
  const { label, head, rows, columns, total, isChosen, onChoose } = props;
  const leading = columns.find(({ hasBar, sortsFirst }) => hasBar || sortsFirst);
  const titles = [head, ...columns.map(({ title }) => title)];
  const [{ by, sign }, setOrder] = useSortOrder(label, titles, { by: leading?.title ?? head, sign: leading ? -1 : 1 });
  const amount = columns.find(({ title }) => title === by)?.amount;
  const sorted = useMemo(
    () =>
      rows.toSorted((a, b) => sign * (amount ? (amount(a) || 0) - (amount(b) || 0) : naturalOrder(a.label, b.label))),
    [rows, amount, sign],
  );
  const table = useVirtualRows(sorted.length);
  const [measure, { width: room }] = useSize();
  useLayoutEffect(() => measure(table.box.current), [measure, table.box]);
  const shown = fitting(columns, room, by);
  const heading = ({ title, hint, width, colour }: Partial<Column<Row>> & { title: string }, sorts: boolean) => (
    <th
      key={title}
      style={{ width }}
      title={hint}
      aria-sort={by === title ? (sign > 0 ? 'ascending' : 'descending') : undefined}
    >
      {sorts ? (
        <button type="button" onClick={() => setOrder(orderAfterClick({ by, sign }, title, title === head))}>
          {colour && <i className="swatch" style={{ background: colour }} />}
          {title}
          {by === title && (sign > 0 ? ' ↑' : ' ↓')}
        </button>
      ) : (
        title
      )}
    </th>
  );
  const barOf = (row: Row) => {
    const percent = (100 * (leading?.amount?.(row) ?? 0)) / (leading?.amount?.(rows[0]) || 1);
    return { backgroundImage: `linear-gradient(to left, var(--accent-soft) ${percent}%, transparent 0)` };
  };
  const line = (row: Row) => (
    <tr key={row.label} className={isChosen?.(row) ? 'chosen' : undefined} onClick={() => onChoose(row)}>
      <th scope="row">
        <button type="button" className="name-label" title={row.label} aria-pressed={isChosen?.(row)}>
          {row.colour && <i className="swatch" style={{ background: row.colour }} />}
          <span className="clip">{row.label}</span>
        </button>
      </th>
      {shown.map((column) => (
        <td key={column.title} style={column === leading && column.hasBar && row !== total ? barOf(row) : undefined}>
          {column.cell(row)}
        </td>
      ))}
    </tr>
  );
  const sheet = () =>
    sheetOf(total ? [...sorted, total] : sorted, [
      [head, (row) => row.label],
      ...columns.flatMap(({ saved }) => saved),
    ]);
  const minWidth = widthOf(shown, LEAST_LABEL_WIDTH);
  return (
    <div ref={table.box} className="table-scroller">
      <Table className="table names" style={{ minWidth }} {...{ label, sheet }}>
        <thead>
          <tr>
            {heading({ title: head }, true)}
            {shown.map((column) => heading(column, column.amount !== undefined))}
          </tr>
        </thead>
        {table.rows((index) => line(sorted[index]))}
        {total && <tfoot>{line(total)}</tfoot>}
      </Table>
    </div>
  );
}
