import type { ReactNode } from 'react';
import { fullLaneName } from '../../../model/lanes';
import { counted, formatBytes, formatCount, formatShare } from '../../../model/quantities';
import { formatDuration, formatInstant } from '../../../model/time';
import { NONE } from '../../../model/trace';
import type { Selection } from '../../../share/view';
import { Awaited, Placeholder } from '../../controls/Contained';
import { laneOfKey, lanesOfKeys, spanOfSelection } from '../../state/lookups';
import { showRange } from '../../state/navigation';
import { setView, useTrace, useView } from '../../state/store';
import { redetect } from '../../state/structure';
import { useAnalysis, useQuery } from '../../state/useAnalysis';
import { describeEvent } from '../../timeline/hitTest';
import { NameLabel } from '../NameLabel';
import type { PanelSpec } from '../panel';
import { Facts, SpanLink } from './Facts';
import { SpanFacts } from './SpanFacts';
import './selection.css';

type Of<Kind> = { selection: Extract<Selection, { kind: Kind }> };

const NOT_FOUND = <Placeholder>What the link selects is not in this trace.</Placeholder>;

function SelectedSpan({ selection }: Of<'span'>): ReactNode {
  const answer = useQuery('spanDetails', spanOfSelection(useTrace().info, selection));
  return answer.value === undefined && !answer.pending ? (
    NOT_FOUND
  ) : (
    <Awaited answer={answer}>{(span) => span && <SpanFacts span={span} />}</Awaited>
  );
}

function SelectedMessage({ selection }: Of<'message'>): ReactNode {
  const { info } = useTrace();
  const lanes = { sendLane: laneOfKey(info, selection.sendLane), receiveLane: laneOfKey(info, selection.receiveLane) };
  const { value: message, pending } = useQuery('messageDetails', { ...selection, ...lanes });
  if (!message) return !pending && NOT_FOUND;
  const { sendLane, receiveLane, sendNs, receiveNs, bytes, sendSpan, postSpan, receiveSpan } = message;
  return (
    <div className="selection-facts">
      <Facts
        title={`${fullLaneName(info.lanes, sendLane)} → ${fullLaneName(info.lanes, receiveLane)}`}
        facts={[
          ['Size', `${formatCount(bytes)} bytes`],
          ['Tag', message.tag],
          ['Communicator', message.communicator],
          ['Sent', formatInstant(sendNs)],
          ['Received', formatInstant(receiveNs)],
          ['In flight', formatDuration(receiveNs - sendNs)],
          ['Bandwidth', receiveNs > sendNs && `${formatBytes((1e9 * bytes) / (receiveNs - sendNs))}/s`],
        ]}
      />
      <Facts
        title="Calls"
        facts={[
          ['Sent by', sendSpan && <SpanLink span={sendSpan} />],
          ['Posted by', postSpan && <SpanLink span={postSpan} />],
          ['Completed by', receiveSpan && <SpanLink span={receiveSpan} />],
        ]}
      />
    </div>
  );
}

function SelectedEvents({ selection }: Of<'events'>): ReactNode {
  const { info } = useTrace();
  const lane = laneOfKey(info, selection.lane);
  const answer = useQuery('eventsAt', lane === NONE ? undefined : { ...selection, lane });
  const markWith = (name: string) => {
    redetect({ marker: { kind: 'event', lane: selection.lane, name } });
    setView({ tab: 'iterations' });
  };
  return lane === NONE ? (
    NOT_FOUND
  ) : (
    <Awaited answer={answer}>
      {({ total, events }) => (
        <div className="selection-facts">
          <section className="facts wide">
            <h3>
              {counted(total, 'event')} on {fullLaneName(info.lanes, lane)}
              {total > events.length && `; the first ${events.length}`}
            </h3>
            <ul>
              {events.map((event, place) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: two events can be alike in everything
                <li key={place} className="spread">
                  <span>
                    <span className="muted">{formatInstant(event.timeNs)}</span> {describeEvent(event)}
                  </span>
                  <button type="button" className="link" onClick={() => markWith(event.name)}>
                    Use as iteration marker
                  </button>
                </li>
              ))}
            </ul>
          </section>
        </div>
      )}
    </Awaited>
  );
}

const NAMES_LISTED = 8;

function SelectedRange({ selection }: Of<'range'>): ReactNode {
  const { info } = useTrace();
  const range = { startNs: selection.startNs, endNs: selection.endNs };
  const scope =
    selection.lanes.length > 0 ? { ranges: [range], lanes: lanesOfKeys(info, selection.lanes) } : { ranges: [range] };
  const summary = useAnalysis('summary', { scope }).value;
  const shares = useAnalysis('shares', { scope }).value;
  const totalNs = shares?.categoryNs.reduce((a, b) => a + b) ?? 0;
  const findLoops = () => {
    redetect({ detectIn: range, detectOn: selection.lanes });
    setView({ tab: 'iterations' });
  };
  return (
    <div className="awaited">
      <div className="selection-facts">
        <Facts
          title="Selected time"
          facts={[
            ['Duration', formatInstant(range.endNs - range.startNs)],
            ['Start', formatInstant(range.startNs)],
            ['End', formatInstant(range.endNs)],
            ['Lanes', scope.lanes?.length ?? 'all'],
            ['Spans', summary && formatCount(summary.spans)],
            ['Messages sent', summary && `${formatCount(summary.messages)}, ${formatBytes(summary.messageBytes)}`],
          ]}
        />
        <section className="facts">
          <h3>Where the time goes</h3>
          <ul>
            {shares?.topNames.slice(0, NAMES_LISTED).map(({ name, ns }) => (
              <li key={name} className="spread">
                <NameLabel name={name} />
                <span>{formatShare(ns / totalNs)}</span>
              </li>
            ))}
          </ul>
        </section>
      </div>
      <div className="selection-actions">
        <button type="button" className="button" onClick={() => showRange(range)}>
          Zoom to it
        </button>
        <button type="button" className="button" onClick={findLoops}>
          Find loops in it
        </button>
      </div>
    </div>
  );
}

function Body(): ReactNode {
  const selection = useView('selection');
  if (!selection)
    return (
      <Placeholder>
        Click a span or an arrow for its details, or drag over the timeline to select time and lanes.
      </Placeholder>
    );
  if (selection.kind === 'span') return <SelectedSpan selection={selection} />;
  if (selection.kind === 'message') return <SelectedMessage selection={selection} />;
  return selection.kind === 'events' ? (
    <SelectedEvents selection={selection} />
  ) : (
    <SelectedRange selection={selection} />
  );
}

export const selectionPanel: PanelSpec = { id: 'selection', title: 'Selection', applies: () => true, Body };
