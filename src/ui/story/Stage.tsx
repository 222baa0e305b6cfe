import { type CSSProperties, type ReactNode, useLayoutEffect, useSyncExternalStore } from 'react';
import { setMagnification } from '../charts/magnification';
import { useApp } from '../state/store';
import { CaptionBar } from './CaptionBar';
import { NoteDialog } from './NoteDialog';
import { stepIndex, useShow } from './presenting';
import { StoryOffer, UndoBar } from './StoryBars';
import './story.css';

/** A presentation is laid out for about this screen, and magnified to fill the real one. */
const SLIDE = { width: 1200, height: 680 };

/** In quarters, so that lines stay on whole pixels more often. */
const fillingScale = (): number =>
  Math.max(1, Math.floor(4 * Math.min(innerWidth / SLIDE.width, innerHeight / SLIDE.height)) / 4);

function onResize(listener: () => void): () => void {
  addEventListener('resize', listener);
  return () => removeEventListener('resize', listener);
}

/** Holds the workspace. While a story is presented, it takes the whole page and enlarges it. */
export function Stage({ children }: { children: ReactNode }): ReactNode {
  const index = useApp(stepIndex);
  const dialog = useApp((state) => state.dialog);
  const isBlank = useShow((state) => state.isBlank);
  const isPresenting = index !== undefined;
  const scale = useSyncExternalStore(onResize, () => (isPresenting ? fillingScale() : 1));
  useLayoutEffect(() => {
    setMagnification(scale);
    return () => setMagnification(1);
  }, [scale]);
  return (
    <>
      {!isPresenting && <StoryOffer />}
      <div className="stage-room">
        <div className={isPresenting ? 'stage presenting' : 'stage'} style={{ '--scale': scale } as CSSProperties}>
          {children}
          {isPresenting && <CaptionBar index={index} />}
        </div>
      </div>
      {isBlank && (
        <button
          type="button"
          className="blank"
          aria-label="Show the step again"
          onClick={() => useShow.setState({ isBlank: false })}
        />
      )}
      {!isPresenting && <UndoBar />}
      {dialog?.kind === 'note' && <NoteDialog note={dialog.note} />}
    </>
  );
}
