import type { ReactNode } from 'react';
import type { Finding, TraceInfo } from '../../../engine/api';
import { coverage } from '../../../model/excerpt';
import { whyNoFindings } from '../../../model/excerptLimits';
import { formatShare } from '../../../model/quantities';
import { hasRole } from '../../../model/system';
import { Awaited } from '../../controls/Contained';
import { leadingView, viewsOfFinding } from '../../excerpt/findingViews';
import { setWindow } from '../../state/navigation';
import { ignoreFailure, setView, useApp, useTrace, useView } from '../../state/store';
import { addFinding } from '../../story/stepActions';
import { inOrder, nameOf, wholeOf } from './findingOrder';
import { windowOfFinding } from './findingView';
import { showFinding } from './showFinding';
import { useFindings } from './useFindings';
import './findings.css';

/** The link is made of the view at once, so the window does not glide there. */
function openShare(info: TraceInfo, finding: Finding, name: string): void {
  const view = leadingView(info, finding.view);
  showFinding(info, finding, view);
  setWindow(windowOfFinding(info, view) ?? { startNs: 0, endNs: info.durationNs });
  setView({ finding: name });
  useApp.setState({ dialog: { kind: 'share', finding: finding.title } });
}

const bringIntoSight = (card: HTMLElement | null): void => void card?.scrollIntoView({ block: 'nearest' });

function Card({ finding, name }: { finding: Finding; name: string }): ReactNode {
  const isMarked = useView('finding') === name;
  const { title, share, evidence, advice, view, cut } = finding;
  const trace = useTrace();
  const { info } = trace;
  const { views, note } = viewsOfFinding(info, view);
  const whole = wholeOf(info, useView('detectIn'));
  return (
    <li className="finding" aria-current={isMarked || undefined} ref={isMarked ? bringIntoSight : undefined}>
      <h3>
        <span>{title}</span>
        {share > 0 && (
          <span className="cost">
            {formatShare(share)} of {whole}
          </span>
        )}
      </h3>
      <p className="muted">{evidence}</p>
      {advice && <p>{advice}</p>}
      {note && <p className="muted">{note}</p>}
      <p className="finding-links">
        {views.map((own) => (
          <button key={own.label} type="button" className="link" onClick={() => showFinding(info, finding, own)}>
            {own.label}
          </button>
        ))}
        {cut && coverage(info, cut) === 'all' && (
          <button
            type="button"
            className="link"
            onClick={() => useApp.setState({ dialog: { kind: 'save', range: cut } })}
          >
            Save as a cut
          </button>
        )}
        <span className="finding-links">
          <button type="button" className="link" onClick={() => void addFinding(trace, finding).catch(ignoreFailure)}>
            Add as a step
          </button>
          <button
            type="button"
            className="link"
            aria-label="Share this finding"
            onClick={() => openShare(info, finding, name)}
          >
            Share
          </button>
        </span>
      </p>
    </li>
  );
}

export function Findings(): ReactNode {
  const structure = useApp((state) => state.structure);
  const { info } = useTrace();
  const noLoop =
    info.counts.spans > 0
      ? `There are no findings. No loop was found${info.cutOf ? ' in this cut' : ''}, so no iterations were compared.`
      : 'Findings rest on calls and states, and this trace has none.';
  const answer = useFindings();
  return (
    <Awaited answer={answer}>
      {(findings) =>
        findings.length === 0 ? (
          <p className="muted">
            {whyNoFindings(info) ??
              (structure.value?.loops.length || info.totals || hasRole(info, 'threadState')
                ? 'Nothing stands out.'
                : noLoop)}
          </p>
        ) : (
          <ol>
            {inOrder(findings).map((finding) => (
              <Card
                key={`${finding.title}/${finding.view.window.startNs}`}
                finding={finding}
                name={nameOf(finding, findings)}
              />
            ))}
          </ol>
        )
      }
    </Awaited>
  );
}
