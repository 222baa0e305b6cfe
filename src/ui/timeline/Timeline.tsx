import { type CSSProperties, lazy, type ReactNode } from 'react';
import { Aside } from '../controls/Contained';
import { VEIL } from '../excerpt/veil';
import { useNaming } from '../filters/rules';
import { useApp, useTrace, useView } from '../state/store';
import { useMargins } from './geometry';
import { Lanes } from './Lanes';
import { Legend } from './Legend';
import { Overview } from './Overview';
import { useOverlay } from './overlays';
import { StructureRow } from './StructureRow';
import { TimeAxis } from './TimeAxis';
import { Toolbar } from './Toolbar';
import './timeline.css';

const QueryLanes = lazy(() => import('../sql/QueryLanes'));
const SearchBar = lazy(() => import('../search/SearchBar'));

function Questions(): ReactNode {
  const isSearching = useApp(({ view }) => view.search !== undefined);
  const busy = <span hidden aria-busy />;
  return (
    <>
      {useNaming() && busy}
      {isSearching && (
        <Aside what="The search" fallback={busy}>
          <SearchBar />
        </Aside>
      )}
    </>
  );
}

/** `children` go in the toolbar. */
export function Timeline({ children }: { children: ReactNode }): ReactNode {
  useOverlay(useTrace().info.excerpt && VEIL);
  const { left, right } = useMargins();
  const margins = { '--gutter': `${left}px`, '--right-margin': `${right}px` } as CSSProperties;
  return (
    <section className="timeline" aria-label="Timeline" style={margins}>
      <Questions />
      <div className="timeline-whole">
        <StructureRow />
        <Overview />
      </div>
      <TimeAxis />
      {useView('sqlLanes').length > 0 && (
        <Aside what="The lanes of SQL">
          <QueryLanes />
        </Aside>
      )}
      <Lanes />
      <div className="timeline-footer">
        <Legend />
        <Toolbar>{children}</Toolbar>
      </div>
    </section>
  );
}
