import { Presentation } from 'lucide-react';
import type { ReactNode } from 'react';
import { STORY_COMMANDS } from './commands';

/** For the header. */
export function PresentButton(): ReactNode {
  return (
    <button
      type="button"
      className="button story-button"
      aria-label="Present"
      title="Present the story, or start one (Shift P)"
      onClick={STORY_COMMANDS.present.run}
    >
      <Presentation size={14} aria-hidden /> <span>Present</span>
    </button>
  );
}
