import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AnalysisRequest, ListedMessage, TraceInfo, TrafficDetail } from '../../../engine/api';
import { fullLaneName } from '../../../model/lanes';
import { counted, formatBytes, formatCount } from '../../../model/quantities';
import { TICK_NS } from '../../../model/time';
import type { TrafficSettings } from '../../../share/settings/traffic';
import { Key } from '../../charts/legends';
import { Awaited } from '../../controls/Contained';
import { Table } from '../../controls/Table';
import { sheetOf } from '../../figures/sheet';
import { showRange } from '../../state/navigation';
import { revealLane, revealSpan } from '../../state/reveal';
import { rangeOfSelection, select } from '../../state/selection';
import { type Answer, currentView, engine, setView, useTrace, useView } from '../../state/store';
import { formatDuration, formatInstant } from '../../state/times';
import { usePalette } from '../../theme/colours';
import { useVirtualRows } from '../useVirtualRows';
import { algorithmLabel, describeVolume, familyLabel, kindColour, kindLabel } from './wording';

/** The tab stays open, so that one message after another can be looked at. */
function showMessage(info: TraceInfo, { sendLane, receiveLane, sendNs, receiveNs }: ListedMessage): void {
  const [from, to] = [sendLane, receiveLane].map((lane) => info.lanes[lane].key);
  for (const lane of [sendLane, receiveLane].sort((a, b) => b - a)) revealLane(info, lane);
  if (Number.isNaN(receiveNs)) {
    showRange({ startNs: sendNs, endNs: sendNs + info.durationNs / 1e4 }, 1);
    return;
  }
  const selection = { kind: 'message', sendLane: from, receiveLane: to, sendNs, receiveNs } as const;
  keepScope();
  select(selection, { openDetails: false });
  showRange(rangeOfSelection(selection), 2);
}

/** Selecting anything ends a scope that is a selection, which would change the list. So the range becomes a mark, if it can. */
function keepScope(): void {
  const { scope, selection, marks } = currentView();
  if (scope.kind === 'selection' && selection?.kind === 'range' && selection.lanes.length + marks.length === 0)
    setView({ scope: { kind: 'marks' }, marks: [rangeOfSelection(selection)] });
}

const COLUMNS: [order: TrafficSettings['pairOrder'], label: string, sort: 'ascending' | 'descending'][] = [
  ['time', 'Sent at', 'ascending'],
  ['bytes', 'Size', 'descending'],
  ['flight', 'In flight', 'descending'],
];

type Request = AnalysisRequest<'trafficDetail'>;

function MessageTable({ messages, measured, request }: TrafficDetail & { request: Request }): ReactNode {
  const { info, handle } = useTrace();
  const [order, selection] = [useView('pairOrder'), useView('selection')];
  const { box, rows } = useVirtualRows(messages.length);
  const isSelected = ({ sendLane, sendNs, receiveNs }: ListedMessage) =>
    selection?.kind === 'message' &&
    selection.sendLane === info.lanes[sendLane].key &&
    selection.sendNs === sendNs &&
    selection.receiveNs === receiveNs;
  const [unit, unitNs] = info.timeAxis === 'logical' ? ['ticks', TICK_NS] : ['ns', 1];
  const sheet = async () =>
    sheetOf((await engine.analyse(handle, 'trafficDetail', { ...request, most: measured })).messages, [
      ['Sender', ({ sendLane }) => fullLaneName(info.lanes, sendLane)],
      ['Receiver', ({ receiveLane }) => info.lanes[receiveLane] && fullLaneName(info.lanes, receiveLane)],
      [`Sent at (${unit})`, ({ sendNs }) => sendNs / unitNs],
      ['Size (bytes)', ({ bytes }) => (info.lacksSizes ? undefined : bytes)],
      [`In flight (${unit})`, ({ sendNs, receiveNs }) => (receiveNs - sendNs) / unitNs],
      ['Tag', ({ tag, kind }) => (kind === 'oneSided' ? 'one-sided' : tag >= 0 ? tag : undefined)],
    ]);
  return (
    <>
      <div ref={box} className="table-scroller">
        <Table className="table" label="Messages" sheet={sheet}>
          <thead>
            <tr>
              {COLUMNS.map(([pairOrder, label, sort]) => (
                <th key={pairOrder} aria-sort={pairOrder === order ? sort : undefined}>
                  <button type="button" onClick={() => setView({ pairOrder })}>
                    {label}
                  </button>
                </th>
              ))}
              <th>Tag</th>
            </tr>
          </thead>
          {rows((row) => {
            const message = messages[row];
            const { sendNs, receiveNs, bytes, tag, kind } = message;
            return (
              <tr key={row} aria-current={isSelected(message)} onClick={() => showMessage(info, message)}>
                <th scope="row">
                  <button type="button">{formatInstant(sendNs, 1000)}</button>
                </th>
                <td>{info.lacksSizes ? 'unknown' : formatBytes(bytes)}</td>
                <td>{Number.isNaN(receiveNs) ? 'no receive' : formatDuration(receiveNs - sendNs)}</td>
                <td>{kind === 'oneSided' ? 'one-sided' : tag >= 0 ? tag : '–'}</td>
              </tr>
            );
          })}
        </Table>
      </div>
      {measured > messages.length && (
        <p className="muted traffic-note">
          The first {formatCount(messages.length)} of {formatCount(measured)}, in this order.
        </p>
      )}
    </>
  );
}

/** What the chosen cell is made of. `note` goes under its title. */
export function PairMessages({
  title,
  note,
  request,
  answer,
}: {
  title: string;
  note?: string;
  request: Request;
  answer: Answer<TrafficDetail>;
}): ReactNode {
  const { info } = useTrace();
  const palette = usePalette();
  return (
    <section className="traffic-pair" aria-label="The chosen pair">
      <header>
        <h3 className="clip">{title}</h3>
        <button
          type="button"
          className="icon-button"
          aria-label="Back to all pairs"
          title="Back to all pairs"
          onClick={() => setView({ pair: undefined })}
        >
          <X size={14} />
        </button>
      </header>
      <Awaited answer={answer}>
        {(detail) => (
          <>
            <ul className="traffic-parts">
              {note && <li>{note}</li>}
              {detail.kinds.length === 0 && <li className="muted">It sends nothing there in this window.</li>}
              {detail.kinds
                .filter(({ isModelled }) => !isModelled || detail.models.length === 0)
                .map((kind) => (
                  <li key={kind.kind} className="spread">
                    <Key colour={kindColour(palette, kind.kind)}>{kindLabel(kind)}</Key>
                    <span>{describeVolume(kind)}</span>
                  </li>
                ))}
              {detail.models.map((model) => (
                <li key={`${model.family} ${model.algorithm}`}>
                  <button
                    type="button"
                    className="side-item"
                    title={`Modelled by ${algorithmLabel(model.algorithm)}. Click for the first of ${counted(model.calls, 'call')}.`}
                    onClick={() => {
                      keepScope();
                      revealSpan(info, model.first);
                    }}
                  >
                    <span className="spread">
                      <Key colour={kindColour(palette, 'collective')}>{familyLabel(model.family)} (modelled)</Key>
                      <span>{describeVolume(model)}</span>
                    </span>
                  </button>
                </li>
              ))}
              {info.timeAxis === 'none' && (
                <li className="muted">The input holds totals, and not the messages themselves.</li>
              )}
            </ul>
            {detail.measured > 0 && <MessageTable {...detail} request={request} />}
          </>
        )}
      </Awaited>
    </section>
  );
}
