import { Play, Presentation, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../model/quantities';
import { useSampleStory } from '../gallery/sampleStory';
import { useApp, useView } from '../state/store';
import { inputKey, undo, useStory } from './edits';
import { IconButton } from './IconButton';
import { present } from './presenting';

/** For a story that came with the trace or the link. */
export function StoryOffer(): ReactNode {
  const [own, input] = [useView('story'), useApp(inputKey)];
  const isKnown = useStory(({ knownOf }) => knownOf === input);
  const ofSample = useSampleStory(({ steps }) => steps);
  const story = own.length > 0 ? own : ofSample;
  if (isKnown || !story) return null;
  return (
    <section className="story-offer" aria-label="Offer of a story">
      <Presentation size={15} aria-hidden />
      <span>
        This {own.length > 0 ? 'trace' : 'sample'} comes with a story of {counted(story.length, 'step')}.
      </span>
      <button type="button" className="button primary" onClick={() => present(0)}>
        <Play size={12} aria-hidden /> Play it
      </button>
      <IconButton icon={X} label="Not now" onClick={() => useStory.setState({ knownOf: input })} />
    </section>
  );
}

/** It stays until the next change, so that there is no hurry. */
export function UndoBar(): ReactNode {
  const what = useStory((state) => state.undo?.what);
  return (
    what && (
      <div className="corner-bar undo-bar" role="status">
        <span>{what}</span>
        <button type="button" className="link" onClick={undo}>
          Undo
        </button>
        <IconButton icon={X} label="Keep the change" onClick={() => useStory.setState({ undo: undefined })} />
      </div>
    )
  );
}
