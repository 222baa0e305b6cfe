import { X } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { type EventDetails, filterTerm } from '../../../engine/api';
import { formatCount } from '../../../model/quantities';
import { SaveAsCsv } from '../../controls/Table';
import { sheetOf } from '../../figures/sheet';
import { select } from '../../state/selection';
import { useTrace, useView } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import { fieldLines, Lines, placeLines } from '../selection/EventFacts';
import { narrowFilter, setFilter } from './FilterBox';
import type { CountedList } from './useEventList';

const MOST_NAMES = 500;

/** The names that pass the filter come first. The others stay, so that one click leads from any name to any other. */
function Names({ list: { request } }: { list: CountedList }): ReactNode {
  const filter = useView('eventFilter');
  const inScope = useAnalysis('eventCounts', { scope: request.scope });
  const passing = useAnalysis('eventCounts', request);
  const passed = new Set(passing.value?.map(({ name }) => name));
  const names = [...(passing.value ?? []), ...(inScope.value ?? []).filter(({ name }) => !passed.has(name))];
  // A name that is clicked must not move from under the pointer.
  const listed = inScope.value?.some(({ name }) => filterTerm('name', name) === request.filter) ? inScope.value : names;
  const pick = ({ shiftKey }: MouseEvent, term: string) =>
    shiftKey ? narrowFilter(`-${term}`) : setFilter(term === filter ? '' : term);
  const sheet = () =>
    sheetOf(passing.value ?? [], [
      ['Name', ({ name }) => name],
      ['Events', ({ count }) => count],
    ]);
  return (
    <>
      <SaveAsCsv label="Event names" sheet={sheet} />
      <h3>Names</h3>
      <ul aria-label="Event names" aria-busy={inScope.pending || passing.pending}>
        {listed.slice(0, MOST_NAMES).map(({ name, count }) => {
          const term = filterTerm('name', name);
          return (
            <li key={name}>
              <button
                type="button"
                className={passed.has(name) ? 'side-item' : 'side-item muted'}
                aria-pressed={term === filter}
                title={`${name}\nClick to list only these, Shift-click to leave them out`}
                onClick={(event) => pick(event, term)}
              >
                <span className="spread">
                  <span className="clip">{name}</span>
                  <span>{formatCount(count)}</span>
                </span>
              </button>
            </li>
          );
        })}
        {listed.length > MOST_NAMES && (
          <li className="muted">and {formatCount(listed.length - MOST_NAMES)} rarer names</li>
        )}
      </ul>
    </>
  );
}

/** Beside the list: the selected event, and the names with their counts. */
export function EventPane({ list, event }: { list: CountedList; event?: EventDetails }): ReactNode {
  const { info } = useTrace();
  return (
    <aside className="side right event-pane" aria-label="Event details">
      {event && (
        <section className="facts">
          <h3>
            <span className="clip" title={event.name}>
              {event.name}
            </span>
            <button type="button" className="muted" aria-label="Clear the selection" onClick={() => select(undefined)}>
              <X size={13} aria-hidden />
            </button>
          </h3>
          <Lines lines={fieldLines(event)} onFilter={narrowFilter} />
          <Lines lines={placeLines(info, event)} onFilter={narrowFilter} />
        </section>
      )}
      <Names list={list} />
    </aside>
  );
}
