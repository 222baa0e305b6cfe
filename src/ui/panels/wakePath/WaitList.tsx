import { max, range } from 'd3';
import type { ReactNode } from 'react';
import type { ThreadWaits } from '../../../engine/api';
import { fullLaneName } from '../../../model/lanes';
import { formatDuration, formatInstant } from '../../../model/time';
import { commandItem } from '../../commands/commands';
import { Awaited, Placeholder } from '../../controls/Contained';
import { Table } from '../../controls/Table';
import { type SheetColumn, sheetOf } from '../../figures/sheet';
import { useScope } from '../../state/scope';
import { setView, useTrace, useView } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import { goToWakePath } from '../../state/wakePath';
import { useVirtualRows } from '../useVirtualRows';
import { inCall } from './wording';

function WaitTable({ threads }: { threads: ThreadWaits[] }): ReactNode {
  const { info } = useTrace();
  const table = useVirtualRows(threads.length);
  const waitColumns = (place: number): SheetColumn<ThreadWaits>[] => [
    [`Wait ${place + 1} start (ns)`, ({ longest }) => longest[place]?.startNs],
    [`Wait ${place + 1} length (ns)`, ({ longest }) => longest[place] && longest[place].endNs - longest[place].startNs],
    [`Wait ${place + 1} call`, ({ longest }) => longest[place] && inCall(info, longest[place].call).trim()],
  ];
  const sheet = () =>
    sheetOf(threads, [
      ['Thread', ({ lane }) => fullLaneName(info.lanes, lane)],
      ['Running (ns)', ({ runningNs }) => runningNs],
      ['Waiting (ns)', ({ waitingNs }) => waitingNs],
      ...range(max(threads, ({ longest }) => longest.length) ?? 0).flatMap(waitColumns),
    ]);
  return (
    <div ref={table.box} className="table-scroller">
      <Table className="table wake-table wake-waits" label="Threads and their longest waits" sheet={sheet}>
        <thead>
          <tr>
            <th style={{ width: '26%' }}>Thread</th>
            <th style={{ width: 76 }}>Running</th>
            <th style={{ width: 76 }}>Waiting</th>
            <th className="words">Longest waits</th>
          </tr>
        </thead>
        {table.rows((index) => {
          const { lane, life, runningNs, waitingNs, longest } = threads[index];
          return (
            <tr key={lane}>
              <th scope="row">
                <button
                  type="button"
                  className="link clip"
                  title={`The path of all this time of ${fullLaneName(info.lanes, lane)}`}
                  onClick={() => goToWakePath(info, lane, life)}
                >
                  {info.lanes[lane].name}
                </button>
              </th>
              <td>{formatDuration(runningNs)}</td>
              <td>{formatDuration(waitingNs)}</td>
              <td className="words">
                {longest.map((wait) => (
                  <button
                    key={wait.startNs}
                    type="button"
                    className="link clip"
                    title={`At ${formatInstant(wait.startNs, info.durationNs / 1e5)}`}
                    onClick={() => goToWakePath(info, lane, wait)}
                  >
                    {formatDuration(wait.endNs - wait.startNs)}
                    <span className="muted">{inCall(info, wait.call)}</span>
                  </button>
                ))}
              </td>
            </tr>
          );
        })}
      </Table>
    </div>
  );
}

/** With no path chosen: the threads of the scope, and the waits to ask about. */
export function WaitList(): ReactNode {
  const { lanes } = useTrace().info;
  const answer = useAnalysis('longWaits', useScope());
  const filter = useView('threadFilter') ?? '';
  const matches = ({ lane }: ThreadWaits) =>
    fullLaneName(lanes, lane).toLowerCase().includes(filter.trim().toLowerCase());
  return (
    <div className="wake-path">
      <header className="wake-summary wake-offer">
        <p className="muted">
          What was a thread waiting for? Choose a wait below, or select a span on the timeline and press{' '}
          <kbd>{commandItem('wakePath').hint}</kbd>.
        </p>
        <input
          type="search"
          aria-label="Filter the threads"
          placeholder="Filter the threads"
          value={filter}
          onChange={({ target }) => setView({ threadFilter: target.value })}
        />
      </header>
      <Awaited answer={answer}>
        {(waits) => {
          const threads = waits.filter(matches);
          if (threads.length > 0) return <WaitTable threads={threads} />;
          return <Placeholder>No thread{waits.length > 0 && ' of that name'} waits in this scope.</Placeholder>;
        }}
      </Awaited>
    </div>
  );
}
