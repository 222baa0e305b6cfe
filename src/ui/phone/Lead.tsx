import { ChevronLeft, ChevronRight, ChevronUp } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { Finding } from '../../engine/api';
import { formatShare } from '../../model/quantities';
import { viewsOfFinding } from '../excerpt/findingViews';
import { inOrder, wholeOf } from '../panels/findings/findingOrder';
import { showFinding, useShownFinding } from '../panels/findings/showFinding';
import { currentView, useTrace, useView } from '../state/store';
import { IconButton } from '../story/IconButton';
import { findingOfView, isUntouched } from './leading';

interface Props {
  /** At least one. */
  findings: Finding[];
  isHidden: boolean;
}

/** One finding above the view that shows it, and the way to the others. */
export function Lead({ findings, isHidden }: Props): ReactNode {
  const { info } = useTrace();
  const detectIn = useView('detectIn');
  const [isFolded, setFolded] = useState(false);
  const ordered = inOrder(findings);
  const { finding: shown } = useShownFinding();
  const place = Math.max(
    0,
    ordered.findIndex(({ title }) => title === shown?.title),
  );
  const finding = ordered[place];
  const { views, note } = viewsOfFinding(info, finding.view);
  const show = (wanted: Finding) => {
    const [view] = viewsOfFinding(info, wanted.view).views;
    if (view) showFinding(info, wanted, view);
    else useShownFinding.setState({ finding: wanted });
  };
  const open = useEffectEvent(() => {
    const view = currentView();
    if (isUntouched(view)) show(ordered[0]);
    else if (view.step === undefined) useShownFinding.setState({ finding: findingOfView(info, view, findings) });
  });
  const named = useView('finding');
  useEffect(() => open(), []);
  // A link that is pasted later may name another.
  useEffect(() => void (named && open()), [named]);
  return (
    <section className="lead" aria-label="Finding" hidden={isHidden}>
      <h2>
        <button type="button" aria-expanded={!isFolded} onClick={() => setFolded(!isFolded)}>
          <span>
            {finding.title}{' '}
            {finding.share > 0 && (
              <span className="cost">
                {formatShare(finding.share)} of {wholeOf(info, detectIn)}
              </span>
            )}
          </span>
          <ChevronUp size={16} aria-hidden />
        </button>
      </h2>
      {!isFolded && (
        <>
          <p>
            <span className="muted">{finding.evidence}</span> {finding.advice} <span className="muted">{note}</span>
          </p>
          <div className="lead-steps">
            {views[0] && (
              <button type="button" className="link" onClick={() => show(finding)}>
                {views[0].label}
              </button>
            )}
            {ordered.length > 1 && (
              <>
                <IconButton
                  icon={ChevronLeft}
                  label="Previous finding"
                  disabled={place === 0}
                  onClick={() => show(ordered[place - 1])}
                />
                {place + 1} / {ordered.length}
                <IconButton
                  icon={ChevronRight}
                  label="Next finding"
                  disabled={place === ordered.length - 1}
                  onClick={() => show(ordered[place + 1])}
                />
              </>
            )}
          </div>
        </>
      )}
    </section>
  );
}
