import type { ReactNode } from 'react';
import type { Finding, FindingView, TraceInfo } from '../../../engine/api';
import { formatShare } from '../../../model/quantities';
import { hasRole } from '../../../model/system';
import { readSettings } from '../../../share/fragment';
import { SYSTEM_PARTS } from '../../../share/view';
import { Awaited } from '../../controls/Contained';
import { showRange } from '../../state/navigation';
import { select, selectRange } from '../../state/selection';
import { setView, useApp, useTrace, useView } from '../../state/store';
import { useDetectionScope } from '../../state/structure';
import { useAnalysis } from '../../state/useAnalysis';
import { clearWakePath, showWakePath } from '../../state/wakePath';
import './findings.css';

function show(
  info: TraceInfo,
  { window, range, lanes, panel, loop, system, latency, settings = {} }: FindingView,
): void {
  // A path would veil or hide what is to be shown.
  clearWakePath();
  if (range || lanes) selectRange(info, range ?? window, lanes);
  else select(undefined);
  // The selection only points: the panels go on comparing it with the rest of the run.
  setView({ scope: { kind: 'trace' }, loop, ...(panel && { tab: panel }), ...readSettings(settings) });
  if (system) setView({ system: SYSTEM_PARTS.find((part) => part === system), latency });
  if (panel === 'wakePath' && range && lanes) showWakePath(info, lanes[0], range);
  // A system has more lanes than fit on screen.
  else if (lanes && info.hosts) setView({ top: info.lanes[lanes[0]].key });
  if (panel) useApp.setState({ drawerOpen: true });
  showRange(window, 0.03);
}

function Card({ finding: { title, share, evidence, advice, view, cut } }: { finding: Finding }): ReactNode {
  const { info } = useTrace();
  const whole = useView('detectIn') ? 'window' : info.cutOf ? 'cut' : 'run';
  return (
    <li className="finding">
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
      <p className="finding-links">
        <button type="button" className="link" onClick={() => show(info, view)}>
          {view.label}
        </button>
        {cut && (
          <button
            type="button"
            className="link"
            onClick={() => useApp.setState({ dialog: { kind: 'save', range: cut } })}
          >
            Save as a cut
          </button>
        )}
      </p>
    </li>
  );
}

/** How far the trace can be trusted, and what the run is made of, come before what is wrong with it. */
const LEADING = ['loop', 'lost-events'];

const inOrder = (findings: Finding[]): Finding[] =>
  findings.toSorted((a, b) => LEADING.indexOf(b.id) - LEADING.indexOf(a.id));

/** Findings are about the run's loops, so they follow where loops are looked for and not the panels' scope. */
export function Findings(): ReactNode {
  const structure = useApp((state) => state.structure);
  const scope = useDetectionScope();
  const { info } = useTrace();
  const { cutOf } = info;
  const noLoop = `No loop was found${cutOf ? ' in this cut' : ''}, so there are no iterations to compare. ${structure.value?.reason ?? ''}`;
  const answer = useAnalysis(
    'findings',
    structure.value && !structure.pending ? { scope, structure: structure.value } : undefined,
  );
  return (
    <aside className="findings" aria-label="Findings">
      <h2>Findings</h2>
      <Awaited
        answer={{ ...answer, error: answer.error ?? structure.error, pending: answer.pending || structure.pending }}
      >
        {(findings) =>
          findings.length === 0 ? (
            <p className="muted">
              {structure.value?.loops.length || info.totals || hasRole(info, 'threadState')
                ? 'Nothing stands out.'
                : noLoop}
            </p>
          ) : (
            <ol>
              {inOrder(findings).map((finding) => (
                <Card key={`${finding.title}/${finding.view.window.startNs}`} finding={finding} />
              ))}
            </ol>
          )
        }
      </Awaited>
    </aside>
  );
}
