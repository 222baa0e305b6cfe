import { formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { amountColumn, type Column } from '../system/SortedTable';

export const textColumn = <Row,>(title: string, width: number, text: (row: Row) => string): Column<Row> => ({
  title,
  width,
  cell: (row) => <span title={text(row)}>{text(row)}</span>,
  saved: [[title, text]],
});

/** A row's time, with a bar, and its share of `wholeNs`. */
export const timeColumns = <Row extends { ns: number }>(title: string, wholeNs: number, of: string): Column<Row>[] => [
  amountColumn(title, ({ ns }) => ns, formatDuration, { hasBar: true, width: 96 }),
  {
    title: 'Share',
    hint: `Of ${of}`,
    width: 62,
    cell: ({ ns }) => formatShare(ns / wholeNs),
    saved: [[`Share of ${of} (fraction)`, ({ ns }) => ns / wholeNs]],
  },
];

/** A table's rows need labels that differ. */
export function withDistinctLabels<Row extends { label: string }>(rows: Row[]): Row[] {
  const seen = new Map<string, number>();
  return rows.map((row) => {
    const count = (seen.get(row.label) ?? 0) + 1;
    seen.set(row.label, count);
    return count === 1 ? row : { ...row, label: `${row.label} (${count})` };
  });
}
