import { type ReactNode, useMemo, useState } from 'react';
import { formatChange, type MatrixChange, signed } from '../../../engine/api';
import { counted, formatBytes, formatQuantity } from '../../../model/quantities';
import { MatrixChart } from '../../charts/MatrixChart';
import { type Square, valueRange } from '../../charts/matrixCells';
import { Placeholder } from '../../controls/Contained';
import { Segmented } from '../../controls/Select';
import { revealLane } from '../../state/reveal';
import { setView, useTrace, useView } from '../../state/store';
import { amountColumn, type Column, SortedTable } from '../system/SortedTable';
import type { Compared } from './useComparison';

type Measure = 'bytes' | 'messages';

interface Row {
  label: string;
  pair: number;
}

const FORMATS = { bytes: formatBytes, messages: formatQuantity };
const MOST_LISTED = 2000;

/** What grew and what shrank, as two matrices on one scale, and the pairs that changed most. */
function split(matrix: MatrixChange, measure: Measure) {
  const [before, after] = matrix[measure];
  const sizes = after.map((amount, pair) => Math.abs(amount - before[pair]));
  const changed = Int32Array.from(sizes.keys()).filter((pair) => sizes[pair] > 1e-9 * before[pair]);
  const halves = [1, -1].map((sign) => {
    const pairs = changed.filter((pair) => sign * (after[pair] - before[pair]) > 0);
    const [source, target] = [matrix.source, matrix.target].map((ends) => pairs.map((pair) => ends[pair]));
    return { pairs, size: matrix.ranks, source, target, value: Float64Array.from(pairs, (pair) => sizes[pair]) };
  });
  const least = changed.length > MOST_LISTED ? sizes.toSorted()[sizes.length - MOST_LISTED] : 0;
  const listed = [...changed.filter((pair) => sizes[pair] >= least)]
    .sort((a, b) => sizes[b] - sizes[a])
    .slice(0, MOST_LISTED);
  const rows = listed.map((pair) => ({ label: `${matrix.source[pair]} → ${matrix.target[pair]}`, pair }));
  return { halves, rows, count: changed.length, domain: valueRange(sizes) };
}

export function MatrixDifference({ comparison: { matrix, unit } }: Compared): ReactNode {
  const [{ info }, measure] = [useTrace(), useView('compareTraffic')];
  const [zoom, setZoom] = useState<Square>();
  const [chosen, setChosen] = useState<[number, number]>();
  const { halves, rows, count, domain } = useMemo(() => split(matrix, measure), [matrix, measure]);
  const [[before, after], format] = [matrix[measure], FORMATS[measure]];
  const columns = useMemo(
    (): Column<Row>[] => [
      amountColumn<Row>('A', ({ pair }) => before[pair], format),
      amountColumn<Row>('B', ({ pair }) => after[pair], format),
      amountColumn<Row>('B − A', ({ pair }) => Math.abs(after[pair] - before[pair]), format, {
        width: 80,
        hasBar: true,
        cell: ({ pair }) => signed(after[pair] - before[pair], format),
        saved: [['B − A', ({ pair }) => after[pair] - before[pair]]],
      }),
    ],
    [before, after, format],
  );
  if (matrix.source.length === 0) return <Placeholder>Neither side sends a point-to-point message.</Placeholder>;
  const choose = (pair: [number, number] | undefined) => {
    setChosen(pair);
    const lane = info.lanes.findIndex(({ kind, rank }) => kind === 'rank' && rank === pair?.[0]);
    if (lane >= 0 && info.timeAxis !== 'none') revealLane(info, lane);
  };
  const describe = (pair: number) => [
    ...(['bytes', 'messages'] as const).map((each) => {
      const [from, to] = matrix[each].map((column) => column[pair]);
      const what = each === 'bytes' ? 'Bytes' : 'Messages';
      return `${what}: ${FORMATS[each](from)} in A, ${FORMATS[each](to)} in B (${formatChange({ before: from, after: to })})`;
    }),
    `In ${unit}`,
  ];
  return (
    <div className="compare-split">
      <div className="compare-list">
        <div className="compare-line">
          <Segmented
            label="Measure"
            value={measure}
            options={[
              { value: 'bytes', label: 'Bytes' },
              { value: 'messages', label: 'Messages' },
            ]}
            onChange={(compareTraffic) => setView({ compareTraffic })}
          />
          <span className="muted clip">
            {formatQuantity(count)} of {counted(matrix.source.length, 'pair')} differ in {unit}
          </span>
        </div>
        <div className="system">
          <SortedTable
            label={`Pairs whose ${measure} differ`}
            head="Pair"
            {...{ rows, columns }}
            isChosen={({ label }) => label === chosen?.join(' → ')}
            onChoose={({ pair }) => choose([matrix.source[pair], matrix.target[pair]])}
          />
        </div>
      </div>
      <div className="compare-plots">
        {count === 0 ? (
          <Placeholder>Every pair sends the same {measure} on both sides.</Placeholder>
        ) : (
          halves.map((half, i) => {
            const title = `${i === 0 ? 'More' : 'Fewer'} ${measure} in B`;
            return (
              <MatrixChart
                key={title}
                matrix={half}
                label={title}
                {...{ title, format, domain, zoom, chosen }}
                describe={(entry) => describe(half.pairs[entry])}
                onZoom={setZoom}
                onChoose={choose}
              />
            );
          })
        )}
      </div>
    </div>
  );
}
