import type { CSSProperties, ReactNode } from 'react';
import { VEIL } from '../excerpt/veil';
import { useTrace } from '../state/store';
import { GUTTER, RIGHT_MARGIN } from './geometry';
import { Lanes } from './Lanes';
import { Legend } from './Legend';
import { Overview } from './Overview';
import { useOverlay } from './overlays';
import { StructureRow } from './StructureRow';
import { TimeAxis } from './TimeAxis';
import { Toolbar } from './Toolbar';
import './timeline.css';

const MARGINS = { '--gutter': `${GUTTER}px`, '--right-margin': `${RIGHT_MARGIN}px` } as CSSProperties;

/** `children` go in the toolbar. */
export function Timeline({ children }: { children: ReactNode }): ReactNode {
  useOverlay(useTrace().info.excerpt && VEIL);
  return (
    <section className="timeline" aria-label="Timeline" style={MARGINS}>
      <div className="timeline-whole">
        <StructureRow />
        <Overview />
      </div>
      <TimeAxis />
      <Lanes />
      <div className="timeline-footer">
        <Legend />
        <Toolbar>{children}</Toolbar>
      </div>
    </section>
  );
}
