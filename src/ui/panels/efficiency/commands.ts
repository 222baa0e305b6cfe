import type { Command } from '../../commands/command';
import { showsBursts } from '../../state/bursts';
import { setView, useApp } from '../../state/store';

export const EFFICIENCY_COMMANDS = {
  toggleBursts: {
    title: 'Colour compute bursts by their value, or stop',
    group: 'Lanes',
    keys: ['b'],
    run() {
      const { trace, view } = useApp.getState();
      if (trace) setView({ bursts: !showsBursts(trace.info, view) });
    },
  },
} satisfies Record<string, Command>;
