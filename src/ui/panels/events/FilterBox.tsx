import { CircleHelp, Search, X } from 'lucide-react';
import { Popover } from 'radix-ui';
import { type KeyboardEvent, type ReactNode, useEffect, useState } from 'react';
import { currentView, setView, useView } from '../../state/store';

const TYPING_PAUSE_MS = 250;

export const setFilter = (text: string): void => setView({ eventFilter: text.trim() || undefined });

/** Adds a term. An `or` that is not yet in a group would bind looser than that, so it gets one. */
export function narrowFilter(term: string): void {
  const filter = currentView().eventFilter ?? '';
  setFilter(
    `${/\bor\b|\|/i.test(filter.replace(/"(?:[^"\\]|\\.)*"|\([^()"]*\)/g, '')) ? `(${filter})` : filter} ${term}`,
  );
}

const EXAMPLES = [
  ['open /etc', 'Both words, in the name, the thread or any value'],
  ['name:sched_*', 'A name like this; * is any text'],
  ['fd=3   ret<0   ptr>=0xffff0000', 'Fields, with =  !=  <  <=  >  >='],
  ['filename:.so   comm="Web Content"', ': is “contains”, and = is all of the text'],
  ['tid=812,813   cpu=0   thread=bash', 'Whose event it is, and where'],
  ['time>1.5s   lane="Rank 3"', 'When, and on which lane'],
  ['-name:irq*   (read or write) ret>0', 'Not, or, and groups'],
  ['.tid=812', 'A field called name, time, lane, cpu, tid or thread'],
];

function FilterHelp(): ReactNode {
  return (
    <Popover.Root>
      <Popover.Trigger className="muted" aria-label="How to write a filter" title="How to write a filter">
        <CircleHelp size={14} aria-hidden />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="menu filter-help"
          side="right"
          align="start"
          sideOffset={8}
          collisionPadding={8}
          aria-label="Filters"
        >
          <dl>
            {EXAMPLES.map(([example, meaning]) => (
              <div key={example}>
                <dt>{example}</dt>
                <dd className="muted">{meaning}</dd>
              </div>
            ))}
          </dl>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

export function FilterBox({ isBad }: { isBad: boolean }): ReactNode {
  const filter = useView('eventFilter') ?? '';
  const [draft, setDraft] = useState({ text: filter, of: filter });
  // The filter also changes by clicks and by links. Its own echo must leave a space that was just typed.
  if (draft.of !== filter) setDraft({ text: draft.text.trim() === filter ? draft.text : filter, of: filter });
  const { text } = draft;
  useEffect(() => {
    if (text.trim() === filter) return;
    const timer = setTimeout(() => setFilter(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text, filter]);
  const clear = () => {
    setDraft({ text: '', of: filter });
    setFilter('');
  };
  const onKeyDown = ({ key }: KeyboardEvent) => {
    if (key === 'Enter') setFilter(text);
    if (key === 'Escape') clear();
  };
  return (
    <div className="filter-box">
      <Search size={13} className="muted" aria-hidden />
      <input
        aria-label="Filter events"
        aria-invalid={isBad}
        aria-describedby="event-status"
        placeholder="Filter: words, name:pattern*, field=value, field>0, -not"
        spellCheck={false}
        autoComplete="off"
        value={text}
        onChange={({ target }) => setDraft({ text: target.value, of: filter })}
        onKeyDown={onKeyDown}
      />
      {text && (
        <button type="button" className="muted" aria-label="Clear the filter" onClick={clear}>
          <X size={13} aria-hidden />
        </button>
      )}
      <FilterHelp />
    </div>
  );
}
