import { least, max } from 'd3';
import { type ReactNode, useMemo } from 'react';
import type { CellReport, CellRunRow } from '../../../engine/api';
import { formatCount } from '../../../model/quantities';
import { formatDuration, formatInstant } from '../../../model/time';
import { type Frame, Plot } from '../../charts/Plot';
import { Placeholder } from '../../controls/Contained';
import { TipText } from '../../controls/Tooltip';
import { useTrace } from '../../state/store';
import { usePalette } from '../../theme/colours';
import { Part } from '../system/Part';
import { amountColumn, type Column, SortedTable } from '../system/SortedTable';
import { goToStretch } from './goTo';
import { plusMinus } from './paintRuns';

type Row = CellRunRow & { label: string };

const REACH = 8;

const known = (format: (amount: number) => string) => (amount: number) => (amount < 0 ? '–' : format(amount));
const bound = (ticks: number | undefined): string => (ticks === undefined ? '?' : formatCount(ticks));

const COLUMNS: Column<Row>[] = [
  amountColumn('SPE', ({ spe = -1 }) => spe, known(String), { width: 48, saved: [['SPE', ({ spe }) => spe]] }),
  amountColumn('Start', ({ startNs }) => startNs, formatDuration),
  amountColumn('Length', ({ startNs, endNs }) => endNs - startNs, formatDuration),
];

const CLOCK_COLUMNS: Column<Row>[] = [
  {
    title: 'Bounds, in ticks',
    hint: 'When its first record can have been, from the first stamp of the timebase',
    width: 186,
    spare: 1,
    cell: ({ loTicks, hiTicks }) => `${bound(loTicks)} to ${bound(hiTicks)}`,
    saved: [
      ['Lower bound (ticks)', ({ loTicks }) => loTicks],
      ['Upper bound (ticks)', ({ hiTicks }) => hiTicks],
    ],
  },
  amountColumn('Clock', ({ uncertaintyNs = -1 }) => uncertaintyNs, known(plusMinus), {
    width: 76,
    saved: [['Clock uncertainty (ns)', ({ uncertaintyNs }) => uncertaintyNs]],
    hint: 'Half the width of the bounds: its records are drawn in the middle of them',
  }),
  amountColumn('Wraps', ({ wraps }) => wraps, formatCount, {
    width: 62,
    hint: 'How often its decrementer passed zero',
  }),
];

function Uncertainties({ rows, onChoose }: { rows: Row[]; onChoose(row: Row): void }): ReactNode {
  const palette = usePalette();
  const offNs = ({ uncertaintyNs = 0 }: Row) => uncertaintyNs / 2;
  const [mostNs = 0, lastNs = 1] = [max(rows, offNs), max(rows, ({ endNs }) => endNs)];
  const nearest = (ns: number, off: number, { x, y }: Frame) => {
    const distance = (row: Row) =>
      Math.hypot(Math.max(0, x(row.startNs) - x(ns), x(ns) - x(row.endNs)), y(offNs(row)) - y(off));
    const row = least(rows, distance);
    return row && distance(row) <= REACH ? row : undefined;
  };
  return (
    <Plot
      title="How far a clock may be off"
      note="a line for each run"
      label="Uncertainty of each run"
      left={58}
      x={{ domain: [rows[0].startNs, lastNs], format: (ns) => formatInstant(ns, (lastNs - rows[0].startNs) / 100) }}
      y={{
        domain: [0, 1.05 * Math.max(1, mostNs)],
        format: (ns) => (ns > 0 ? `±${formatInstant(ns, mostNs / 100)}` : '0'),
      }}
      draw={(context, { x, y }) => {
        context.fillStyle = palette.accent;
        context.globalAlpha = 0.6;
        for (const row of rows)
          context.fillRect(x(row.startNs), y(offNs(row)) - 2, Math.max(2, x(row.endNs) - x(row.startNs)), 2.5);
      }}
      tip={(...point) => {
        const row = nearest(...point);
        return (
          row && <TipText title={row.label} lines={[`Known to ${plusMinus(2 * offNs(row))}`, 'Click to see it']} />
        );
      }}
      onPick={(...point) => {
        const row = nearest(...point);
        if (row) onChoose(row);
      }}
    />
  );
}

export function RunsPart({ report: { runs, timebaseHz } }: { report: CellReport }): ReactNode {
  const { info } = useTrace();
  const rows = useMemo(
    () => runs.map((run) => ({ ...run, label: `${info.lanes[run.lane].name}, run ${run.run}` })),
    [info, runs],
  );
  const bounded = useMemo(() => rows.filter(({ uncertaintyNs }) => uncertaintyNs !== undefined), [rows]);
  if (rows.length === 0) return <Placeholder>No context is on an SPE in the scope.</Placeholder>;
  const show = (run: Row) => goToStretch(info, run, 0.25);
  const columns = timebaseHz ? [...COLUMNS, ...CLOCK_COLUMNS] : COLUMNS;
  return (
    <Part
      name="cell-runs"
      table={<SortedTable label="Runs" head="Run" rows={rows} columns={columns} onChoose={show} />}
    >
      {bounded.length > 0 && <Uncertainties rows={bounded} onChoose={show} />}
    </Part>
  );
}
