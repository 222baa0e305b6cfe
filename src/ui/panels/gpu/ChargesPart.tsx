/** GPU time by operator or by kernel and, beside it, the chosen row by the other of the two. */
import { sum } from 'd3';
import { type ReactNode, useMemo } from 'react';
import { type Charge, type ChargeGroup, groupCharges } from '../../../engine/api';
import { formatCount, formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { Awaited, Placeholder } from '../../controls/Contained';
import { revealSpan } from '../../state/reveal';
import { useScope } from '../../state/scope';
import { setView, useTrace, useView } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import { useNameColour } from '../../theme/colourBy';
import { amountColumn, type Column, SortedTable } from '../system/SortedTable';

type Side = 'operator' | 'kernel';

const HEADS = { operator: 'Operator', kernel: 'Kernel or copy' };

/** The second table leaves more room for names, which are long. */
const COLUMNS_BESIDE = 3;

const columnsOf = (totalNs: number): Column<ChargeGroup>[] => [
  amountColumn('GPU time', ({ ns }) => ns, formatDuration, { hasBar: true, width: 88, hint: 'Summed over the GPUs' }),
  amountColumn('Share', ({ ns }) => ns / (totalNs || 1), formatShare, { width: 56, spare: 1 }),
  amountColumn('Runs', ({ count }) => count, formatCount, { width: 60, hint: 'Of kernels and copies', spare: 2 }),
  amountColumn('Mean', ({ ns, count }) => ns / count, formatDuration, { spare: 4 }),
  amountColumn('Longest', ({ longest }) => longest.endNs - longest.startNs, formatDuration, {
    hint: 'A row leads to this run',
    width: 72,
    spare: 3,
  }),
];

function Tables({ charges, by }: { charges: Charge[]; by: Side }): ReactNode {
  const [{ info }, label, colourOf] = [useTrace(), useView('gpuRow'), useNameColour()];
  const other = by === 'operator' ? 'kernel' : 'operator';
  const groups = useMemo(() => groupCharges(info, charges, by), [info, charges, by]);
  const chosen = groups.find((group) => group.label === label) ?? groups[0];
  const coloured = (rows: ChargeGroup[], side: Side) =>
    side === 'kernel' ? rows.map((row) => ({ ...row, colour: colourOf(row.charges[0].kernel) })) : rows;
  return (
    <div className="system gpu-charges">
      <SortedTable
        label={`GPU time by ${by}`}
        head={HEADS[by]}
        rows={coloured(groups, by)}
        columns={columnsOf(sum(groups, ({ ns }) => ns))}
        isChosen={(row) => row.label === chosen.label}
        onChoose={(row) => {
          setView({ gpuRow: row.label });
          revealSpan(info, row.longest);
        }}
      />
      <SortedTable
        label={by === 'operator' ? 'Kernels of the operator' : 'Operators of the kernel'}
        head={by === 'operator' ? 'It launches' : 'Launched by'}
        rows={coloured(groupCharges(info, chosen.charges, other), other)}
        columns={columnsOf(chosen.ns).slice(0, COLUMNS_BESIDE)}
        onChoose={({ longest }) => revealSpan(info, longest)}
      />
    </div>
  );
}

export function ChargesPart({ by }: { by: Side }): ReactNode {
  const answer = useAnalysis('gpuCharges', { scope: useScope(), level: useView('gpuOperator') });
  return (
    <Awaited answer={answer}>
      {(charges) =>
        charges.length > 0 ? <Tables {...{ charges, by }} /> : <Placeholder>No kernel runs in this scope.</Placeholder>
      }
    </Awaited>
  );
}
