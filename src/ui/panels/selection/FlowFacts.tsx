import type { ReactNode } from 'react';
import type { MessageDetails } from '../../../engine/api';
import { fullLaneName } from '../../../model/lanes';
import { useTrace } from '../../state/store';
import { formatDuration, formatInstant } from '../../state/times';
import { Facts, SpanLink } from './Facts';

export function FlowFacts({ message }: { message: MessageDetails }): ReactNode {
  const { lanes } = useTrace().info;
  const { sendLane, receiveLane, sendNs, receiveNs, sendSpan, receiveSpan, flow } = message;
  const isLaunch = flow === 'launch';
  return (
    <div className="selection-facts">
      <Facts
        title={`${fullLaneName(lanes, sendLane)} → ${fullLaneName(lanes, receiveLane)}`}
        facts={[
          [isLaunch ? 'Launched' : 'Leaves', formatInstant(sendNs)],
          [isLaunch ? 'Starts' : 'Arrives', formatInstant(receiveNs)],
          ['Delay', formatDuration(receiveNs - sendNs)],
        ]}
      />
      <Facts
        title={isLaunch ? 'Launch' : 'Flow'}
        facts={[
          ['From', sendSpan && <SpanLink span={sendSpan} />],
          ['To', receiveSpan && <SpanLink span={receiveSpan} />],
        ]}
      />
    </div>
  );
}

/** The flows of one span, each as the span at its other end. */
export function FlowList({
  flows,
  isOwn,
}: {
  flows: MessageDetails[];
  isOwn(flow: MessageDetails): boolean;
}): ReactNode {
  return (
    flows.length > 0 && (
      <section className="facts">
        <h3>Flows</h3>
        <dl>
          {flows.map((flow, place) => {
            const other = isOwn(flow) ? flow.receiveSpan : flow.sendSpan;
            const [to, from] = flow.flow === 'launch' ? ['Launches', 'Launched by'] : ['Leads to', 'Follows'];
            return (
              // biome-ignore lint/suspicious/noArrayIndexKey: two flows can be alike in everything
              <div key={place}>
                <dt>{isOwn(flow) ? to : from}</dt>
                <dd className="short-link">{other && <SpanLink span={other} />}</dd>
              </div>
            );
          })}
        </dl>
      </section>
    )
  );
}
