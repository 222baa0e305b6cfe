import { type ReactNode, useMemo } from 'react';
import { durationBin, type ProfileRow } from '../../../engine/api';
import { formatCount } from '../../../model/quantities';
import type { Scope } from '../../../model/scope';
import { formatDuration } from '../../../model/time';
import { describeFrame, type Frame } from '../../../model/trace';
import { Placeholder } from '../../controls/Contained';
import { Table } from '../../controls/Table';
import { type SheetColumn, sheetOf } from '../../figures/sheet';
import { nameWords } from '../../state/lookups';
import { orderAfterClick, useSortOrder } from '../../state/sorting';
import { setView, useTrace, useView } from '../../state/store';
import { useNameColour } from '../../theme/colourBy';
import { NameLabel } from '../NameLabel';
import { useVirtualRows } from '../useVirtualRows';
import { Occurrences } from './Occurrences';

const COLUMNS = {
  Count: ({ count }: ProfileRow) => count,
  Total: ({ totalNs }: ProfileRow) => totalNs,
  Self: ({ selfNs }: ProfileRow) => selfNs,
  Mean: ({ totalNs, count }: ProfileRow) => totalNs / count,
  Min: ({ minNs }: ProfileRow) => minNs,
  Max: ({ maxNs }: ProfileRow) => maxNs,
};

type Column = keyof typeof COLUMNS;

const BY_TOTAL = { by: 'Total', sign: -1 } as const;

/** Sites often differ only in their lines, so those come first. */
const shortFrame = (frame: Frame): string =>
  frame.file && frame.line
    ? `${frame.file.split('/').pop()}:${frame.line} ${frame.function ?? ''}`.trim()
    : describeFrame(frame);

const SPARK = { width: 132, height: 16 };

/** All rows share one logarithmic axis, from bin `low` to bin `high`. */
function Spark({ row, low, high, colour }: { row: ProfileRow; low: number; high: number; colour: string }): ReactNode {
  const step = SPARK.width / (high - low + 1);
  const most = Math.max(...row.histogram);
  const bars = row.histogram.map((count, i) => {
    const height = count === 0 ? 0 : Math.max(1.5, SPARK.height * Math.sqrt(count / most));
    return `M${(durationBin(row.minNs) + i - low) * step},${SPARK.height}v${-height}h${Math.max(1, step - 0.6)}v${height}z`;
  });
  return (
    <svg
      {...SPARK}
      className="spark"
      role="img"
      aria-label={`Durations from ${formatDuration(row.minNs)} to ${formatDuration(row.maxNs)}`}
    >
      <path d={bars.join('')} fill={colour} />
    </svg>
  );
}

/** The profile of one track. A row brings its name out on the timeline, and lists its spans. */
export function NameTable({ all, track, scope }: { all: ProfileRow[]; track: number; scope: Scope }): ReactNode {
  const { info } = useTrace();
  const [highlight, nameColour] = [useView('highlight'), useNameColour()];
  const [order, setOrder] = useSortOrder('Profile', ['Name', ...Object.keys(COLUMNS)], BY_TOTAL);
  const caller = useView('profileCaller');
  const { rows, low, high, mostNs } = useMemo(() => {
    const [by, sign] = [order.by as Column | 'Name', order.sign];
    const compare = (a: ProfileRow, b: ProfileRow) =>
      by === 'Name' ? info.names[a.name].text.localeCompare(info.names[b.name].text) : COLUMNS[by](a) - COLUMNS[by](b);
    const rows = all.filter((row) => row.track === track).sort((a, b) => sign * compare(a, b));
    const low = rows.reduce((bin, { minNs }) => Math.min(bin, durationBin(minNs)), Number.POSITIVE_INFINITY);
    const high = rows.reduce((bin, { maxNs }) => Math.max(bin, durationBin(maxNs)), low + 12);
    return { rows, low, high, mostNs: rows.reduce((ns, { totalNs }) => Math.max(ns, totalNs), 1) };
  }, [all, track, order, info]);
  const table = useVirtualRows(rows.length);
  if (rows.length === 0) return <Placeholder>No span of this track is in the scope.</Placeholder>;

  const bright =
    highlight[0] === info.tracks[track].name ? rows.filter(({ name }) => info.names[name].text === highlight[1]) : [];
  const chosen = bright.find((row) => row.caller === caller) ?? bright[0];
  const choose = (row: ProfileRow) => {
    const profileCaller = row !== chosen && row.callers ? row.caller : undefined;
    setView({ highlight: row === chosen ? [] : nameWords(info, row.name), profileCaller, profileBar: undefined });
  };
  const heading = (by: Column | 'Name', width?: number) => (
    <th
      key={by}
      style={{ width }}
      aria-sort={order.by === by ? (order.sign > 0 ? 'ascending' : 'descending') : undefined}
    >
      <button type="button" onClick={() => setOrder(orderAfterClick(order, by, by === 'Name'))}>
        {by}
        {order.by === by && (order.sign > 0 ? ' ↑' : ' ↓')}
      </button>
    </th>
  );
  const placeOf = ({ name, callers }: ProfileRow) => {
    const { file, line } = info.names[name];
    return callers ? callers.map(describeFrame).join(' ← ') : file && `${file}:${line}`;
  };
  const sheet = () =>
    sheetOf(rows, [
      ['Name', ({ name }) => info.names[name].text],
      [rows[0].callers ? 'Called from' : 'Source', placeOf],
      ...Object.entries(COLUMNS).map(
        ([title, amount]): SheetColumn<ProfileRow> => [title === 'Count' ? title : `${title} (ns)`, amount],
      ),
    ]);
  return (
    <div className="profile">
      <div ref={table.box} className="table-scroller">
        <Table className="table names" label="Profile" sheet={sheet}>
          <thead>
            <tr>
              {heading('Name')}
              {(Object.keys(COLUMNS) as Column[]).map((column) => heading(column, column === 'Count' ? 84 : 70))}
              {!chosen && <th style={{ width: SPARK.width + 28 }}>Durations (log)</th>}
            </tr>
          </thead>
          {table.rows((index) => {
            const row = rows[index];
            const { file, line } = info.names[row.name];
            const place = row.callers
              ? row.callers.map(shortFrame).join(' ← ')
              : file && `${file.split('/').pop()}:${line}`;
            const bar = `linear-gradient(to left, var(--accent-soft) ${(100 * row.totalNs) / mostNs}%, transparent 0)`;
            return (
              <tr
                key={`${row.name}/${row.caller}`}
                className={row === chosen ? 'chosen' : undefined}
                onClick={() => choose(row)}
              >
                <th scope="row">
                  <button type="button" className="profile-name" aria-pressed={row === chosen}>
                    <NameLabel name={row.name} />
                    <span className="clip muted" title={row.callers?.map(describeFrame).join('\n') ?? file}>
                      {place && row.callers ? `← ${place}` : place}
                    </span>
                  </button>
                </th>
                <td>{formatCount(row.count)}</td>
                {(['Total', 'Self', 'Mean', 'Min', 'Max'] as const).map((column) => (
                  <td key={column} style={column === 'Total' ? { backgroundImage: bar } : undefined}>
                    {formatDuration(COLUMNS[column](row))}
                  </td>
                ))}
                {!chosen && (
                  <td>
                    <Spark {...{ row, low, high }} colour={nameColour(row.name)} />
                  </td>
                )}
              </tr>
            );
          })}
        </Table>
      </div>
      {chosen && <Occurrences key={`${chosen.name}/${chosen.caller}`} row={chosen} scope={scope} />}
    </div>
  );
}
