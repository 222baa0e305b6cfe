import type { ReactNode } from 'react';
import { describeCovered } from '../../model/describeExcerpt';
import { hideTip, showTip, TipText } from '../controls/Tooltip';
import { useTrace } from '../state/store';
import { showExcerpt } from './showExcerpt';
import './excerpt.css';

/** Under the overview: where in the run an excerpt lies. */
export function ExcerptMark(): ReactNode {
  const { info } = useTrace();
  const { excerpt, durationNs } = info;
  if (!excerpt) return null;
  const percent = (ns: number) => `${(100 * ns) / durationNs}%`;
  const lines = [describeCovered(info, excerpt), 'Click to show it'];
  return (
    <button
      type="button"
      className="excerpt-mark"
      aria-label={`This excerpt: ${lines[0]}`}
      style={{ left: percent((excerpt.startNs + excerpt.endNs) / 2), width: percent(excerpt.endNs - excerpt.startNs) }}
      onClick={() => showExcerpt(excerpt)}
      onPointerMove={(event) => {
        event.stopPropagation();
        showTip(event, <TipText title="This excerpt" lines={lines} />);
      }}
      onPointerLeave={hideTip}
    />
  );
}
