/** The queries that the user has run on the open trace. Nothing else starts one. */

import { create } from 'zustand';
import type { OpenTrace, SqlProgress, SqlResult } from '../../engine/api';
import { formatCount } from '../../model/quantities';
import type { Scope } from '../../model/scope';
import { currentView, engine, setView, useApp } from '../state/store';
import { until } from '../state/until';

export interface Query {
  sql: string;
  scope: Scope;
  /** While it runs. */
  progress?: SqlProgress;
  result?: SqlResult;
  error?: string;
}

interface Queries {
  /** The one that the SQL tab shows. */
  shown?: Query;
  /** By their text. They are of the whole trace, so that a link gives the same lanes. */
  lanes: Map<string, Query>;
}

export const useQueries = create<Queries>(() => ({ lanes: new Map() }));

let running = new AbortController();

export function stopQueries(): void {
  running.abort(new Error('The query was stopped.'));
  running = new AbortController();
}

useApp.subscribe(({ trace }, before) => {
  if (trace === before.trace) return;
  stopQueries();
  useQueries.setState({ shown: undefined, lanes: new Map() });
});

async function run(trace: OpenTrace, sql: string, scope: Scope, show: (query: Query) => void): Promise<void> {
  const { signal } = running;
  const update = (change: Partial<Query>) => useApp.getState().trace === trace && show({ sql, scope, ...change });
  update({ progress: { stage: 'starting' } });
  try {
    const { structure } = await until((state) => !state.structure.pending);
    const boundariesNs = structure.value?.loops.map((loop) => loop.boundariesNs) ?? [];
    signal.throwIfAborted();
    const onProgress = (progress: SqlProgress) => signal.aborted || update({ progress });
    update({ result: await engine.sql(trace.handle, sql, { scope, boundariesNs, signal, onProgress }) });
  } catch (error) {
    update({ error: (error as Error).message });
  }
}

export function runQuery(trace: OpenTrace, sql: string, scope: Scope): void {
  setView({ sql });
  void run(trace, sql, scope, (shown) => useQueries.setState({ shown }));
}

export function runLane(trace: OpenTrace, sql: string): void {
  const { sqlLanes } = currentView();
  const { shown } = useQueries.getState();
  const show = (query: Query) => useQueries.setState(({ lanes }) => ({ lanes: new Map(lanes).set(sql, query) }));
  if (shown?.sql === sql && shown.result && Object.keys(shown.scope).length === 0) show(shown);
  else void run(trace, sql, {}, show);
  if (!sqlLanes.includes(sql)) setView({ sqlLanes: [...sqlLanes, sql] });
}

export const removeLane = (sql: string): void =>
  setView({ sqlLanes: currentView().sqlLanes.filter((other) => other !== sql) });

export function describeProgress(progress: SqlProgress): string {
  if (progress.stage === 'loading') return `Loading ${progress.table}: ${formatCount(progress.rows)} rows…`;
  return progress.stage === 'starting' ? 'Starting SQL…' : 'Running…';
}
