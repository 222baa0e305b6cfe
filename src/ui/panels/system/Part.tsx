import type { ReactNode } from 'react';
import { describeUncertainty, type Uncertainty } from '../../../engine/api';

interface Props {
  name: string;
  uncertain?: Uncertainty;
  table: ReactNode;
  children?: ReactNode;
}

/** The frame of each part of the tab: a table, and plots beside it. */
export function Part({ name, uncertain, table, children }: Props): ReactNode {
  return (
    <>
      {uncertain && (
        <p className="uncertain" role="note">
          <i /> <span className="clip">{describeUncertainty(uncertain)}</span>
        </p>
      )}
      <div className={`system ${name}`}>
        {table}
        {children && <div className="system-plots">{children}</div>}
      </div>
    </>
  );
}
