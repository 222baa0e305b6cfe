import type { ReactNode } from 'react';
import type { Step } from '../../../engine/api';
import { useTrace } from '../../state/store';
import { categoryColour, usePalette } from '../../theme/colours';
import { inCall, KINDS, stepLabel } from './wording';

export function StepLabel({ step }: { step: Step }): ReactNode {
  const { info } = useTrace();
  const [label, call] = [stepLabel(info, step), inCall(info, step.call)];
  return (
    <span className="name-label" title={label + call}>
      <i className="swatch" style={{ background: categoryColour(usePalette(), KINDS[step.kind].category) }} />
      <span className="clip">
        {label}
        <span className="muted">{call}</span>
      </span>
    </span>
  );
}
