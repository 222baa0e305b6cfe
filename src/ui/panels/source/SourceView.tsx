import { useVirtualizer } from '@tanstack/react-virtual';
import { max } from 'd3';
import { type KeyboardEvent, memo, type ReactNode, useEffect, useId, useMemo, useRef } from 'react';
import type { Slice, SlicedFile, SourceLine } from '../../../model/prediction';
import { formatCount } from '../../../model/quantities';
import { Placeholder } from '../../controls/Contained';
import { Select } from '../../controls/Select';
import { setView, useView } from '../../state/store';
import { highlighter, type Piece } from './highlight';
import { chainOf, fileOf, firstSight, type Look, listingOf, lookOf, statementAt } from './listing';
import './source.css';

const LINE_HEIGHT = 18;
const MOST_COLUMNS = 2000;

const FLAGS: Partial<Record<Look, string>> = { call: 'MPI', marked: 'data' };

const Code = memo(({ row, colour }: { row: number; colour(row: number): Piece[] }) => (
  <code>
    {colour(row).map(({ text, kind }, i) => (
      // biome-ignore lint/suspicious/noArrayIndexKey: a line's pieces never change
      <span key={i} className={kind && `code-${kind}`}>
        {text.slice(0, MOST_COLUMNS)}
      </span>
    ))}
  </code>
));

interface LinesProps {
  file: SlicedFile;
  /** Or 0. */
  chosen: number;
  /** Where it opens if no line is chosen. */
  first: number;
  /** Lines, by the class that they get. */
  marks: Record<string, Set<number>>;
  isSliced: boolean;
}

function Lines({ file, chosen, first, marks, isSliced }: LinesProps): ReactNode {
  const { lines, statements } = listingOf(file);
  const colour = useMemo(() => highlighter(file.language, lines), [file, lines]);
  const columns = useMemo(() => Math.min(MOST_COLUMNS, max(lines, ({ length }) => length) ?? 0), [lines]);
  const [box, id] = [useRef<HTMLDivElement>(null), useId()];
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => box.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 12,
  });
  const wanted = Math.min(chosen || first, lines.length);
  useEffect(() => {
    const { current: own } = box;
    const top = (wanted - 1) * LINE_HEIGHT;
    if (own && (top < own.scrollTop || top + LINE_HEIGHT > own.scrollTop + own.clientHeight))
      own.scrollTop = top - (own.clientHeight - LINE_HEIGHT) / 2;
  }, [wanted, box]);
  const choose = (line: number) => setView({ source: { file: file.path, line } });
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step && event.key !== 'Escape') return;
    event.preventDefault();
    if (!step) return choose(0);
    const isStop = (row: number) =>
      !event.shiftKey || (statements[row]?.line === row + 1 && statements[row].fate !== 'dropped');
    let row = wanted - 1 + (chosen ? step : 0);
    while (lines[row] !== undefined && !isStop(row)) row += step;
    if (lines[row] !== undefined) choose(row + 1);
  };
  const items = virtualizer.getVirtualItems();
  return (
    <div
      ref={box}
      className="source-lines"
      role="listbox"
      tabIndex={0}
      aria-label={`Lines of ${file.path}`}
      aria-activedescendant={items.some(({ index }) => index + 1 === chosen) ? `${id}${chosen}` : undefined}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: virtualizer.getTotalSize(), paddingTop: items[0]?.start, minWidth: `${columns + 14}ch` }}>
        {items.map(({ index: row }) => {
          const [line, statement] = [row + 1, statements[row]];
          const look = statement && lookOf(statement);
          const own = Object.keys(marks).filter((name) => marks[name].has(line));
          return (
            // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list takes the keys
            <div
              key={row}
              id={`${id}${line}`}
              role="option"
              aria-selected={line === chosen}
              className={own.join(' ')}
              data-look={look ?? (isSliced ? 'none' : undefined)}
              // A drag that selects text to copy ends in a click too.
              onClick={() => getSelection()?.isCollapsed && choose(line === chosen ? 0 : line)}
            >
              <span className="line-number">{line}</span>
              <span className="line-flag">{look && statement.line === line && FLAGS[look]}</span>
              <Code {...{ row, colour }} />
            </div>
          );
        })}
      </div>
    </div>
  );
}

function describeFile({ path, statements }: SlicedFile): string {
  const kept = statements.filter(({ fate }) => fate === 'kept').length;
  return statements.length > 0 ? `${path} (${formatCount(kept)} of ${formatCount(statements.length)} kept)` : path;
}

/** One file of a slice, with the chain of the line `at`. */
export function SourceView({
  slice,
  at,
  blamed = [],
}: {
  slice: Slice;
  at?: SourceLine;
  blamed?: SourceLine[];
}): ReactNode {
  const sight = useMemo(() => firstSight(slice), [slice]);
  const options = useMemo(() => slice.files.map((own) => ({ value: own.path, label: describeFile(own) })), [slice]);
  const pins = useView('pins');
  const file = fileOf(slice, at) ?? fileOf(slice, sight);
  if (!file) return <Placeholder>There is no source to show.</Placeholder>;
  const statement = statementAt(slice, at);
  const linesOf = (places: SourceLine[]) =>
    new Set(places.filter((place) => place.file === file.path).map(({ line }) => line));
  const marks = {
    chained: linesOf(statement ? chainOf(slice, statement) : []),
    pinned: linesOf(pins),
    blamed: linesOf(blamed),
  };
  const isSliced = slice.statementCount > 0;
  return (
    <div className="source-file">
      <div className="part-bar">
        <Select
          label="File"
          value={file.path}
          options={options}
          onChange={(path) => setView({ source: { file: path, line: 0 } })}
        />
        {isSliced && (
          <ul className="source-key" aria-label="Key">
            <li data-look="kept">kept</li>
            <li data-look="aside">for a check or a size</li>
            <li data-look="dropped">dropped</li>
            <li data-look="marked">
              <span className="line-flag">data</span> marked call
            </li>
          </ul>
        )}
      </div>
      <Lines
        key={file.path}
        {...{ file, marks, isSliced }}
        chosen={at?.file === file.path ? at.line : 0}
        first={
          sight?.file === file.path ? sight.line : (file.statements.find(({ fate }) => fate === 'kept')?.line ?? 1)
        }
      />
    </div>
  );
}
