import { max } from 'd3';
import { type ReactNode, useMemo } from 'react';
import { formatChange, type NameChange, signed } from '../../../engine/api';
import { formatQuantity } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { useTrace, useView } from '../../state/store';
import { categoryColour, type Palette, usePalette } from '../../theme/colours';
import { amountColumn, type Column, type LabelledRow, SortedTable } from '../system/SortedTable';
import { changeColour } from './colours';
import { toggleName } from './goTo';
import type { Compared } from './useComparison';

type Row = NameChange & LabelledRow;

const differenceOf = ({ ns }: Row): number => ns.after - ns.before;

function timeColumns(rows: Row[], unit: string, palette: Palette): Column<Row>[] {
  const most = max(rows, (row) => Math.abs(differenceOf(row))) || 1;
  const hint = `Self time in ${unit}, as a mean over the ranks, or the threads that have it`;
  const marked = (row: Row, text: string) => <span className={row.ns.isBeyondNoise ? 'beyond' : 'muted'}>{text}</span>;
  const bar = (row: Row) => {
    const share = differenceOf(row) / most;
    const place = { left: `${50 + 50 * Math.min(0, share)}%`, width: `${50 * Math.abs(share)}%` };
    return (
      <span className="difference-bar">
        <i
          style={{ ...place, background: changeColour(palette, Math.sign(share) * (row.ns.isBeyondNoise ? 1 : 0.3)) }}
        />
      </span>
    );
  };
  return [
    amountColumn<Row>('A', ({ ns }) => ns.before, formatDuration, { hint, spare: 1 }),
    amountColumn<Row>('B', ({ ns }) => ns.after, formatDuration, { hint, spare: 1 }),
    {
      title: 'B − A',
      hint: 'Bold where it is beyond the noise',
      width: 84,
      sortsFirst: true,
      amount: (row) => Math.abs(differenceOf(row)),
      cell: (row) => marked(row, signed(differenceOf(row), formatDuration)),
      saved: [
        ['B − A (ns)', differenceOf],
        ['Beyond the noise', ({ ns }) => (ns.isBeyondNoise ? 'yes' : 'no')],
      ],
    },
    { title: 'Less or more in B', width: 180, cell: bar, saved: [], spare: 4 },
    {
      title: 'Change',
      width: 76,
      amount: ({ ns }) => Math.min(Number.MAX_VALUE, ns.after / ns.before),
      cell: (row) => marked(row, formatChange(row.ns)),
      saved: [],
    },
    amountColumn<Row>('Noise', ({ ns }) => ns.noise, formatDuration, {
      hint: 'A difference up to this says nothing',
      spare: 3,
    }),
  ];
}

export function ProfileDifference({ comparison: { names, time, unit } }: Compared): ReactNode {
  const [open, palette, highlight] = [useTrace(), usePalette(), useView('highlight')];
  const rows = useMemo(
    () => names.map((name) => ({ ...name, label: name.text, colour: categoryColour(palette, name.category) })),
    [names, palette],
  );
  const columns = useMemo(() => {
    const calls = (['before', 'after'] as const).map((side, i) =>
      amountColumn<Row>(`Calls ${'AB'[i]}`, (row) => row.calls[side], formatQuantity, {
        hint: `On a lane in ${unit}`,
        cell: (row) => !row.isState && formatQuantity(row.calls[side]),
        spare: time && 2,
      }),
    );
    return time ? [...timeColumns(rows, unit, palette), ...calls] : calls;
  }, [rows, time, unit, palette]);
  return (
    <div className="system compare-profile">
      <SortedTable
        label="Profile of B against A"
        head="Name"
        {...{ rows, columns }}
        isChosen={({ text }) => highlight[1] === text}
        onChoose={({ text }) => toggleName(open, text)}
      />
    </div>
  );
}
