import type { ReactNode } from 'react';
import { MAILBOXES } from '../../../model/cell';
import { coverage } from '../../../model/excerpt';
import { fullLaneName } from '../../../model/lanes';
import { oneSidedName } from '../../../model/oneSided';
import { formatBytes, formatCount, formatShare } from '../../../model/quantities';
import { hasRole } from '../../../model/system';
import { NONE } from '../../../model/trace';
import type { Selection } from '../../../share/view';
import { Awaited, Placeholder } from '../../controls/Contained';
import { NotIncluded } from '../../excerpt/WithinExcerpt';
import { laneOfKey, lanesOfKeys, spanOfSelection } from '../../state/lookups';
import { showRange } from '../../state/navigation';
import { setView, useTrace, useView } from '../../state/store';
import { redetect } from '../../state/structure';
import { formatDuration, formatInstant } from '../../state/times';
import { useAnalysis, useQuery } from '../../state/useAnalysis';
import { NoteButton } from '../../story/NoteButton';
import { NameLabel } from '../NameLabel';
import type { PanelSpec } from '../panel';
import { LineOfCall } from '../source/lineLinks';
import { Facts, ListEventsButton, SpanLink } from './Facts';
import { FlowFacts } from './FlowFacts';
import { SelectedEvents } from './SelectedEvents';
import { SpanFacts } from './SpanFacts';
import { WakeupFacts } from './SystemFacts';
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
  if (message.wakeup) return <WakeupFacts message={message} />;
  if (message.flow) return <FlowFacts message={message} />;
  const { sendLane, receiveLane, sendNs, receiveNs, bytes, sendSpan, postSpan, receiveSpan, isOneSided } = message;
  const hasSize = !info.lacksSizes;
  return (
    <div className="selection-facts">
      <Facts
        title={`${fullLaneName(info.lanes, sendLane)} → ${fullLaneName(info.lanes, receiveLane)}`}
        facts={[
          ['Size', hasSize ? `${formatCount(bytes)} bytes` : 'unknown'],
          ['One-sided', isOneSided && oneSidedName(message.tag)],
          info.cell ? ['Mailbox', MAILBOXES[message.tag]] : ['Tag', !isOneSided && message.tag],
          ['Communicator', message.communicator],
          [isOneSided ? 'Started' : 'Sent', formatInstant(sendNs)],
          [isOneSided ? 'Completed' : 'Received', formatInstant(receiveNs)],
          ['In flight', formatDuration(receiveNs - sendNs)],
          [
            'Bandwidth',
            hasSize &&
              !info.cell &&
              info.timeAxis === 'real' &&
              receiveNs > sendNs &&
              `${formatBytes((1e9 * bytes) / (receiveNs - sendNs))}/s`,
          ],
        ]}
      />
      <Facts
        title="Calls"
        facts={[
          [isOneSided ? 'Started by' : 'Sent by', sendSpan && <SpanLink span={sendSpan} />],
          [isOneSided ? 'Asked for by' : 'Posted by', postSpan && <SpanLink span={postSpan} />],
          ['Completed by', receiveSpan && <SpanLink span={receiveSpan} />],
        ]}
      />
      {info.timeAxis === 'logical' && (
        <Facts
          title="In the source"
          facts={[
            ['Sent at', sendSpan && <LineOfCall span={sendSpan} />],
            ['Posted at', postSpan && <LineOfCall span={postSpan} />],
            ['Completed at', receiveSpan && <LineOfCall span={receiveSpan} />],
          ]}
        />
      )}
    </div>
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
  if (info.excerpt && coverage(info, range) === 'none')
    return <NotIncluded what="The selected time" excerpt={info.excerpt} />;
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
            ['In the excerpt', coverage(info, range) === 'some' && summary && formatInstant(summary.durationNs)],
            ['Lanes', scope.lanes?.length ?? 'all'],
            ['Spans', summary && formatCount(summary.spans)],
            [
              'Messages sent',
              !hasRole(info, 'threadState') &&
                summary &&
                `${formatCount(summary.messages)}, ${formatBytes(summary.messageBytes)}`,
            ],
          ]}
        />
        <section className="facts" hidden={info.timeAxis === 'logical'}>
          <h3>Where the time goes</h3>
          <ul>
            {shares?.topNames.slice(0, NAMES_LISTED).map(({ name, ns }) => (
              <li key={name} className="spread">
                <NameLabel name={name} isGrouped />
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
        <ListEventsButton />
      </div>
    </div>
  );
}

function Body(): ReactNode {
  const { info } = useTrace();
  const selection = useView('selection');
  if (!selection)
    return (
      <Placeholder>
        Click a span or an arrow for its details, or drag over the timeline to select time and lanes.
      </Placeholder>
    );
  if (selection.kind === 'span') return <SelectedSpan selection={selection} />;
  if (selection.kind === 'message') return <SelectedMessage selection={selection} />;
  if (selection.kind === 'range') return <SelectedRange selection={selection} />;
  const lane = laneOfKey(info, selection.lane);
  return lane === NONE ? NOT_FOUND : <SelectedEvents {...selection} lane={lane} />;
}

export const selectionPanel: PanelSpec = {
  id: 'selection',
  title: 'Selection',
  applies: () => true,
  Body,
  Controls: NoteButton,
};
