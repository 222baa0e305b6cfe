import { useApp } from '../state/store';
import {
  enterFullScreen,
  goToStep,
  lastStep,
  present,
  returnToStep,
  stepIndex,
  stopPresenting,
  storyToPlay,
  useShow,
} from './presenting';

const toggleBlank = () => useShow.setState(({ isBlank }) => ({ isBlank: !isBlank }));

/** As in slide programs, a move on a blank screen only brings the picture back. */
const moveBy = (steps: number) => (index: number) => goToStep(useShow.getState().isBlank ? index : index + steps);

const KEYS: [keys: string[], run: (index: number) => void][] = [
  [['ArrowRight', 'ArrowDown', 'PageDown', ' '], moveBy(1)],
  [['ArrowLeft', 'ArrowUp', 'PageUp', 'Shift '], moveBy(-1)],
  [['Home'], () => goToStep(0)],
  [['End'], () => goToStep(Number.POSITIVE_INFINITY)],
  [['b', 'B', '.'], toggleBlank],
  [['r', 'R', 'Backspace'], returnToStep],
  [['F5'], enterFullScreen],
  [['Escape'], stopPresenting],
];

function actionOf({ key, shiftKey, target }: KeyboardEvent): (() => void) | undefined {
  const state = useApp.getState();
  const index = stepIndex(state);
  if (index === undefined) {
    const starts = key === 'F5' && state.trace && !state.dialog && storyToPlay().length > 0;
    return starts ? () => present(shiftKey ? lastStep() : 0) : undefined;
  }
  const isWithin = (selector: string) => target instanceof Element && target.closest(selector) !== null;
  // A clicker must work whatever was clicked last, even a field; only a dialog or a menu keeps its keys.
  if (isWithin('dialog, [role=menu]') || (isWithin('input, textarea') && !/^(Page|F5)/.test(key))) return undefined;
  const name = key === ' ' && shiftKey ? 'Shift ' : key;
  const run = KEYS.find(([keys]) => keys.includes(name))?.[1];
  return run && (() => run(index));
}

/** They come before the timeline's keys, the rest of which go on working. */
export function startPresentKeys(): void {
  const listener = (event: KeyboardEvent) => {
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actionOf(event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    // A caption that is being typed is saved when its field is left.
    if (event.key === 'F5' && event.target instanceof HTMLElement) event.target.blur();
    action();
  };
  addEventListener('keydown', listener, { capture: true });
}
