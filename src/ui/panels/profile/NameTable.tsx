import { type ReactNode, useMemo } from 'react';
import { durationBin, type ProfileRow } from '../../../engine/api';
import { shownName } from '../../../model/naming';
import { formatCount } from '../../../model/quantities';
import type { Scope } from '../../../model/scope';
import { formatDuration } from '../../../model/time';
import { describeFrame, type Frame, type Name, NONE } from '../../../model/trace';
import { Placeholder } from '../../controls/Contained';
import { Table } from '../../controls/Table';
import { type SheetColumn, sheetOf } from '../../figures/sheet';
import { shownText, useLens } from '../../state/lens';
import { findName, nameWords } from '../../state/lookups';
import { orderAfterClick, useSortOrder } from '../../state/sorting';
import { setView, useTrace, useView } from '../../state/store';
import { NameLabel } from '../NameLabel';
import { useVirtualRows } from '../useVirtualRows';
import { type ByArgument, searchOfRow, valueText } from './byArgument';
import { Occurrences } from './Occurrences';
import { useRowColour } from './useRowColour';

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

const keyOf = ({ name, caller, value }: ProfileRow): string => JSON.stringify([name, caller, value]);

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

interface Props {
  all: ProfileRow[];
  track: number;
  scope: Scope;
  argument?: ByArgument;
}

const NATURAL = new Intl.Collator(undefined, { numeric: true });

/** The profile of one track. A row brings its name out on the timeline, and lists its spans. */
export function NameTable({ all, track, scope, argument }: Props): ReactNode {
  const { info } = useTrace();
  const [highlight, search, naming, rowColour] = [
    useView('highlight'),
    useView('search'),
    useLens('naming'),
    useRowColour(),
  ];
  const [order, setOrder] = useSortOrder('Profile', ['Name', ...Object.keys(COLUMNS)], BY_TOTAL);
  const caller = useView('profileCaller');
  const { rows, low, high, mostNs } = useMemo(() => {
    const [by, sign] = [order.by as Column | 'Name', order.sign];
    const textOf = (row: ProfileRow) => (row.value === undefined ? shownText(info, row.name) : valueText(row));
    const compare = (a: ProfileRow, b: ProfileRow) =>
      by === 'Name' ? NATURAL.compare(textOf(a), textOf(b)) : COLUMNS[by](a) - COLUMNS[by](b);
    const rows = all.filter((row) => row.track === track).sort((a, b) => sign * compare(a, b));
    const low = rows.reduce((bin, { minNs }) => Math.min(bin, durationBin(minNs)), Number.POSITIVE_INFINITY);
    const high = rows.reduce((bin, { maxNs }) => Math.max(bin, durationBin(maxNs)), low + 12);
    return { rows, low, high, mostNs: rows.reduce((ns, { totalNs }) => Math.max(ns, totalNs), 1) };
  }, [all, track, order, info]);
  const table = useVirtualRows(rows.length);
  if (rows.length === 0)
    return (
      <Placeholder>
        No span of this track {argument ? `in the scope has “${argument.key}”` : 'is in the scope'}.
      </Placeholder>
    );

  const brightName = shownName({ naming }, findName(info, highlight[0], highlight[1]));
  const isBright = (row: ProfileRow) =>
    argument
      ? search !== undefined && searchOfRow(info, argument, row) === search
      : highlight[0] === info.tracks[track].name &&
        (row.name === brightName || info.names[row.name].text === highlight[1]);
  const bright = rows.filter(isBright);
  const chosen = bright.find((row) => row.caller === caller) ?? bright[0];
  const choose = (row: ProfileRow) => {
    if (argument)
      return setView({ search: row === chosen ? undefined : searchOfRow(info, argument, row), profileBar: undefined });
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
        {by === 'Name' && argument ? argument.key : by}
        {order.by === by && (order.sign > 0 ? ' ↑' : ' ↓')}
      </button>
    </th>
  );
  const sourceOf = (name: number) =>
    (name === NONE || naming?.labels[naming.ruleOf[name]] ? {} : info.names[name]) as Partial<Name>;
  const placeOf = ({ name, callers }: ProfileRow) => {
    const { file, line } = sourceOf(name);
    return callers ? callers.map(describeFrame).join(' ← ') : file && `${file}:${line}`;
  };
  const sheet = () =>
    sheetOf(rows, [
      ...(argument ? [[argument.key, valueText] satisfies SheetColumn<ProfileRow>] : []),
      ['Name', ({ name }) => (name === NONE ? undefined : shownText(info, name))],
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
              {!chosen && (
                <th className="spark-column" style={{ width: SPARK.width + 28 }}>
                  Durations (log)
                </th>
              )}
            </tr>
          </thead>
          {table.rows((index) => {
            const row = rows[index];
            const { file, line } = sourceOf(row.name);
            const place = row.callers
              ? row.callers.map(shortFrame).join(' ← ')
              : file && `${file.split('/').pop()}:${line}`;
            const bar = `linear-gradient(to left, var(--accent-soft) ${(100 * row.totalNs) / mostNs}%, transparent 0)`;
            return (
              <tr key={keyOf(row)} className={row === chosen ? 'chosen' : undefined} onClick={() => choose(row)}>
                <th scope="row">
                  <button type="button" className="profile-name" aria-pressed={row === chosen}>
                    {argument && (
                      <span className="clip profile-value" title={valueText(row)}>
                        {valueText(row)}
                      </span>
                    )}
                    {row.name === NONE ? (
                      <span className="clip muted">several names</span>
                    ) : (
                      <NameLabel name={row.name} isGrouped />
                    )}
                    <span className="clip muted" title={row.callers?.map(describeFrame).join('\n') ?? file}>
                      {argument ? undefined : place && row.callers ? `← ${place}` : place}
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
                  <td className="spark-column">
                    <Spark {...{ row, low, high }} colour={rowColour(row)} />
                  </td>
                )}
              </tr>
            );
          })}
        </Table>
      </div>
      {chosen && <Occurrences key={keyOf(chosen)} row={chosen} scope={scope} argumentKey={argument?.key} />}
    </div>
  );
}
