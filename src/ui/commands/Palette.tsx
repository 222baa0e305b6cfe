import { Search } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useMemo, useRef, useState } from 'react';
import { formatCount } from '../../model/quantities';
import { closeDialog } from '../controls/Dialog';
import { useFindings } from '../panels/findings/useFindings';
import { useApp, useTrace } from '../state/store';
import { commandEntries, findingEntries, laneEntries, panelEntries } from './entries';
import { type Entry, matchEntries } from './matching';
import { savedViewEntries, tabViewEntries } from './questionEntries';
import './palette.css';

const MOST_SHOWN = 100;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 };

const bringIntoSight = (option: HTMLElement | null): void => void option?.scrollIntoView({ block: 'nearest' });

function Picker({ title, hint, entries }: { title: string; hint: string; entries: Entry[] }): ReactNode {
  const [dialog, id] = [useRef<HTMLDialogElement>(null), useId()];
  const [query, setQuery] = useState('');
  const [wanted, setWanted] = useState(0);
  useEffect(() => dialog.current?.showModal(), [dialog]);
  const found = useMemo(() => matchEntries(entries, query), [entries, query]);
  const shown = found.slice(0, MOST_SHOWN);
  const active = Math.min(wanted, shown.length - 1);
  const choose = (entry: Entry) => {
    // Closing gives the focus back first, so that the command can take it.
    dialog.current?.close();
    closeDialog();
    entry.run();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Enter' && shown[active]) choose(shown[active]);
    else if (Object.hasOwn(STEPS, event.key)) setWanted(Math.max(0, active + STEPS[event.key]));
    else return;
    event.preventDefault();
  };
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: a click on the backdrop does what Escape does
    <dialog
      ref={dialog}
      className="dialog palette"
      aria-label={title}
      onClose={() => dialog.current && closeDialog()}
      onClick={({ target }) => target === dialog.current && closeDialog()}
    >
      <label>
        <Search size={16} aria-hidden />
        <input
          role="combobox"
          aria-label={title}
          aria-expanded
          aria-controls={id}
          aria-activedescendant={active >= 0 ? `${id}${active}` : undefined}
          placeholder={hint}
          autoComplete="off"
          spellCheck={false}
          value={query}
          onKeyDown={onKeyDown}
          onChange={({ target }) => {
            setQuery(target.value);
            setWanted(0);
          }}
        />
      </label>
      <div id={id} role="listbox" aria-label="Matches" tabIndex={-1}>
        {shown.map((entry, place) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the input takes the keys
          <div
            // biome-ignore lint/suspicious/noArrayIndexKey: lanes may have the same name
            key={place}
            id={`${id}${place}`}
            ref={place === active ? bringIntoSight : undefined}
            role="option"
            tabIndex={-1}
            aria-selected={place === active}
            onPointerMove={() => setWanted(place)}
            onClick={() => choose(entry)}
          >
            <span className="clip">{entry.title}</span>
            {entry.keys?.map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
            <span className="clip muted">{entry.kind}</span>
          </div>
        ))}
      </div>
      <p className="muted" role="status">
        {found.length === 0 && 'Nothing matches.'}
        {found.length > MOST_SHOWN && `${formatCount(found.length - MOST_SHOWN)} more. Type to narrow them down.`}
      </p>
    </dialog>
  );
}

function OfTrace({ lanesOnly }: { lanesOnly?: boolean }): ReactNode {
  const [trace, findings] = [useTrace(), useFindings().value];
  const { info } = trace;
  const entries = useMemo(
    () =>
      lanesOnly
        ? laneEntries(info)
        : [
            ...panelEntries(trace),
            ...findingEntries(info, findings ?? []),
            ...commandEntries(info),
            ...tabViewEntries(trace),
            ...savedViewEntries(trace),
            ...laneEntries(info),
          ],
    [trace, info, findings, lanesOnly],
  );
  return lanesOnly ? (
    <Picker title="Find a lane" hint="A rank, thread, CPU or node" entries={entries} />
  ) : (
    <Picker title="Commands" hint="A command, tab, finding or lane" entries={entries} />
  );
}

export default function Palette({ lanesOnly }: { lanesOnly?: boolean }): ReactNode {
  return useApp(({ trace }) => trace) ? (
    <OfTrace key={String(lanesOnly)} lanesOnly={lanesOnly} />
  ) : (
    <Picker title="Commands" hint="A command" entries={commandEntries(undefined)} />
  );
}
