/** What the host does while the GPUs wait for it. A row leads to its longest wait. */
import { sum } from 'd3';
import type { ReactNode } from 'react';
import { type HostDelay, hostDelayText } from '../../../engine/api';
import { formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { Awaited, Placeholder } from '../../controls/Contained';
import { showRange } from '../../state/navigation';
import { pointOut } from '../../state/pointOut';
import { revealLane } from '../../state/reveal';
import { useScope } from '../../state/scope';
import { useTrace } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import { Part } from '../system/Part';
import { amountColumn, SortedTable } from '../system/SortedTable';

type Row = HostDelay & { label: string };

function DelayTable({ delays }: { delays: HostDelay[] }): ReactNode {
  const { info } = useTrace();
  const totalNs = sum(delays, ({ ns }) => ns);
  return (
    <SortedTable
      label="Host delays"
      head="The host is in"
      rows={delays.map((delay) => ({ ...delay, label: hostDelayText(info, delay.name) }))}
      columns={[
        amountColumn<Row>('GPU idle', ({ ns }) => ns, formatDuration, {
          hasBar: true,
          width: 96,
          hint: 'Summed over the GPUs',
        }),
        amountColumn<Row>('Share', ({ ns }) => ns / totalNs, formatShare),
      ]}
      onChoose={({ longest }) => {
        pointOut(info, longest.stream, longest);
        revealLane(info, longest.thread);
        showRange(longest, 1);
      }}
    />
  );
}

export function IdlePart(): ReactNode {
  return (
    <Awaited answer={useAnalysis('hostDelays', { scope: useScope() })}>
      {(delays) =>
        delays.length > 0 ? (
          <Part name="gpu-idle" table={<DelayTable delays={delays} />} />
        ) : (
          <Placeholder>In this scope, no GPU is seen to wait for a launch.</Placeholder>
        )
      }
    </Awaited>
  );
}
