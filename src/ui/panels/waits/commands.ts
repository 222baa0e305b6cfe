import type { Command } from '../../commands/command';
import { currentView, setView } from '../../state/store';

export const WAITS_COMMANDS = {
  toggleWaits: {
    title: 'Colour MPI waits by pattern',
    group: 'Lanes',
    keys: ['g'],
    run: () => setView({ showWaits: !currentView().showWaits }),
  },
  toggleCriticalPath: {
    title: 'Draw the critical path',
    group: 'Lanes',
    keys: ['Shift+g'],
    run: () => setView({ showCriticalPath: !currentView().showCriticalPath }),
  },
} satisfies Record<string, Command>;
