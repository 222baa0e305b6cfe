import { type Command, InvalidArgumentError } from 'commander';
import { memoryOption } from '../memory';
import { report } from '../report';
import { REPORT_KEYS, type ReportKey } from '../reportSections';
import {
  ALIGN_OPTION,
  JSON_OPTION,
  methodOption,
  PATHS,
  RUN_OPTION,
  withTraffic,
  withWindow,
  workersOption,
} from './shared';

function keys(text: string, earlier: ReportKey[] = []): ReportKey[] {
  const given = text.split(',').map((key) => key.trim());
  const unknown = given.find((key) => !REPORT_KEYS.includes(key as ReportKey));
  if (unknown !== undefined)
    throw new InvalidArgumentError(`There is no key "${unknown}". The keys are ${REPORT_KEYS.join(', ')}.`);
  return [...earlier, ...(given as ReportKey[])];
}

export function addReportCommand(program: Command): void {
  const command = program
    .command('report')
    .description('print what a trace holds, where its time goes and what repeats')
    .argument(...PATHS)
    .option('--only <keys>', `compute just these: ${REPORT_KEYS.join(', ')}`, keys);
  withWindow(command);
  withTraffic(command, 'what the key traffic counts');
  command
    .addOption(methodOption())
    .option(...ALIGN_OPTION)
    .addOption(memoryOption())
    .option(...RUN_OPTION)
    .addOption(workersOption())
    .option(...JSON_OPTION)
    .addHelpText(
      'after',
      '\nExamples:\n  strobe report run.prv.gz\n  strobe report scorep-run/ --only profile --from 2s --to 3s --json',
    )
    .action((paths, options) => report(paths, options));
}
