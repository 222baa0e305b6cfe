import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../model/quantities';
import { commandItem } from '../commands/commands';
import { arrowFilterOf } from '../state/lens';
import { useApp, useView } from '../state/store';

/** It says what is in force, so that nobody takes a filtered picture for the whole. */
export function FilterButtons(): ReactNode {
  const rules = useView('nameRules').length;
  const filtersMessages = useApp(({ view }) => arrowFilterOf(view) !== undefined);
  const inForce = [rules > 0 && counted(rules, 'rule'), filtersMessages && 'messages'].filter(Boolean).join(', ');
  const [search, filters] = [commandItem('search'), commandItem('filters')];
  return (
    <>
      <button
        type="button"
        className="select"
        aria-label="Search"
        title={`Search (${search.hint})`}
        onClick={search.run}
      >
        <Search size={14} aria-hidden />
      </button>
      <button
        type="button"
        className={inForce ? 'select in-force' : 'select'}
        title={`${filters.label} (${filters.hint})`}
        onClick={filters.run}
      >
        {inForce ? `Filters (${inForce})` : 'Filters'}
      </button>
    </>
  );
}
