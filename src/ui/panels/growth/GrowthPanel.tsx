import { ascending, range } from 'd3';
import { type ReactNode, useMemo, useState } from 'react';
import { MOST_PREDICTED_RANKS, type SweepPoint } from '../../../engine/api';
import { counted, formatBytes, formatCount, formatQuantity } from '../../../model/quantities';
import { MOST_SWEPT } from '../../../share/settings/prediction';
import { runWith } from '../../predict/run';
import { setView, useView } from '../../state/store';
import { amountColumn, SortedTable } from '../system/SortedTable';
import { GrowthPlot, type Point } from './GrowthPlot';
import { useSweep } from './useSweep';
import './growth.css';

const LEAST_REACH = 64;

type Row = Point & { label: string };

const COLUMNS = [
  amountColumn<Row>('Messages', ({ messages }) => messages, formatCount, { width: 84 }),
  amountColumn<Row>('Volume', ({ bytes }) => bytes, formatBytes, { width: 72 }),
  amountColumn<Row>('Partners', ({ mostPartners }) => mostPartners, formatCount, {
    hint: 'The most ranks that one rank sends to',
    spare: 1,
  }),
  amountColumn<Row>('Collectives', ({ collectiveCalls }) => collectiveCalls, formatCount, { width: 84, spare: 2 }),
  amountColumn<Row>('Their volume', ({ collectiveBytes }) => collectiveBytes, formatBytes, { width: 92, spare: 3 }),
];

const usualCounts = (ranks: number): number[] => [
  ...range(1, Math.log2(Math.max(ranks, LEAST_REACH) + 1)).map((power) => 2 ** power),
  ranks,
];

function countsIn(text: string): number[] | undefined {
  const counts = (text.match(/[^\s,]+/g) ?? []).map(Number);
  const isCount = (count: number) => Number.isInteger(count) && count >= 1 && count <= MOST_PREDICTED_RANKS;
  return counts.length <= MOST_SWEPT && counts.every(isCount) ? counts : undefined;
}

const COUNTS_WANTED = `Give up to ${MOST_SWEPT} whole numbers from 1 to ${MOST_PREDICTED_RANKS}, such as: 8 64 512`;

function CountsForm({ rankCounts, onCount }: { rankCounts: number[]; onCount(counts: number[]): void }): ReactNode {
  const [typed, setTyped] = useState(rankCounts.join(' '));
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onCount(countsIn(typed) ?? []);
      }}
    >
      <label className="wide">
        Numbers of ranks
        <input
          ref={(input) => input?.setCustomValidity(countsIn(typed) ? '' : COUNTS_WANTED)}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
      </label>
      <button type="submit" className="button">
        Count
      </button>
    </form>
  );
}

/** Each refusal and assumption once, with the numbers of ranks that it holds for. */
function remarksOn(points: SweepPoint[]): string[] {
  const ranksOf = new Map<string, number[]>();
  for (const point of points) {
    const remarks =
      'refusal' in point ? [`refused. ${point.refusal.message}`] : point.caveats.map(({ message }) => message);
    for (const remark of new Set(remarks)) ranksOf.set(remark, [...(ranksOf.get(remark) ?? []), point.ranks]);
  }
  return Array.from(ranksOf, ([remark, counts]) => `Ranks ${counts.join(', ')}: ${remark}`);
}

export function GrowthPanel(): ReactNode {
  const [chosen, ranks] = [useView('sweep'), useView('ranks')];
  const rankCounts = useMemo(
    () => [...new Set(chosen.length > 0 ? chosen : usualCounts(ranks))].sort(ascending),
    [chosen, ranks],
  );
  const [isStopped, setStopped] = useState(false);
  const { points: all, running, error } = useSweep(rankCounts, isStopped);
  const points = all.flatMap((point) => ('refusal' in point ? [] : { ...point, label: String(point.ranks) }));
  const onCount = (sweep: number[]) => {
    setStopped(false);
    setView({ sweep });
  };
  const shared = { rankCounts, points };
  return (
    <div className="panel-column" aria-busy={running !== undefined}>
      <div className="growth-bar">
        <CountsForm key={rankCounts.join()} {...{ rankCounts, onCount }} />
        <span role="status" className="muted">
          {running ? `Counting on ${counted(running, 'rank')}…` : error}
        </span>
        {running && (
          <button type="button" className="link" onClick={() => setStopped(true)}>
            Stop
          </button>
        )}
      </div>
      <div className="growth">
        <GrowthPlot
          {...shared}
          title="Messages and calls"
          fields={['messages', 'collectiveCalls']}
          format={formatQuantity}
        />
        <GrowthPlot {...shared} title="Volume" fields={['bytes', 'collectiveBytes']} format={formatBytes} />
        <SortedTable
          label="Traffic by number of ranks"
          head="Ranks"
          rows={points}
          columns={COLUMNS}
          isChosen={(row) => row.ranks === ranks}
          onChoose={(row) => row.ranks !== ranks && runWith({ ranks: row.ranks })}
        />
      </div>
      <ul className="growth-remarks muted">
        {remarksOn(all).map((remark) => (
          <li key={remark}>{remark}</li>
        ))}
      </ul>
    </div>
  );
}
