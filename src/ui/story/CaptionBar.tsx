import { ChevronLeft, ChevronRight, Maximize, Undo2, X } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { useAligning } from '../state/session';
import { useApp, useView } from '../state/store';
import { useFlight } from './flight';
import { IconButton } from './IconButton';
import { enterFullScreen, goToStep, returnToStep, stopPresenting, useShow } from './presenting';
import { lookOfScreen, lookOfStep } from './stepActions';

/** Longer captions get smaller type, so that the bar keeps its height and the timeline does not jump. */
const LONG_CAPTION = 200;

/** No line ends between a number and its unit. */
const withUnitsKept = (text: string): string => text.replace(/(?<=\d) (?=([nµm]?s|[kMG]?B)\b)/g, '\u00a0');

export function CaptionBar({ index }: { index: number }): ReactNode {
  const story = useView('story');
  const step = story[index];
  const isFullScreen = useShow((state) => state.isFullScreen);
  const [isFlying, isAligning] = [useFlight(({ flight }) => !!flight), useAligning(({ view }) => !!view)];
  const look = useMemo(() => lookOfStep(step), [step]);
  const hasStrayed = useApp((state) => !isFlying && !isAligning && !state.loading && lookOfScreen(state) !== look);
  return (
    <section className="caption-bar" aria-label="Presentation" aria-busy={isFlying || isAligning}>
      <progress aria-hidden value={index + 1} max={story.length} />
      <p className={step.caption.length > LONG_CAPTION ? 'caption long' : 'caption'} aria-live="polite">
        {withUnitsKept(step.caption)}
      </p>
      <div className="caption-extras">
        {hasStrayed && (
          <button type="button" className="button" onClick={returnToStep}>
            <Undo2 size={14} aria-hidden /> Back to the step <kbd aria-hidden>R</kbd>
          </button>
        )}
        {!isFullScreen && document.fullscreenEnabled && (
          <IconButton icon={Maximize} label="Full screen (F5)" onClick={enterFullScreen} />
        )}
        <IconButton icon={X} label="Stop presenting (Esc)" onClick={stopPresenting} />
      </div>
      <div className="caption-steps">
        <IconButton
          icon={ChevronLeft}
          label="Previous step"
          disabled={index === 0}
          onClick={() => goToStep(index - 1)}
        />
        <span className="step-counter">
          {index + 1} / {story.length}
        </span>
        <IconButton
          icon={ChevronRight}
          label="Next step"
          disabled={index === story.length - 1}
          onClick={() => goToStep(index + 1)}
        />
      </div>
    </section>
  );
}
