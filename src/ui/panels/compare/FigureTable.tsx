import type { ReactNode } from 'react';
import { ACCEPTABLE, type FigureRow, formatFigure } from '../../../engine/api';
import { Table } from '../../controls/Table';
import { type SheetColumn, sheetOf } from '../../figures/sheet';

interface Props {
  label: string;
  /** One for each of a row's values. `name` tells apart two of one title. */
  columns: { title: string; name: string }[];
  rows: FigureRow[];
  /** The text of a last column, headed Change. */
  change?(row: FigureRow): string;
}

/** Figures down, and runs across. */
export function FigureTable({ label, columns, rows, change }: Props): ReactNode {
  const sheet = () =>
    sheetOf(rows, [
      ['Figure', ({ label, unit }) => (unit ? `${label} (${unit})` : label)],
      ...columns.map(({ name }, i): SheetColumn<FigureRow> => [name, ({ values }) => values[i]]),
    ]);
  return (
    <div className="table-scroller">
      <Table className="table figures" {...{ label, sheet }}>
        <thead>
          <tr>
            <td />
            {columns.map(({ title, name }) => (
              <th key={name} title={name}>
                {title}
              </th>
            ))}
            {change && <th>Change</th>}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.label}>
              <th scope="row" style={{ textIndent: 12 * row.depth }}>
                {row.label}
              </th>
              {columns.map(({ name }, i) => (
                <td key={name} className={row.isFactor && (row.values[i] ?? 1) < ACCEPTABLE ? 'cost' : undefined}>
                  {formatFigure(row, row.values[i])}
                </td>
              ))}
              {change && <td className="muted">{change(row)}</td>}
            </tr>
          ))}
        </tbody>
      </Table>
    </div>
  );
}
