import { Presentation } from 'lucide-react';
import type { ReactNode } from 'react';
import { openStoryPane } from './edits';

/** For the header. */
export function StoryButton(): ReactNode {
  return (
    <button
      type="button"
      className="button story-button"
      aria-label="Story"
      title="Steps, notes and Present"
      onClick={openStoryPane}
    >
      <Presentation size={14} aria-hidden /> <span>Story</span>
    </button>
  );
}
