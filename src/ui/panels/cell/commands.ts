import type { Command } from '../../commands/command';
import { useApp } from '../../state/store';
import { hasSides } from '../../timeline/sides';
import { showSide } from './goTo';

export const CELL_COMMANDS = {
  switchSpes: {
    title: 'Switch between contexts and physical SPEs',
    group: 'Lanes',
    keys: ['x'],
    applies: hasSides,
    run: () => {
      const { trace, view } = useApp.getState();
      if (trace && hasSides(trace.info)) showSide(trace.info, view.spes === 'physical' ? 'contexts' : 'physical');
    },
  },
} satisfies Record<string, Command>;
