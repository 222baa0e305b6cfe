import type { Command } from '../commands/command';
import { useApp } from '../state/store';
import { openStoryPane } from './edits';
import { startNote } from './noteActions';
import { present, storyToPlay } from './presenting';
import { addView } from './stepActions';

export const STORY_COMMANDS = {
  addNote: { title: 'Pin a note', group: 'Select', keys: ['t'], run: startNote },
  addStep: {
    title: 'Add this view to the story',
    group: 'Page',
    keys: ['Shift+t'],
    run() {
      const { trace } = useApp.getState();
      if (trace) addView(trace);
    },
  },
  showStory: { title: 'Story and notes', group: 'Page', run: openStoryPane },
  present: {
    title: 'Present the story',
    group: 'Page',
    keys: ['Shift+p'],
    run: () => (useApp.getState().trace && storyToPlay().length > 0 ? present(0) : openStoryPane()),
  },
} satisfies Record<string, Command>;
