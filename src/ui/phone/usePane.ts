import { useEffect, useRef, useState } from 'react';
import { create } from 'zustand';
import { viewOfStep } from '../../share/steps';
import { hideTip } from '../controls/Tooltip';
import { useShownFinding } from '../panels/findings/showFinding';
import { currentView, useApp, useTrace } from '../state/store';
import { useStory } from '../story/edits';
import { stepIndex } from '../story/presenting';
import { type Pane, paneOfFinding, paneOfView } from './leading';

interface Panes {
  pane: Pane;
  turnTo(pane: Pane): void;
  /** Tells of a tap in a pane. If the window then moves, a mark was tapped that leads to the timeline. */
  noteTap(): void;
}

const useAskedPane = create<{ pane?: Pane }>(() => ({}));

/** On a wider screen all panes are in sight, and this does nothing. */
export const turnPane = (pane: Pane): void => useAskedPane.setState({ pane });

/** The pane in sight. It turns to wherever a finding, a step or a mark in a panel leads. */
export function usePane(): Panes {
  const { info } = useTrace();
  const [pane, setPane] = useState<Pane>(() => paneOfView(currentView()));
  const followsWindow = useRef(false);
  const [turnTo] = useState(() => (next: Pane) => {
    followsWindow.current = false;
    // No pointer leaves a tapped mark, so its tip would stay.
    hideTip();
    setPane(next);
  });
  const step = useApp((state) => state.view.story[stepIndex(state) ?? -1]);
  useEffect(() => {
    if (step) turnTo(step.panelsOpen && !viewOfStep(step).view.window ? 'panels' : 'timeline');
  }, [step, turnTo]);
  useEffect(() => {
    const stops = [
      useAskedPane.subscribe(({ pane: asked }) => asked && turnTo(asked)),
      useShownFinding.subscribe(({ finding }) => finding && turnTo(paneOfFinding(info, finding))),
      useStory.subscribe((now, before) => now.pane === 'story' && before.pane !== 'story' && turnTo('findings')),
      useApp.subscribe(
        ({ view }, before) => followsWindow.current && view.window !== before.view.window && turnTo('timeline'),
      ),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, [info, turnTo]);
  return {
    pane: pane === 'timeline' && info.timeAxis === 'none' ? 'panels' : pane,
    turnTo,
    noteTap: () => void Object.assign(followsWindow, { current: true }),
  };
}
