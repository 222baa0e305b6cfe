import type { Command } from '../../commands/command';

export const WAITS_COMMANDS = {} satisfies Record<string, Command>;
