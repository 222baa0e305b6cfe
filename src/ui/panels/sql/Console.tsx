import { ChevronDown, Play, Square } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import type { SqlResult } from '../../../engine/api';
import { counted, formatCount } from '../../../model/quantities';
import { TABLE_NAMES, type TableName } from '../../../model/tables/schema';
import { MOST_SQL_LANES } from '../../../share/settings/sql';
import { Placeholder } from '../../controls/Contained';
import { Menu } from '../../controls/Menu';
import { placesOf } from '../../sql/places';
import { describeProgress, runLane, runQuery, stopQueries, useQueries } from '../../sql/queries';
import { useScope } from '../../state/scope';
import { setView, useApp, useTrace, useView } from '../../state/store';
import { useSqlWish } from './commands';
import { EXAMPLES, textOf } from './examples';
import { ResultTable } from './ResultTable';
import { SchemaList } from './SchemaList';
import './sql.css';

function useFilledTables(): TableName[] {
  const { counts, lanes, rankCount } = useTrace().info;
  const loops = useApp(({ structure }) => structure.value?.loops.length ?? 0);
  const ends = rankCount > 0 ? counts.messages : 0;
  const rows = {
    ...counts,
    sends: ends,
    receives: ends,
    counters: counts.counterSamples,
    iterations: loops,
    lanes: lanes.length,
  };
  return TABLE_NAMES.filter((name) => rows[name] > 0);
}

const describeResult = ({ rows, isCut, elapsedMs }: SqlResult): string =>
  `${isCut ? 'The first ' : ''}${counted(rows.length, 'row')} in ${formatCount(Math.ceil(elapsedMs))} ms`;

export default function Console(): ReactNode {
  const [trace, scope, tables, lanes] = [useTrace(), useScope(), useFilledTables(), useView('sqlLanes')];
  const examples = EXAMPLES.filter(({ needs }) => needs.every((table) => tables.includes(table)));
  const sql = useView('sql') ?? (examples[0] ? textOf(examples[0]) : '');
  const shown = useQueries((queries) => queries.shown);
  const isBusy = useQueries(({ shown, lanes }) => [shown, ...lanes.values()].some((query) => query?.progress));
  const editor = useRef<HTMLTextAreaElement>(null);
  const { result, progress, error } = shown ?? {};
  const run = (text: string) => isBusy || text.trim() === '' || runQuery(trace, text, scope);
  const hasTimes = result !== undefined && placesOf(trace.info, result) !== undefined;
  const isOfOtherScope = result && JSON.stringify(shown?.scope) !== JSON.stringify(scope);

  const wish = useSqlWish((own) => own.wish);
  useEffect(() => {
    if (!wish) return;
    useSqlWish.setState({ wish: undefined });
    if (wish === 'stop') stopQueries();
    else if (wish === 'run') run(sql);
    else editor.current?.focus();
  });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    run(sql);
  }

  function type(word: string): void {
    const box = editor.current as HTMLTextAreaElement;
    box.setRangeText(word, box.selectionStart, box.selectionEnd, 'end');
    setView({ sql: box.value });
    box.focus();
  }

  return (
    <div className="sql">
      <SchemaList tables={tables} onPick={type} />
      <div className="sql-query">
        <textarea
          ref={editor}
          aria-label="Query"
          value={sql}
          spellCheck={false}
          autoCapitalize="off"
          onChange={({ target }) => setView({ sql: target.value })}
          onKeyDown={onKeyDown}
        />
        <div className="sql-bar">
          <button
            type="button"
            className="button primary"
            title={isBusy ? undefined : 'Ctrl+Enter'}
            onClick={() => (isBusy ? stopQueries() : run(sql))}
          >
            {isBusy ? <Square size={11} aria-hidden /> : <Play size={12} aria-hidden />}
            {isBusy ? 'Stop' : 'Run'}
          </button>
          <Menu
            align="start"
            sections={[examples.map((each) => ({ label: each.title, disabled: isBusy, run: () => run(textOf(each)) }))]}
            trigger={
              <button type="button" className="button">
                Examples <ChevronDown size={13} aria-hidden />
              </button>
            }
          />
          <button
            type="button"
            className="button"
            disabled={!hasTimes || lanes.length >= MOST_SQL_LANES}
            title={
              hasTimes
                ? `The timeline takes ${MOST_SQL_LANES} results`
                : 'It takes a result with a column start_ns, time_ns or send_ns'
            }
            onClick={() => shown && runLane(trace, shown.sql)}
          >
            Add as lane
          </button>
          <output className="muted clip">
            {progress ? describeProgress(progress) : result && describeResult(result)}
            {isOfOtherScope && ', of an earlier scope'}
            {result && trace.info.timeAxis === 'logical' && '. Times are only an order.'}
          </output>
        </div>
      </div>
      <div className="sql-answer" aria-busy={progress !== undefined}>
        {result && <ResultTable result={result} />}
        {error && <pre role="alert">{error}</pre>}
        {!result && !error && (
          <Placeholder>
            {progress ? (
              <span className="working">Working…</span>
            ) : (
              'The tables hold the scope. A query runs when you press Run, and only in this browser.'
            )}
          </Placeholder>
        )}
      </div>
    </div>
  );
}
