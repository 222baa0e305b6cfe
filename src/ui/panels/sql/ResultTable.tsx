import { type ReactNode, useCallback, useMemo, useState } from 'react';
import type { SqlResult, SqlValue } from '../../../engine/api';
import { Table } from '../../controls/Table';
import { sheetOf } from '../../figures/sheet';
import { placesOf } from '../../sql/places';
import { formatValue, goToPlace } from '../../sql/values';
import { useTrace } from '../../state/store';
import { useVirtualRows } from '../useVirtualRows';

const MEASURED_ROWS = 500;
/** A long name must not push all the numbers out of sight. */
const WIDEST_COLUMN = 36;
const WIDEST_LAST_COLUMN = 120;
const LONGEST_CELL = 1000;

/** In characters. Only the rows in sight are on the page, so the browser's own widths would change with scrolling. */
const widthsOf = ({ columns, rows }: SqlResult): number[] =>
  columns.map(({ name }, column) => {
    const measured = [...rows.slice(0, MEASURED_ROWS), ...rows.slice(-MEASURED_ROWS)];
    const widest = column === columns.length - 1 ? WIDEST_LAST_COLUMN : WIDEST_COLUMN;
    return Math.min(widest, Math.max(name.length, ...measured.map((row) => formatValue(row[column]).length))) + 4;
  });

export function ResultTable({ result }: { result: SqlResult }): ReactNode {
  const { info } = useTrace();
  const { box, rows } = useVirtualRows(result.rows.length);
  const [chosen, setChosen] = useState<SqlValue[]>();
  const placeOf = useMemo(() => placesOf(info, result), [info, result]);
  const widths = useMemo(() => widthsOf(result), [result]);
  const columns = result.columns.map((column, place) => ({ ...column, place }));
  const sheet = useCallback(
    () =>
      sheetOf(
        result.rows,
        result.columns.map(({ name }, place) => [name, (row) => row[place]]),
      ),
    [result],
  );

  function renderRow(index: number): ReactNode {
    const row = result.rows[index];
    const place = placeOf?.(row);
    const go =
      place &&
      (() => {
        setChosen(row);
        goToPlace(info, place);
      });
    return (
      <tr
        key={index}
        className={row === chosen ? 'chosen' : undefined}
        tabIndex={go && 0}
        onClick={go}
        onKeyDown={({ key }) => key === 'Enter' && go?.()}
      >
        {columns.map(({ place, isNumeric }) => {
          const text = formatValue(row[place]).slice(0, LONGEST_CELL);
          return (
            <td
              key={place}
              className={`${isNumeric ? 'numeric' : ''} ${row[place] === undefined ? 'muted' : ''}`}
              title={text.length > WIDEST_COLUMN ? text : undefined}
            >
              {text}
            </td>
          );
        })}
        <td />
      </tr>
    );
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and its rows may take no focus
    <div ref={box} className="table-scroller" tabIndex={0}>
      <Table
        label="Query result"
        sheet={sheet}
        className="table sql-result"
        style={{ width: `${widths.reduce((sum, width) => sum + width, 4)}ch` }}
      >
        <thead>
          <tr>
            {columns.map(({ name, place, isNumeric }) => (
              <th key={place} className={isNumeric ? 'numeric' : undefined} style={{ width: `${widths[place]}ch` }}>
                {name}
              </th>
            ))}
            <td />
          </tr>
        </thead>
        {rows(renderRow)}
      </Table>
    </div>
  );
}
