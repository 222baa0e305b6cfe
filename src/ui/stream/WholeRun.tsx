import { type ReactNode, useMemo } from 'react';
import type { ProfileRow, Streamed } from '../../engine/api';
import { counted, formatBytes, formatCount } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import { MatrixChart } from '../charts/MatrixChart';
import { amountColumn, type LabelledRow, SortedTable } from '../panels/system/SortedTable';
import { setView, useTrace, useView } from '../state/store';
import { useNameColour } from '../theme/colourBy';
import './stream.css';

type Row = ProfileRow & LabelledRow;

const COLUMNS = [
  amountColumn<Row>('Count', ({ count }) => count, formatCount, { width: 96 }),
  amountColumn<Row>('Total', ({ totalNs }) => totalNs, formatDuration, { hasBar: true }),
  amountColumn<Row>('Self', ({ selfNs }) => selfNs, formatDuration, { spare: 1 }),
  amountColumn<Row>('Mean', ({ totalNs, count }) => totalNs / count, formatDuration, { spare: 2 }),
  amountColumn<Row>('Min', ({ minNs }) => minNs, formatDuration, { spare: 4 }),
  amountColumn<Row>('Max', ({ maxNs }) => maxNs, formatDuration, { spare: 3 }),
];

function Profile({ profile }: Pick<Streamed, 'profile'>): ReactNode {
  const { names, tracks } = useTrace().info;
  const [highlight, colourOf] = [useView('highlight'), useNameColour()];
  const rows = useMemo(() => {
    const hasCalls = profile.some(({ track }) => tracks[track].kind === 'stack');
    const labelOf = ({ name, track }: ProfileRow) =>
      tracks[track].kind === (hasCalls ? 'stack' : 'state')
        ? names[name].text
        : `${tracks[track].name}: ${names[name].text}`;
    return profile.map((row): Row => ({ ...row, label: labelOf(row), colour: colourOf(row.name) }));
  }, [profile, names, tracks, colourOf]);
  const wordsOf = ({ name, track }: Row) => [tracks[track].name, names[name].text];
  const isChosen = (row: Row) => wordsOf(row).every((word, i) => word === highlight[i]);
  return (
    <SortedTable
      label="Profile of the whole run"
      head="Name"
      columns={COLUMNS}
      onChoose={(row) => setView({ highlight: isChosen(row) ? [] : wordsOf(row) })}
      {...{ rows, isChosen }}
    />
  );
}

function Traffic({ matrix }: Pick<Streamed, 'matrix'>): ReactNode {
  const { ranks, source, target, messages, bytes } = matrix;
  const hasSizes = useMemo(() => bytes.some(Boolean), [bytes]);
  const value = hasSizes ? bytes : messages;
  const cells = useMemo(() => ({ size: ranks, source, target, value }), [ranks, source, target, value]);
  return (
    <div className="whole-run-matrix">
      <MatrixChart
        matrix={cells}
        label="Communication matrix of the whole run"
        axes={['Sending rank', 'Receiving rank']}
        format={hasSizes ? formatBytes : formatCount}
        describe={(entry) => [`${counted(messages[entry], 'message')}, ${formatBytes(bytes[entry])}`]}
      />
    </div>
  );
}

/** What the first pass found, whatever the scope. */
export default function WholeRun(): ReactNode {
  const { streamed } = useTrace();
  if (!streamed) return null;
  return (
    <div className="whole-run">
      <Profile profile={streamed.profile} />
      {streamed.matrix.source.length > 0 && <Traffic matrix={streamed.matrix} />}
    </div>
  );
}
