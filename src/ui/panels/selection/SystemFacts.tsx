import type { ReactNode } from 'react';
import type { MessageDetails, SpanDetails } from '../../../engine/api';
import { formatCount } from '../../../model/quantities';
import { formatDuration, formatInstant } from '../../../model/time';
import { selectMessage } from '../../state/selection';
import { useTrace } from '../../state/store';
import { EventFields } from './EventFacts';
import { Facts, SpanLink } from './Facts';

type System = NonNullable<SpanDetails['system']>;
type Wakeup = NonNullable<System['wokenBy']>;

function WakeupLink({ wakeup: { waker, woken, ns }, children }: { wakeup: Wakeup; children: ReactNode }): ReactNode {
  const { info } = useTrace();
  const go = () => selectMessage(info, { sendLane: waker, receiveLane: woken, sendNs: ns, receiveNs: ns });
  return (
    <button type="button" className="link" onClick={go}>
      {children}
    </button>
  );
}

function Scheduling({ span, system }: { span: SpanDetails; system: System }): ReactNode {
  const { lanes, names, tracks } = useTrace().info;
  const { thread, call, successor, wokenBy, cpus } = system;
  const wakerIn = span.messages.find(({ sendLane }) => sendLane === wokenBy?.waker)?.sendSpan;
  const isState = tracks[span.track].role === 'threadState';
  const threadLabel = tracks[span.track].role === 'occupant' ? 'Thread' : 'Interrupted';
  return (
    <Facts
      title="Scheduling"
      facts={[
        [threadLabel, thread && <SpanLink span={thread}>{lanes[thread.lane].name}</SpanLink>],
        ['Ran on', isState && cpus[0] && <SpanLink span={cpus[0].turn}>{lanes[cpus[0].turn.lane].name}</SpanLink>],
        ['In the call', call && <SpanLink span={call} />],
        [
          names[span.name].state === 'preempted' ? 'Preempted by' : 'CPU went to',
          successor && (
            <SpanLink span={successor}>
              {names[successor.name].text} <span className="muted">on {lanes[successor.lane].name}</span>
            </SpanLink>
          ),
        ],
        ['Woken by', wokenBy && <WakeupLink wakeup={wokenBy}>{lanes[wokenBy.waker].name}</WakeupLink>],
        ['Waker was in', wakerIn && <SpanLink span={wakerIn} />],
      ]}
    />
  );
}

function Meanwhile({ system: { states, cpus, summedUpToNs } }: { system: System }): ReactNode {
  const { lanes, names } = useTrace().info;
  const lines = [
    ...states.map(({ longest, ns }) => ({ span: longest, label: names[longest.name].text, ns })),
    ...cpus.map(({ turn, ns }) => ({ span: turn, label: `Ran on ${lanes[turn.lane].name}`, ns })),
  ];
  return (
    <section className="facts">
      <h3>The thread meanwhile{summedUpToNs !== undefined && `, up to ${formatDuration(summedUpToNs)}`}</h3>
      <ul>
        {lines.map(({ span, label, ns }) => (
          <li key={`${span.lane} ${span.name}`} className="spread">
            <SpanLink span={span}>{label}</SpanLink>
            <span>{formatDuration(ns)}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function SystemFacts({ span, system }: { span: SpanDetails; system: System }): ReactNode {
  const { lanes, tracks } = useTrace().info;
  const { entry, exit, states, woke } = system;
  const isCall = tracks[span.track].role === 'syscall';
  return (
    <>
      <Scheduling {...{ span, system }} />
      {entry && <EventFields label={isCall ? 'Arguments' : 'Start'} event={entry} />}
      {exit && <EventFields label={isCall ? 'Result' : 'End'} event={exit} />}
      {states.length > 0 && <Meanwhile system={system} />}
      {woke.total > 0 && (
        <section className="facts">
          <h3>
            Woke{woke.total > woke.first.length && `: the first ${woke.first.length} of ${formatCount(woke.total)}`}
          </h3>
          <ul>
            {woke.first.map((wakeup, place) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: two wake-ups can be alike in everything
              <li key={place} className="spread">
                <WakeupLink wakeup={wakeup}>{lanes[wakeup.woken].name}</WakeupLink>
                <span className="muted">+{formatDuration(wakeup.ns - span.startNs)}</span>
              </li>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}

export function WakeupFacts({ message }: { message: MessageDetails }): ReactNode {
  const { lanes } = useTrace().info;
  const { sendLane, receiveLane, sendNs, sendSpan, wakeup } = message;
  const { blocked, waiting, running } = wakeup ?? {};
  return (
    <div className="selection-facts">
      <Facts
        title="Wake-up"
        facts={[
          ['Waker', lanes[sendLane].name],
          ['Waker was in', sendSpan && <SpanLink span={sendSpan} />],
          ['Woken thread', lanes[receiveLane].name],
          ['Time', formatInstant(sendNs)],
          ['Until it ran', running && formatDuration(running.startNs - sendNs)],
        ]}
      />
      <Facts
        title={lanes[receiveLane].name}
        facts={[
          ['Before', blocked && <SpanLink span={blocked} />],
          ['Waiting for a CPU', waiting && <SpanLink span={waiting} />],
          ['Then', running && <SpanLink span={running} />],
          ['Effect', !blocked && !waiting && 'None that the trace shows'],
        ]}
      />
    </div>
  );
}
