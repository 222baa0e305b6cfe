import { Fragment, type ReactNode } from 'react';
import type { MessageDetails, SpanDetails } from '../../../engine/api';
import { categoryLabels } from '../../../model/category';
import { MAILBOXES } from '../../../model/cell';
import { fullLaneName } from '../../../model/lanes';
import { counted, formatBytes, formatCount } from '../../../model/quantities';
import { scopeRanges, totalNs } from '../../../model/scope';
import { isSystemThread } from '../../../model/system';
import { describeFrame, NONE } from '../../../model/trace';
import { askWakePath } from '../../commands/askWakePath';
import { SEARCH_COMMANDS } from '../../search/commands';
import { nameWords } from '../../state/lookups';
import { showRange } from '../../state/navigation';
import { selectMessage } from '../../state/selection';
import { ignoreFailure, setView, useTrace, useView } from '../../state/store';
import { redetect } from '../../state/structure';
import { formatDuration, formatInstant } from '../../state/times';
import { hasStates } from '../../state/wakePath';
import { isOtherSide } from '../../timeline/sides';
import { NameLabel } from '../NameLabel';
import { FrameLink } from '../source/lineLinks';
import { ArgumentFacts } from './ArgumentFacts';
import { Facts, ListEventsButton, SpanLink } from './Facts';
import { FlowList } from './FlowFacts';
import { SystemFacts } from './SystemFacts';

function MessageLine({ message, lane }: { message: MessageDetails; lane: number }): ReactNode {
  const { info } = useTrace();
  const { sendLane, receiveLane, sendNs, receiveNs, bytes, tag } = message;
  const text =
    sendLane === lane ? `To ${fullLaneName(info.lanes, receiveLane)}` : `From ${fullLaneName(info.lanes, sendLane)}`;
  return (
    <li className="spread">
      {Number.isNaN(sendNs + receiveNs) ? (
        <span>
          {text}, other end {info.excerpt ? 'not in this excerpt' : 'not recorded'}
        </span>
      ) : (
        <button type="button" className="link" onClick={() => selectMessage(info, message)}>
          {text}
        </button>
      )}
      <span className="muted">{info.cell ? `${MAILBOXES[tag]} mailbox` : `${formatBytes(bytes)}, tag ${tag}`}</span>
    </li>
  );
}

function Actions({ span }: { span: SpanDetails }): ReactNode {
  const trace = useTrace();
  const { info } = trace;
  const hasThread = hasStates(info, span.lane) || span.system?.thread !== undefined;
  const [track, name] = nameWords(info, span.name);
  const markWith = (at?: number) => {
    redetect({ marker: { kind: 'span', lane: info.lanes[span.lane].key, track, name, at } });
    setView({ tab: 'iterations' });
  };
  return (
    <div className="selection-actions">
      <button type="button" className="button" onClick={() => showRange(span, 0.25)}>
        Zoom to it
      </button>
      {hasThread && (
        <button type="button" className="button" onClick={() => void askWakePath(trace).catch(ignoreFailure)}>
          What it waited for
        </button>
      )}
      <button
        type="button"
        className="button"
        onClick={() => setView({ highlight: [track, name], tab: 'profile', profileBy: 'name', profileTrack: track })}
      >
        All of this name
      </button>
      <button type="button" className="button" onClick={SEARCH_COMMANDS.hideName.run}>
        Hide this name
      </button>
      {(isSystemThread(info.lanes[span.lane]) || info.contents[span.lane].hasEvents) && <ListEventsButton />}
      <button
        type="button"
        className="button"
        title="Each span of this name on this lane starts an iteration"
        onClick={() => markWith()}
      >
        Use as iteration marker
      </button>
      {span.site.length > 0 && (
        <button
          type="button"
          className="button"
          title="Only the calls made from this site start one"
          onClick={() => markWith(span.startNs)}
        >
          Use this call site as marker
        </button>
      )}
    </div>
  );
}

export function SpanFacts({ span }: { span: SpanDetails }): ReactNode {
  const { info } = useTrace();
  const { lane, startNs, endNs, selfNs, site, parents, counters, collective, system } = span;
  const spes = useView('spes');
  const messages = span.messages.filter(
    ({ sendLane, receiveLane, flow }) => !flow && ![sendLane, receiveLane].some((end) => isOtherSide(info, spes, end)),
  );
  const { category, group, file, line, partial } = info.names[span.name];
  const increaseOf = (role: string) => counters.find(({ counter }) => info.counters[counter].role === role)?.increase;
  const ipc = (increaseOf('instructions') ?? Number.NaN) / (increaseOf('cycles') ?? Number.NaN);
  return (
    <>
      <div className="selection-facts">
        <Facts
          title={<NameLabel name={span.name} />}
          facts={[
            ['Lane', fullLaneName(info.lanes, lane)],
            ['Duration', formatInstant(endNs - startNs)],
            ['Self', selfNs < endNs - startNs && formatDuration(selfNs)],
            ['In the excerpt', Number.isNaN(selfNs) && formatDuration(totalNs(scopeRanges(info, { ranges: [span] })))],
            ['Start', formatInstant(startNs)],
            ['End', formatInstant(endNs)],
            ['Category', categoryLabels(info)[category]],
            ['Traced as', group],
            ['Recorded', partial === true && 'One end only'],
            ['Defined at', file && `${file}:${line}`],
          ]}
        />
        {span.args !== '' && <ArgumentFacts text={span.args} />}
        <FlowList
          flows={span.messages.filter(({ flow }) => flow)}
          isOwn={({ sendSpan: from }) => from?.lane === lane && from.startNs === startNs && from.depth === span.depth}
        />
        {site.length + parents.length > 0 && (
          <section className="facts">
            <h3>Called from</h3>
            <p className="frames">
              {site.map((frame, depth) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: a recursion repeats its frames
                <Fragment key={depth}>
                  <FrameLink frame={frame}>{describeFrame(frame)}</FrameLink>
                  {'\n'}
                </Fragment>
              ))}
            </p>
            {parents.map((parent) => (
              <Fragment key={parent.depth}>
                <SpanLink span={parent} />
                <br />
              </Fragment>
            ))}
          </section>
        )}
        {collective && (
          <Facts
            title="Collective"
            facts={[
              ['Operation', collective.operation],
              [
                'Communicator',
                collective.communicator && `${collective.communicator}, ${counted(collective.size ?? 0, 'rank')}`,
              ],
              ['Root', collective.root !== NONE && fullLaneName(info.lanes, collective.root)],
              ['Sent', formatBytes(collective.sentBytes)],
              ['Received', formatBytes(collective.receivedBytes)],
            ]}
          />
        )}
        {system && <SystemFacts {...{ span, system }} />}
        {!system && messages.length > 0 && (
          <section className="facts">
            <h3>Messages</h3>
            <ul>
              {messages.map((message, place) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: two messages can be alike in everything
                <MessageLine key={place} {...{ message, lane }} />
              ))}
            </ul>
          </section>
        )}
        <Facts
          title="Counters"
          facts={[
            ['IPC', Number.isFinite(ipc) && ipc.toFixed(2)],
            ...counters.map(({ counter, increase }): [string, string] => [
              info.counters[counter].name,
              formatCount(increase),
            ]),
          ]}
        />
      </div>
      <Actions span={span} />
    </>
  );
}
