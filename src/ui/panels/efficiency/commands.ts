import type { Command } from '../../commands/command';

export const EFFICIENCY_COMMANDS = {} satisfies Record<string, Command>;
