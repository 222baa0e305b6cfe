import type { Command } from '../commands/command';
import { useApp } from '../state/store';

export const SHARE_COMMANDS = {
  share: {
    title: 'Share…',
    group: 'Page',
    keys: ['l'],
    run: () => useApp.setState(({ trace }) => (trace ? { dialog: { kind: 'share' } } : {})),
  },
} satisfies Record<string, Command>;
