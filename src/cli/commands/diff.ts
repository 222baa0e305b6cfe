import { type Command, InvalidArgumentError, Option } from 'commander';
import { PART_FORMS, readPart, SCALING_KINDS } from '../../model/part';
import { memoryOption } from '../memory';
import { ALIGN_OPTION, JSON_OPTION, methodOption, usage, workersOption } from './shared';

/** The sign is required, since 0.05 could mean either. */
function percentage(text: string): number {
  const [, number] = /^\s*(\d+(?:\.\d*)?|\.\d+)\s*%\s*$/.exec(text) ?? [];
  if (number === undefined) throw new InvalidArgumentError('It must be a percentage, as in 5%.');
  return Number(number) / 100;
}

export function addDiffCommand(program: Command): void {
  program
    .command('diff')
    .description('say what changed between runs, or between two parts of one, and how runs on more ranks scale')
    .argument('<path...>', 'one for each run, the baseline first; or one that holds them all')
    .option('--before <part>', `of the baseline: ${PART_FORMS} (default: its main loop)`, usage(readPart))
    .option(
      '--after <part>',
      'of the other runs (default: the like; in one run, the slowest iteration)',
      usage(readPart),
    )
    .option('--fail-above <percent>', 'exit with 3 if an iteration is slower than the baseline by more: 5%', percentage)
    .addOption(
      new Option('--scaling <kind>', 'whether the problem grows with the ranks (default: guessed)').choices(
        SCALING_KINDS,
      ),
    )
    .addOption(methodOption())
    .option(...ALIGN_OPTION)
    .addOption(memoryOption('refuse a run'))
    .addOption(workersOption())
    .option(...JSON_OPTION)
    .addHelpText(
      'after',
      '\nExamples:\n  strobe diff main/ branch/ --fail-above 5%\n  strobe diff run-1.prv run-4.prv run-16.prv\n  strobe diff run.prv --before iteration:3 --after iteration:40',
    )
    .action(async (paths, options) => (await import('../diff/diff')).diff(paths, options));
}
