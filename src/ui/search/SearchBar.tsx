import { ChevronDown, ChevronUp, Search, X } from 'lucide-react';
import { type ComponentProps, type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import type { Found, Match, OpenTrace, TraceInfo } from '../../engine/api';
import { counted, formatCount } from '../../model/quantities';
import type { Selection } from '../../share/view';
import { Field } from '../controls/Field';
import { setLens } from '../state/lens';
import { spanOfSelection } from '../state/lookups';
import { bringIntoSight, currentWindow } from '../state/navigation';
import { unfold } from '../state/reveal';
import { rangeOfSelection, select, selectSpan } from '../state/selection';
import { currentView, engine, ignoreFailure, setView, useTrace, useView } from '../state/store';
import { useAnalysis } from '../state/useAnalysis';
import { stepSearch, useSearchWishes } from './commands';
import './search.css';

/** It holds for as long as the same search is shown and the same thing is selected. */
interface Current {
  found: Found;
  match: Match;
  selection?: Selection;
}

const holds = (current: Current | undefined, found: Found | undefined, selection: Selection | undefined) =>
  current?.found === found && current?.selection === selection ? current : undefined;

/** From the selection, or else from the edge of the window. */
async function goToMatch({ handle, info }: OpenTrace, found: Found, last: Current | undefined, step: 1 | -1) {
  const { selection } = currentView();
  const range = selection ? rangeOfSelection(selection) : currentWindow();
  const from =
    holds(last, found, selection)?.match.place ??
    spanOfSelection(info, selection) ??
    (step > 0 ? range.startNs : range.endNs);
  const match = await engine.query(handle, 'stepMatch', { matches: found.matches, from, step });
  if (!match) return undefined;
  const instant = { startNs: match.place.ns, endNs: match.place.ns };
  unfold(info, match.lane);
  if (match.span) selectSpan(info, match.span);
  else select({ kind: 'events', lane: info.lanes[match.lane].key, ...instant });
  bringIntoSight(match.span ?? instant);
  return { found, match, selection: currentView().selection };
}

function describe({ excerpt, isStreamed }: TraceInfo, { spans, events }: Found, current: Current | undefined): string {
  if (current) return `${formatCount(current.match.ordinal + 1)} of ${formatCount(spans + events)}`;
  const kinds = [spans > 0 && counted(spans, 'span'), events > 0 && counted(events, 'event')];
  const where = !excerpt ? '' : isStreamed ? ' in the open window' : ' in this excerpt';
  return `${kinds.filter(Boolean).join(', ') || 'No match'}${where}`;
}

function BarButton({ label, hint, children, ...rest }: { label: string; hint: string } & ComponentProps<'button'>) {
  return (
    <button type="button" className="icon-button" aria-label={label} title={`${label} (${hint})`} {...rest}>
      {children}
    </button>
  );
}

export default function SearchBar(): ReactNode {
  const trace = useTrace();
  const [text = '', selection] = [useView('search'), useView('selection')];
  const query = text.trim();
  const { value: found, error, pending } = useAnalysis('search', query ? { query } : undefined);
  const { focus, steps } = useSearchWishes();
  const [last, setLast] = useState<Current>();
  const [isStepping, setStepping] = useState(false);
  const field = useRef<HTMLInputElement>(null);

  useEffect(() => setLens(trace.info, { found }), [trace, found]);
  useEffect(() => () => setLens(trace.info, { found: undefined }), [trace]);
  useEffect(() => () => useSearchWishes.setState({ steps: 0 }), []);
  useEffect(() => {
    if (!focus) return;
    field.current?.focus();
    field.current?.select();
    useSearchWishes.setState({ focus: false });
  }, [focus]);
  useEffect(() => {
    if (steps === 0 || pending || isStepping) return;
    const step = steps > 0 ? 1 : -1;
    useSearchWishes.setState({ steps: found ? steps - step : 0 });
    if (!found) return;
    setStepping(true);
    goToMatch(trace, found, last, step)
      .then(setLast, ignoreFailure)
      .finally(() => setStepping(false));
  }, [trace, found, last, steps, pending, isStepping]);

  const close = () => setView({ search: undefined });
  const onKeyDown = (event: KeyboardEvent<HTMLInputElement>) => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Enter') stepSearch(event.shiftKey ? -1 : 1);
    else if (event.key === 'Escape' && event.currentTarget.value === '') close();
    else if (event.key === 'Escape') event.currentTarget.blur();
    else if (event.key === 'f' && (event.ctrlKey || event.metaKey)) event.currentTarget.select();
    else return;
    event.preventDefault();
  };
  const disabled = !found || found.spans + found.events === 0;
  return (
    <search className="search-bar on-screen" aria-busy={pending || isStepping || steps !== 0}>
      <Search size={14} aria-hidden />
      <Field
        ref={field}
        label="Search spans and events"
        placeholder="A name or a value, /regex/, key=value, dur>1ms"
        enterKeyHint="search"
        value={text}
        pauseMs={150}
        onCommit={(search) => setView({ search })}
        onKeyDown={onKeyDown}
      />
      <output className={error ? 'search-problem' : 'muted'}>
        {error ??
          (pending ? (
            <span className="working">Searching…</span>
          ) : (
            found && describe(trace.info, found, holds(last, found, selection))
          ))}
      </output>
      <BarButton label="Previous match" hint="Shift Enter" disabled={disabled} onClick={() => stepSearch(-1)}>
        <ChevronUp size={15} />
      </BarButton>
      <BarButton label="Next match" hint="Enter" disabled={disabled} onClick={() => stepSearch(1)}>
        <ChevronDown size={15} />
      </BarButton>
      <BarButton label="Close the search" hint="Esc" onClick={close}>
        <X size={15} />
      </BarButton>
    </search>
  );
}
