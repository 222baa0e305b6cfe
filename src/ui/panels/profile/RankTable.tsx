import { range } from 'd3';
import { type ReactNode, useMemo } from 'react';
import type { LaneTable } from '../../../engine/api';
import { fullLaneName } from '../../../model/lanes';
import { formatQuantity } from '../../../model/quantities';
import { type Scope, scopeRanges, totalNs } from '../../../model/scope';
import { formatDuration } from '../../../model/time';
import type { View } from '../../../share/view';
import { Placeholder } from '../../controls/Contained';
import { Numbered } from '../../controls/Numbered';
import type { Option } from '../../controls/Select';
import { Table } from '../../controls/Table';
import { type SheetColumn, sheetOf } from '../../figures/sheet';
import { lensOf, shownText } from '../../state/lens';
import { nameWords } from '../../state/lookups';
import { goToSpan } from '../../state/selection';
import { engine, ignoreFailure, setView, useTrace, useView } from '../../state/store';
import { usePalette } from '../../theme/colours';
import { NameLabel } from '../NameLabel';
import { useVirtualRows } from '../useVirtualRows';

type Measure = View['profileMeasure'];

export const MEASURES: Option<Measure>[] = [
  { value: 'share', label: '% of time' },
  { value: 'self', label: 'self time' },
  { value: 'total', label: 'total time' },
  { value: 'count', label: 'count' },
  { value: 'mean', label: 'mean duration' },
];

const FORMATS: Record<Measure, (value: number) => string> = {
  share: (share) => `${(100 * share).toFixed(2)}%`,
  self: formatDuration,
  total: formatDuration,
  count: (count) => (Number.isInteger(count) ? count.toLocaleString('en') : formatQuantity(count)),
  mean: formatDuration,
};

const UNITS: Record<Measure, string> = {
  share: 'fraction of time',
  self: 'self ns',
  total: 'total ns',
  count: 'count',
  mean: 'mean ns',
};

function valuesOf(table: LaneTable, measure: Measure, scopeNs: number): Float64Array {
  if (measure === 'share') return table.selfNs.map((ns) => ns / scopeNs);
  if (measure === 'mean') return table.totalNs.map((ns, cell) => ns / table.count[cell]);
  return { self: table.selfNs, total: table.totalNs, count: table.count }[measure];
}

function columnStatistics(values: Float64Array, columns: number, column: number) {
  const own = Array.from({ length: values.length / columns }, (_, row) => values[row * columns + column]).filter(
    Number.isFinite,
  );
  const mean = own.reduce((a, b) => a + b, 0) / own.length;
  return {
    mean,
    max: own.reduce((a, b) => Math.max(a, b), 0),
    min: own.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY),
  };
}

/** A spread under these shares of a column's, or of the table's, greatest value does not get the full heat. */
const EVEN_SPREAD = 0.25;
const TRIVIAL_SPREAD = 0.01;

const LANE_COLUMN = 150;
const NAME_COLUMN = 118;

/** Lanes down and names across. Each column is coloured from its least to its greatest. */
export function RankTable({ table, scope }: { table: LaneTable; scope: Scope }): ReactNode {
  const { info, handle } = useTrace();
  const [measure, palette] = [useView('profileMeasure'), usePalette()];
  const { lanes, names } = table;
  const scopeNs = totalNs(scopeRanges(info, scope));
  const values = useMemo(() => valuesOf(table, measure, scopeNs), [table, measure, scopeNs]);
  const columns = useMemo(
    () => names.map((name, column) => ({ name, ...columnStatistics(values, names.length, column) })),
    [names, values],
  );
  const { box, rows } = useVirtualRows(lanes.length);
  if (names.length === 0) return <Placeholder>No span is in the scope.</Placeholder>;

  const format = FORMATS[measure];
  const greatest = Math.max(...columns.map(({ max }) => max));
  const showLongest = async (lane: number, name: number) => {
    setView({ highlight: nameWords(info, name) });
    const { longest } = await engine.analyse(handle, 'occurrences', {
      scope: { ...scope, lanes: [lane] },
      name,
      naming: lensOf(info).naming,
      minNs: 0,
      maxNs: scopeNs,
    });
    if (longest[0]) goToSpan(info, longest[0], { openDetails: false });
  };
  const footer = (label: string, text: (column: (typeof columns)[number]) => string, title?: string) => (
    <tr>
      <th scope="row" title={title}>
        {label}
      </th>
      {columns.map((column) => (
        <td key={column.name}>{text(column)}</td>
      ))}
    </tr>
  );
  const sheet = () =>
    sheetOf(range(lanes.length), [
      ['Lane', (row) => fullLaneName(info.lanes, lanes[row])],
      ...columns.map(
        ({ name }, column): SheetColumn<number> => [
          `${shownText(info, name)} (${UNITS[measure]})`,
          (row) => values[row * names.length + column],
        ],
      ),
    ]);
  return (
    <div ref={box} className="table-scroller">
      <Table
        className="table ranks"
        label="Profile by rank"
        sheet={sheet}
        style={{ width: LANE_COLUMN + NAME_COLUMN * names.length }}
      >
        <thead>
          <tr>
            <th style={{ width: LANE_COLUMN }}>Lane</th>
            {names.map((name) => (
              <th key={name}>
                <NameLabel name={name} isGrouped />
              </th>
            ))}
          </tr>
        </thead>
        {rows((row) => (
          <tr key={lanes[row]}>
            <th scope="row" aria-label={fullLaneName(info.lanes, lanes[row])}>
              <Numbered text={fullLaneName(info.lanes, lanes[row])} />
            </th>
            {columns.map(({ name, min, max }, column) => {
              const value = values[row * names.length + column];
              if (!(value > 0)) return <td key={name} />;
              const heat = (value - min) / Math.max(max - min, EVEN_SPREAD * max, TRIVIAL_SPREAD * greatest);
              return (
                <td key={name} style={{ background: palette.tint(heat) }}>
                  <button
                    type="button"
                    title="Show its longest span"
                    onClick={() => showLongest(lanes[row], name).catch(ignoreFailure)}
                  >
                    {format(value)}
                  </button>
                </td>
              );
            })}
          </tr>
        ))}
        <tfoot>
          {footer('Mean', ({ mean }) => format(mean))}
          {footer('Max', ({ max }) => format(max))}
          {footer('Mean / max', ({ mean, max }) => (max > 0 ? (mean / max).toFixed(2) : '–'), '1 is a perfect balance')}
        </tfoot>
      </Table>
    </div>
  );
}
