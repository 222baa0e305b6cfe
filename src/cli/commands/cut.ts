import { type Command, InvalidArgumentError } from 'commander';
import { cut, isCutPath } from '../cut';
import { memoryOption } from '../memory';
import {
  ALIGN_OPTION,
  JSON_OPTION,
  loopOption,
  methodOption,
  PATHS,
  RUN_OPTION,
  withWindow,
  workersOption,
} from './shared';

function cutPath(path: string): string {
  if (!isCutPath(path)) throw new InvalidArgumentError('It must end in .prv or .strobe.');
  return path;
}

export function addCutCommand(program: Command): void {
  const command = program
    .command('cut')
    .description('save the iterations that stand for a loop, or any window, for Paraver or as .strobe')
    .argument(...PATHS)
    .requiredOption('-o, --output <file>', 'NAME.prv (with NAME.pcf and NAME.row) or NAME.strobe', cutPath);
  withWindow(command, 'start of the window, from the first event; 0s alone converts the whole trace');
  command
    .addOption(loopOption())
    .addOption(methodOption().conflicts(['from', 'to']))
    .addOption(memoryOption())
    .option(...ALIGN_OPTION)
    .option(...RUN_OPTION)
    .addOption(workersOption())
    .option(...JSON_OPTION)
    .addHelpText(
      'after',
      '\nExamples:\n  strobe cut scorep-run/ -o iterations.prv\n  strobe cut run.prv.gz --from 0s -o run.strobe',
    )
    .action((paths, options) => cut(paths, options));
}
