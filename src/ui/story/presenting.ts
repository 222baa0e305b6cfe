/** Present mode. It is on while the view has a step, so that links, reload and Back all lead into it and out of it. */
import { create } from 'zustand';
import type { Step } from '../../share/settings/story';
import { useSampleStory } from '../gallery/sampleStory';
import { type AppState, currentView, ignoreFailure, setView, useApp } from '../state/store';
import { edit, inputKey, useStory } from './edits';
import { showStep } from './stepActions';

export const useShow = create(() => ({ isBlank: false, isFullScreen: false }));

/** The step that is being presented. A number past the end stands for the last. */
export function stepIndex({ trace, view: { step, story } }: AppState): number | undefined {
  return trace && step !== undefined && story.length > 0 ? Math.min(step, story.length - 1) : undefined;
}

export const storyToPlay = (): Step[] =>
  currentView().story.length > 0 ? currentView().story : (useSampleStory.getState().steps ?? []);

/** Needs a click or a key. Where it is refused, as in some frames, the page's own window serves. */
export function enterFullScreen(): void {
  if (document.fullscreenEnabled) document.documentElement.requestFullscreen().catch(ignoreFailure);
}

export function present(step: number): void {
  const story = storyToPlay();
  if (story.length === 0) return;
  if (story !== currentView().story) edit({ story });
  enterFullScreen();
  goToStep(step);
}

export function goToStep(step: number): void {
  useShow.setState({ isBlank: false });
  setView({ step: Math.max(0, Math.min(currentView().story.length - 1, step)) });
}

export const stopPresenting = (): void => setView({ step: undefined });

export function returnToStep(): void {
  const index = stepIndex(useApp.getState());
  if (index !== undefined) void showStep(currentView().story[index]);
}

let lastIndex = 0;

/** Where the last showing stopped. */
export const lastStep = (): number => lastIndex;

export function followStep(): void {
  let shown: { step: Step; index: number; input?: string } | undefined;
  let hadFindings = true;
  useApp.subscribe(() => {
    const [state, before] = [useApp.getState(), shown];
    const index = stepIndex(state);
    if (state.loading) return;
    shown = index === undefined ? undefined : { step: state.view.story[index], index, input: inputKey(state) };
    if (shown && !before) {
      hadFindings = state.findingsOpen;
      useApp.setState({ findingsOpen: false });
      // Space and Enter would otherwise press the button that started it.
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    }
    if (before && !shown) {
      lastIndex = before.index;
      useStory.setState({ knownOf: before.input });
      useShow.setState({ isBlank: false });
      useApp.setState({ findingsOpen: hadFindings });
      if (document.fullscreenElement) document.exitFullscreen().catch(ignoreFailure);
    }
    const isSame =
      shown?.index === before?.index && shown?.input === before?.input && shown?.step.view === before?.step.view;
    if (!isSame) returnToStep();
  });
  // Esc leaves full screen without ever reaching the page.
  document.addEventListener('fullscreenchange', () => {
    useShow.setState({ isFullScreen: document.fullscreenElement !== null });
    if (!document.fullscreenElement && shown) stopPresenting();
  });
}
