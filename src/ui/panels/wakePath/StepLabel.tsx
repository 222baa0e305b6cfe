import type { ReactNode } from 'react';
import type { Step } from '../../../engine/api';
import { formatCount } from '../../../model/quantities';
import { useTrace } from '../../state/store';
import { categoryColour, usePalette } from '../../theme/colours';
import { inCall, KINDS, stepLabel } from './wording';

/** `more` is how many shorter pieces are listed with it. */
export function StepLabel({ step, more = 0 }: { step: Step; more?: number }): ReactNode {
  const { info } = useTrace();
  const label = stepLabel(info, step);
  const detail = inCall(info, step.call) + (more > 0 ? `, and ${formatCount(more)} more` : '');
  return (
    <span className="name-label" title={label + detail}>
      <i className="swatch" style={{ background: categoryColour(usePalette(), KINDS[step.kind].category) }} />
      <span className="clip">
        {label}
        <span className="muted">{detail}</span>
      </span>
    </span>
  );
}
