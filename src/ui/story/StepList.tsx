import { Eye, GripVertical, Play, RefreshCw, Trash2 } from 'lucide-react';
import { type KeyboardEvent, type PointerEvent, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { LONGEST_TEXT, type Step } from '../../share/settings/story';
import { viewOfStep } from '../../share/steps';
import { PANELS } from '../panels/registry';
import { useApp, useTrace, useView } from '../state/store';
import { formatDuration } from '../state/times';
import { useStory } from './edits';
import { IconButton } from './IconButton';
import { present } from './presenting';
import { deleteStep, lookOfScreen, lookOfStep, moveStep, setCaption, showStep, updateStep } from './stepActions';

/** Typing must not make a new address for every letter, so the text is saved after this pause, or on leaving the field. */
const PAUSE_MS = 700;

function Caption({ index, caption }: { index: number; caption: string }): ReactNode {
  const [typed, setTyped] = useState<string>();
  const field = useRef<HTMLTextAreaElement>(null);
  const isFresh = useStory(({ fresh }) => fresh === index);
  useEffect(() => {
    if (!isFresh) return;
    field.current?.focus();
    useStory.setState({ fresh: undefined });
  }, [isFresh]);
  useEffect(() => {
    if (typed === undefined) return;
    const saving = setTimeout(() => setCaption(index, typed), PAUSE_MS);
    return () => clearTimeout(saving);
  }, [index, typed]);
  const text = typed ?? caption;
  return (
    <div className="step-caption" data-text={text}>
      <textarea
        ref={field}
        aria-label={`Caption of step ${index + 1}`}
        placeholder="Say what this shows"
        rows={1}
        maxLength={LONGEST_TEXT}
        value={text}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={() => {
          if (typed !== undefined) setCaption(index, typed);
          setTyped(undefined);
        }}
        onKeyDown={(event) => {
          if ((event.key !== 'Enter' && event.key !== 'Escape') || event.nativeEvent.isComposing) return;
          event.preventDefault();
          event.currentTarget.blur();
        }}
      />
      {typed?.length === LONGEST_TEXT && <span className="muted">A caption can have {LONGEST_TEXT} characters.</span>}
    </div>
  );
}

/** What a step shows, in a word or two: how much time, and which panel. */
function summaryOf(step: Step, hasTime: boolean): string {
  const { window, tab } = viewOfStep(step).view;
  const time = window ? formatDuration(window.endNs - window.startNs) : 'Whole run';
  const panel = step.panelsOpen && PANELS.find(({ id }) => id === tab)?.title;
  return [hasTime && time, panel].filter(Boolean).join(' · ');
}

const KEY_MOVES: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

export function StepList(): ReactNode {
  const [trace, story] = [useTrace(), useView('story')];
  const list = useRef<HTMLOListElement>(null);
  const [drag, setDrag] = useState<{ from: number; to: number }>();
  const looks = useMemo(() => story.map(lookOfStep), [story]);
  const shownLook = useApp((state) => looks[looks.indexOf(lookOfScreen(state))]);
  const items = () => [...(list.current?.children ?? [])];

  const move = (from: number, to: number) => {
    moveStep(from, to);
    items()[to]?.querySelector('button')?.focus();
  };
  // Pointer events, since the browser's own drag and drop is for files here and does not work by touch.
  const gripOf = (index: number) => ({
    onPointerDown({ currentTarget, pointerId, button }: PointerEvent) {
      if (button !== 0) return;
      currentTarget.setPointerCapture(pointerId);
      setDrag({ from: index, to: index });
    },
    onPointerMove({ clientY }: PointerEvent) {
      if (!drag) return;
      const to = Math.max(
        0,
        items().findLastIndex((item) => item.getBoundingClientRect().top <= clientY),
      );
      if (to === drag.to) return;
      items()[to].scrollIntoView({ block: 'nearest' });
      setDrag({ ...drag, to });
    },
    onPointerUp: () => drag && move(drag.from, drag.to),
    onLostPointerCapture: () => setDrag(undefined),
    onKeyDown(event: KeyboardEvent) {
      if (!KEY_MOVES[event.key]) return;
      event.preventDefault();
      move(index, index + KEY_MOVES[event.key]);
    },
  });
  const dragState = (index: number) =>
    index === drag?.from ? 'moving' : index === drag?.to ? (drag.to < drag.from ? 'above' : 'below') : undefined;

  const row = (step: Step, index: number) => (
    <li key={index} className="step" aria-current={looks[index] === shownLook} data-drag={dragState(index)}>
      <div className="step-tools">
        <button
          type="button"
          className="step-grip"
          aria-label={`Move step ${index + 1}`}
          title="Drag, or press ↑ or ↓, to move it"
          {...gripOf(index)}
        >
          <GripVertical size={14} aria-hidden /> {index + 1}
          <span className="clip muted">{summaryOf(step, trace.info.timeAxis !== 'none')}</span>
        </button>
        <IconButton icon={Eye} label={`Show step ${index + 1}`} onClick={() => void showStep(step)} />
        <IconButton icon={Play} label={`Present from step ${index + 1}`} onClick={() => present(index)} />
        <IconButton
          icon={RefreshCw}
          label={`Update step ${index + 1} to the current view`}
          onClick={() => updateStep(trace, index)}
        />
        <IconButton icon={Trash2} label={`Delete step ${index + 1}`} onClick={() => deleteStep(index)} />
      </div>
      <Caption index={index} caption={step.caption} />
    </li>
  );
  return (
    <ol ref={list} aria-label="Steps">
      {story.map(row)}
    </ol>
  );
}
