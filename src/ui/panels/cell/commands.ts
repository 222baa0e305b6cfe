import type { Command } from '../../commands/command';

export const CELL_COMMANDS = {} satisfies Record<string, Command>;
