/** Reads a command line of `strobe`, and runs nothing. */
import assert from 'node:assert/strict';
import { Command, CommanderError } from 'commander';
import { addCutCommand } from '../../cli/commands/cut';
import { addDiffCommand } from '../../cli/commands/diff';
import { addExportCommand } from '../../cli/commands/export';
import { addLinkCommand } from '../../cli/commands/link';
import { addOpenCommand } from '../../cli/commands/open';
import { addPlaceCommand } from '../../cli/commands/place';
import { addPredictCommand } from '../../cli/commands/predict';
import { addReportCommand } from '../../cli/commands/report';
import { checkWording } from './outcome';

const COMMANDS = [
  addCutCommand,
  addDiffCommand,
  addExportCommand,
  addLinkCommand,
  addOpenCommand,
  addPlaceCommand,
  addPredictCommand,
  addReportCommand,
];

function checkNumber(key: string, value: unknown): unknown {
  assert(!Number.isNaN(value), `${key} is read as NaN`);
  return value;
}

export function tryArguments(line: string): string {
  const program = new Command().exitOverride().configureOutput({ writeOut() {}, writeErr() {} });
  for (const add of COMMANDS) add(program);
  for (const command of program.commands) command.action(() => void JSON.stringify(command.opts(), checkNumber));
  try {
    program.parse(line.split(' '), { from: 'user' });
    return 'read';
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    checkWording(error.message, line);
    return error.message.replace(/'.*'/s, '');
  }
}
