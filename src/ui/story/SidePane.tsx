import type { ReactNode } from 'react';
import { Findings } from '../panels/findings/Findings';
import { useApp } from '../state/store';
import { useStory } from './edits';
import { StoryEditor } from './StoryEditor';

/** The findings or the story. */
export function SidePane(): ReactNode {
  const pane = useStory((state) => state.pane);
  const count = useApp(({ view }) => view.story.length + view.notes.length);
  const choice = (own: typeof pane, label: ReactNode) => (
    <button type="button" aria-pressed={pane === own} onClick={() => useStory.setState({ pane: own })}>
      {label}
    </button>
  );
  return (
    <aside className="findings" aria-label={pane === 'story' ? 'Story and notes' : 'Findings'}>
      <h2 className="pane-choice">
        {choice('findings', 'Findings')}
        {choice(
          'story',
          <>
            Story and notes
            {count > 0 && (
              <span className="pane-count" aria-hidden>
                {count}
              </span>
            )}
          </>,
        )}
      </h2>
      {pane === 'story' ? <StoryEditor /> : <Findings />}
    </aside>
  );
}
