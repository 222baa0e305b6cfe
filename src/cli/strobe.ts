import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { inPlainWords } from '../engine/api';
import { addCutCommand } from './commands/cut';
import { addDiffCommand } from './commands/diff';
import { addExportCommand } from './commands/export';
import { addLinkCommand } from './commands/link';
import { addOpenCommand } from './commands/open';
import { addPlaceCommand } from './commands/place';
import { addPredictCommand } from './commands/predict';
import { addReportCommand } from './commands/report';
import { printable } from './terminal';

const WRONG_USAGE = 2;

const program = new Command('strobe')
  .description(
    'Analyse traces of MPI jobs (Paraver, OTF2, Pajé, monitoring output), Linux (CTF, ftrace, perf), PyTorch and ' +
      'browsers (Chrome JSON, Perfetto) and Cell processors, plain or packed with gzip, tar or zip.',
  )
  .version(version)
  .showHelpAfterError('Run with --help for the usage.')
  .exitOverride();

addOpenCommand(program);
addReportCommand(program);
addCutCommand(program);
addLinkCommand(program);
addExportCommand(program);
addPlaceCommand(program);
addDiffCommand(program);
addPredictCommand(program);

// Whoever reads the output may stop early, as `head` does.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

function fail(error: Error): void {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : WRONG_USAGE);
  process.stderr.write(`strobe: ${printable((inPlainWords(error) as Error).message)}\n`, () => process.exit(1));
}

process.on('uncaughtException', fail);
program.parseAsync().catch(fail);
