import { type Command, InvalidArgumentError, Option } from 'commander';
import { EXPORT_EXTENSIONS, exportWriterOf, tableFormatOf } from '../exportFormats';
import { memoryOption } from '../memory';
import {
  ALIGN_OPTION,
  JSON_OPTION,
  loopOption,
  methodOption,
  PATHS,
  RUN_OPTION,
  VIEW_OPTION,
  withWindow,
  workersOption,
} from './shared';

function exportPath(path: string): string {
  if (!exportWriterOf(path) && !tableFormatOf(path))
    throw new InvalidArgumentError(`It must end in ${EXPORT_EXTENSIONS.join(' or ')}.`);
  return path;
}

export function addExportCommand(program: Command): void {
  const command = program
    .command('export')
    .description(
      'save the trace with its story as one HTML file that opens anywhere, as .strobe, as Chrome JSON or as tables',
    )
    .argument(...PATHS)
    .requiredOption(
      '-o, --output <file>',
      `its extension gives the format: ${EXPORT_EXTENSIONS.join(', ')}`,
      exportPath,
    );
  withWindow(command, "keep only a window, with the whole run's overview and findings: 1.5s, 200ms");
  command
    .option(...VIEW_OPTION)
    .addOption(
      new Option('--representative', 'keep only the iterations that stand for a loop').conflicts(['from', 'to']),
    )
    .addOption(loopOption())
    .addOption(methodOption().conflicts(['from', 'to']))
    .option('--no-iterations', 'for tables: do not look for loops, and leave the iterations null')
    .option('--alone', 'for tables: do all the work, even if mpirun or srun started other processes')
    .option(...ALIGN_OPTION)
    .option(...RUN_OPTION)
    .addOption(memoryOption())
    .addOption(workersOption())
    .option(...JSON_OPTION)
    .addHelpText(
      'after',
      '\nExamples:\n  strobe export scorep-run/ -o run.html\n  strobe export talk.strobe --representative -o talk.html\n  mpirun -n 16 strobe export run.prv -o run.parquet',
    )
    .action(async (paths, options) => {
      const format = tableFormatOf(options.output);
      if (format && options.view !== undefined) command.error('error: tables hold no view, so --view cannot be used.');
      if (format) return (await import('../tables/exportTables')).exportTables(paths, format, options);
      return (await import('../export')).exportTrace(paths, options);
    });
}
