import type { ReactNode } from 'react';
import type { LineCalls, SourceRange } from '../../../engine/api';
import { fullLaneName } from '../../../model/lanes';
import { counted, formatBytes, formatCount } from '../../../model/quantities';
import { Awaited } from '../../controls/Contained';
import { showRange } from '../../state/navigation';
import { revealLane, revealSpan } from '../../state/reveal';
import { useScope } from '../../state/scope';
import { selectMessage } from '../../state/selection';
import { useTrace } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';

function Calls({ calls, lanes, first, messages, bytes, listed, collectiveBytes }: LineCalls): ReactNode {
  const { info } = useTrace();
  if (calls + messages === 0) return null;
  const show = (message: LineCalls['listed'][number]) => {
    revealLane(info, Math.min(message.sendLane, message.receiveLane));
    showRange({ startNs: message.sendNs, endNs: message.receiveNs }, 1);
    selectMessage(info, message);
  };
  return (
    <section aria-label="Calls and messages">
      <h3 className="spread">
        <span>
          {counted(calls, 'call')} on {counted(lanes, 'rank')}
        </span>
        {first && (
          <button type="button" className="link" onClick={() => revealSpan(info, first)}>
            Show the first
          </button>
        )}
      </h3>
      {collectiveBytes > 0 && <p>{formatBytes(collectiveBytes)} handed to collectives</p>}
      {messages > 0 && (
        <p>
          {counted(messages, 'message')}, {formatBytes(bytes)}
          {messages > listed.length && <span className="muted">. The first {formatCount(listed.length)}:</span>}
        </p>
      )}
      <ul>
        {listed.map((message, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: two messages can be alike in everything
          <li key={place} className="spread">
            <button
              type="button"
              className="link"
              disabled={Number.isNaN(message.receiveNs)}
              onClick={() => show(message)}
            >
              {fullLaneName(info.lanes, message.sendLane)} → {fullLaneName(info.lanes, message.receiveLane)}
            </button>
            <span className="muted">
              {formatBytes(message.bytes)}, tag {message.tag}
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}

/** The MPI calls in the scope that a statement makes, itself or through what it calls, and their messages. */
export function LineTraffic({ at }: { at: SourceRange }): ReactNode {
  const answer = useAnalysis('lineCalls', { at, scope: useScope() });
  return <Awaited answer={answer}>{(calls) => <Calls {...calls} />}</Awaited>;
}
