import { Play, Plus, WandSparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { MOST_STEPS } from '../../share/settings/story';
import { useSampleStory } from '../gallery/sampleStory';
import { useFindings } from '../panels/findings/useFindings';
import { ignoreFailure, useApp, useTrace, useView } from '../state/store';
import { NoteList } from './NoteList';
import { present } from './presenting';
import { StepList } from './StepList';
import { addView, draftStory } from './stepActions';

export function StoryEditor(): ReactNode {
  const [trace, story] = [useTrace(), useView('story')];
  const structure = useApp((state) => state.structure.value);
  const { value: findings, pending } = useFindings();
  const draft =
    structure && findings && !pending && (() => void draftStory(trace, structure, findings).catch(ignoreFailure));
  const ofSample = useSampleStory(({ steps }) => steps);
  const isFull = story.length >= MOST_STEPS;
  return (
    <>
      <section className="story-part" aria-label="Story">
        <div className="story-actions">
          {(story.length > 0 || ofSample) && (
            <button type="button" className="button primary" title="Full screen (F5)" onClick={() => present(0)}>
              <Play size={13} aria-hidden /> {story.length > 0 ? 'Play' : 'Play the sample’s story'}
            </button>
          )}
          <button type="button" className="button" disabled={isFull} title="Shift T" onClick={() => addView(trace)}>
            <Plus size={14} aria-hidden /> Add this view
          </button>
          <button type="button" className="button" disabled={!draft} aria-busy={pending} onClick={draft || undefined}>
            <WandSparkles size={14} aria-hidden /> Draft from the findings
          </button>
        </div>
        {story.length === 0 && (
          <p className="muted">
            A story is a row of views, each with a caption. Add views and findings, or start from a draft, and then
            present it. It travels in a link or a saved file.
          </p>
        )}
        {isFull && <p className="muted">A story can have {MOST_STEPS} steps. Delete one to add another.</p>}
        <StepList />
      </section>
      {trace.info.timeAxis !== 'none' && <NoteList />}
    </>
  );
}
