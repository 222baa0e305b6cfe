import { CircleAlert, Info, TriangleAlert, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { OpenTrace, TraceInfo } from '../../engine/api';
import { WayOn } from '../controls/Contained';
import { ExcerptNotice } from '../excerpt/ExcerptNotice';
import { AlignOffer, useViolations } from '../panels/clocks/AlignOffer';
import { useKeeping } from '../recent/start';
import { UnfitView } from '../share/UnfitView';
import { useRetry } from '../state/retry';
import { TraceProvider, useApp } from '../state/store';
import { useUnfitView } from '../state/waitingView';
import { StreamNotice } from '../stream/StreamNotice';

function Notice({
  isError,
  isCalm,
  onClose,
  children,
}: {
  isError?: boolean;
  /** It tells of a state, not of a fault. */
  isCalm?: boolean;
  onClose(): void;
  children: ReactNode;
}): ReactNode {
  const Icon = isError ? CircleAlert : isCalm ? Info : TriangleAlert;
  return (
    <div className={isError ? 'notice error' : isCalm ? 'notice calm' : 'notice'} role={isError ? 'alert' : 'status'}>
      <Icon size={15} aria-hidden />
      <div className="notice-text">{children}</div>
      <button type="button" className="icon-button" aria-label="Dismiss" onClick={onClose}>
        <X size={14} />
      </button>
    </div>
  );
}

/** What a prediction assumes comes as diagnostics too, and none of it should hide behind another. */
const FIRST_ASSUMPTIONS = 4;
const FIRST_FAULTS = 2;

function Damage({ diagnostics, timeAxis }: Pick<TraceInfo, 'diagnostics' | 'timeAxis'>): ReactNode {
  const [shown, setShown] = useState<'first' | 'all' | 'none'>('first');
  if (shown === 'none' || diagnostics.length === 0) return null;
  const listed =
    shown === 'all' ? diagnostics : diagnostics.slice(0, timeAxis === 'logical' ? FIRST_ASSUMPTIONS : FIRST_FAULTS);
  return (
    <Notice onClose={() => setShown('none')}>
      {listed.map(({ code, message }, i) => (
        <p key={code}>
          {message}{' '}
          {i === listed.length - 1 && listed.length < diagnostics.length && (
            <button type="button" className="link" onClick={() => setShown('all')}>
              Show {diagnostics.length - listed.length} more
            </button>
          )}
        </p>
      ))}
    </Notice>
  );
}

function ClockNotice({ isAligned }: { isAligned: boolean }): ReactNode {
  const [isDismissed, setDismissed] = useState(false);
  const clocks = useViolations();
  if (isDismissed || !clocks) return null;
  return (
    <Notice isCalm={isAligned} onClose={() => setDismissed(true)}>
      <AlignOffer {...{ clocks, isAligned }} />
    </Notice>
  );
}

function OfExcerpt({ trace }: { trace: OpenTrace }): ReactNode {
  const { info } = trace;
  const [isDismissed, setDismissed] = useState(false);
  if (isDismissed || !info.excerpt) return null;
  return (
    <Notice isCalm onClose={() => setDismissed(true)}>
      {trace.streamed ? <StreamNotice trace={trace} /> : <ExcerptNotice info={info} excerpt={info.excerpt} />}
    </Notice>
  );
}

/** Why an input did not open, what is wrong with a link or the clocks, and what was dropped from a damaged trace. */
export function Notices(): ReactNode {
  const [error, linkProblem, trace] = [useApp((s) => s.error), useApp((s) => s.linkProblem), useApp((s) => s.trace)];
  const retry = useRetry();
  const notKept = useKeeping((state) => state.problem);
  const unfit = useUnfitView((state) => state.view);
  return (
    <>
      {error && (
        <Notice isError onClose={() => useApp.setState({ error: undefined })}>
          {error} <WayOn error={error} again={retry.error === error ? retry.again : undefined} />
        </Notice>
      )}
      {linkProblem && <Notice onClose={() => useApp.setState({ linkProblem: undefined })}>{linkProblem}</Notice>}
      {notKept && <Notice onClose={() => useKeeping.setState({ problem: undefined })}>{notKept}</Notice>}
      {trace && unfit && (
        <Notice onClose={() => useUnfitView.setState({ view: undefined })}>
          <UnfitView view={unfit} />
        </Notice>
      )}
      {trace && <OfExcerpt key={`excerpt ${trace.handle}`} trace={trace} />}
      {trace && (
        <TraceProvider value={trace.recorded ?? trace}>
          <ClockNotice key={trace.handle} isAligned={trace.recorded !== undefined} />
        </TraceProvider>
      )}
      {trace && <Damage key={trace.handle} diagnostics={trace.info.diagnostics} timeAxis={trace.info.timeAxis} />}
    </>
  );
}
