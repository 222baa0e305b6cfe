import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { version } from '../../package.json';
import { LAUNCHER_FORMATS, LINK_PARTS, LOOP_METHODS, PLACEMENT_METHODS } from '../engine/api';
import { type AlgorithmChoice, readAlgorithms } from '../model/collectiveAlgorithms';
import { PART_FORMS, type Part, readPart, SCALING_KINDS } from '../model/part';
import { parseTime } from '../model/time';
import { TRAFFIC_KINDS, type TrafficKind } from '../model/traffic';
import { MOST_LINK_CHARACTERS, USUAL_LINK_CHARACTERS } from '../share/link';
import { readPublicAddress } from '../share/publicAddress';
import { cut, isCutPath } from './cut';
import { EXPORT_EXTENSIONS, exportWriterOf, tableFormatOf } from './exportFormats';
import { partList, rankList } from './linkOptions';
import { memoryOption } from './memory';
import { addPredictCommand } from './predict/command';
import { report } from './report';
import { REPORT_KEYS, type ReportKey } from './reportSections';
import { printable } from './terminal';

const WRONG_USAGE = 2;

function time(text: string): number {
  const ns = parseTime(text);
  if (ns === undefined) throw new InvalidArgumentError('A time needs a unit, as in 1.5s, 200ms, 30us or 40ns.');
  return ns;
}

const wholeNumber = (least: number, most: number) => (text: string) => {
  const value = /^\d+$/.test(text) ? Number(text) : Number.NaN;
  if (!(value >= least && value <= most))
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  return value;
};

function part(text: string): Part {
  try {
    return readPart(text);
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

/** The sign is required, since 0.05 could mean either. */
function percentage(text: string): number {
  const [, number] = /^\s*(\d+\.?\d*|\.\d+)\s*%\s*$/.exec(text) ?? [];
  if (number === undefined) throw new InvalidArgumentError('It must be a percentage, as in 5%.');
  return Number(number) / 100;
}

function cutPath(path: string): string {
  if (!isCutPath(path)) throw new InvalidArgumentError('It must end in .prv or .strobe.');
  return path;
}

function exportPath(path: string): string {
  if (!exportWriterOf(path) && !tableFormatOf(path))
    throw new InvalidArgumentError(`It must end in ${EXPORT_EXTENSIONS.join(' or ')}.`);
  return path;
}

function keys(text: string, earlier: ReportKey[] = []): ReportKey[] {
  const given = text.split(',').map((key) => key.trim());
  const unknown = given.find((key) => !REPORT_KEYS.includes(key as ReportKey));
  if (unknown !== undefined)
    throw new InvalidArgumentError(`There is no key "${unknown}". The keys are ${REPORT_KEYS.join(', ')}.`);
  return [...earlier, ...(given as ReportKey[])];
}

function trafficKinds(text: string): TrafficKind[] {
  return text.split(',').map((word) => {
    const kind = TRAFFIC_KINDS.find((each) => each.toLowerCase() === word.trim().replace('-', '').toLowerCase());
    if (!kind) throw new InvalidArgumentError(`The kinds are ${TRAFFIC_KINDS.join(', ')}.`);
    return kind;
  });
}

function algorithms(text: string, earlier: AlgorithmChoice = {}): AlgorithmChoice {
  try {
    return { ...earlier, ...readAlgorithms(text.split(',')) };
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

function publicUrl(text: string): string | undefined {
  try {
    return text === '' ? undefined : readPublicAddress(text);
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

const RUN_OPTION = ['--run <path>', 'which run to read if the input holds several (default: the first)'] as const;
const WORKERS_OPTION = ['--workers <count>', 'threads to read with (default: one a core)'] as const;
const ALIGN_OPTION = ['--align', 'correct the clocks first, if any message arrives before it is sent'] as const;
const VIEW_OPTION = [
  '--view <link>',
  'take the view, notes and story from this link (default: those of a .strobe file)',
] as const;
const COMMUNICATOR_OPTION = ['--communicator <name>', 'count only its traffic; a name or a number'] as const;
const ALGORITHM_OPTION = ['--algorithm <list>', 'how to model collectives: allreduce=ring,bcast=binomial'] as const;

const methodOption = (): Option =>
  new Option('--method <name>', 'how to find loops (default: auto)').choices(LOOP_METHODS);

const program = new Command('strobe')
  .description(
    'Analyse traces of MPI jobs (Paraver, OTF2, Pajé, monitoring output), Linux (CTF, ftrace, perf) and Cell ' +
      'processors, and .strobe files, plain or packed with gzip, tar or zip.',
  )
  .version(version)
  .showHelpAfterError('Run with --help for the usage.')
  .exitOverride();

program
  .command('open')
  .description('serve the app and these files on this machine alone, and open the browser')
  .argument('[path...]', 'trace files, folders or archives')
  .option('--port <number>', 'the port to listen on (default: any that is free)', wholeNumber(0, 65535))
  .addOption(
    new Option('--public-url <url>', 'a copy of the app that others can reach, for the links that Share makes')
      .env('STROBE_PUBLIC_URL')
      .argParser(publicUrl),
  )
  .option('--no-browser', 'only print the address, and the ssh line that reaches it from elsewhere')
  .action(async (paths, options) => (await import('./open')).open(paths, options));

program
  .command('report')
  .description('print what a trace holds, where its time goes and what repeats')
  .argument('<path...>', 'trace files, folders or archives; files that belong to a named one are found beside it')
  .option('--only <keys>', `compute just these: ${REPORT_KEYS.join(',')}`, keys)
  .option('--from <time>', 'start of the window, from the first event: 1.5s, 200ms, 40ns', time)
  .option('--to <time>', 'end of the window', time)
  .addOption(methodOption())
  .option('--kinds <kinds>', `what the key traffic counts (default: ${TRAFFIC_KINDS.join(',')})`, trafficKinds)
  .option(...COMMUNICATOR_OPTION)
  .option(...ALGORITHM_OPTION, algorithms)
  .option(...ALIGN_OPTION)
  .addOption(memoryOption())
  .option(...RUN_OPTION)
  .option(...WORKERS_OPTION, wholeNumber(1, 256))
  .option('--json', 'print one JSON object, with times in nanoseconds')
  .addHelpText(
    'after',
    '\nExamples:\n  strobe report run.prv.gz\n  strobe report scorep-run/ --only profile --from 2s --to 3s --json',
  )
  .action((paths, options, command: Command) => {
    if (options.from >= options.to) command.error('error: --from must be earlier than --to.');
    return report(paths, options);
  });

program
  .command('cut')
  .description('save the iterations that stand for a loop, or any window, for Paraver or as .strobe')
  .argument('<path...>', 'trace files, folders or archives; files that belong to a named one are found beside it')
  .requiredOption('-o, --output <file>', 'NAME.prv (with NAME.pcf and NAME.row) or NAME.strobe', cutPath)
  .option('--from <time>', 'start of the window, from the first event; 0s alone converts the whole trace', time)
  .option('--to <time>', 'end of the window', time)
  .addOption(
    new Option('--loop <number>', 'which loop, from 1 in time order (default: the one that covers most time)')
      .argParser(wholeNumber(1, 1_000_000))
      .conflicts(['from', 'to']),
  )
  .addOption(methodOption().conflicts(['from', 'to']))
  .addOption(memoryOption())
  .option(...ALIGN_OPTION)
  .option(...RUN_OPTION)
  .option(...WORKERS_OPTION, wholeNumber(1, 256))
  .option('--json', 'print one JSON object, with times in nanoseconds')
  .addHelpText(
    'after',
    '\nExamples:\n  strobe cut scorep-run/ -o iterations.prv\n  strobe cut run.prv.gz --from 0s -o run.strobe',
  )
  .action((paths, options, command: Command) => {
    if ((options.from ?? 0) >= options.to) command.error('error: --from must be earlier than --to.');
    return cut(paths, options);
  });

program
  .command('link')
  .description("print a link that carries the iterations that stand for a loop, and the whole run's findings")
  .argument('<path...>', 'trace files, folders or archives; files that belong to a named one are found beside it')
  .addOption(
    new Option('--base <url>', 'a copy of the app that the receiver can reach')
      .env('STROBE_PUBLIC_URL')
      .argParser(publicUrl),
  )
  .option('--from <time>', 'start of the window, from the first event: 1.5s, 200ms, 40ns', time)
  .option('--to <time>', 'end of the window', time)
  .addOption(
    new Option('--loop <number>', 'which loop, from 1 in time order (default: the one that covers most time)')
      .argParser(wholeNumber(1, 1_000_000))
      .conflicts(['from', 'to']),
  )
  .addOption(methodOption())
  .option(...VIEW_OPTION)
  .option('--limit <characters>', 'of the whole link', wholeNumber(100, MOST_LINK_CHARACTERS), USUAL_LINK_CHARACTERS)
  .option('--ranks <list>', 'only these: 0,4-7', rankList)
  .option('--depth <levels>', 'only so many levels of functions; MPI calls stay', wholeNumber(1, 10_000))
  .option('--resolution <time>', 'round times to this: 1us', time)
  .option('--without <parts>', `leave these out: ${LINK_PARTS.join(',')}`, partList)
  .option('--no-fit', 'fail if it is too long, and leave out no more than is asked')
  .option(...ALIGN_OPTION)
  .option(...RUN_OPTION)
  .option(...WORKERS_OPTION, wholeNumber(1, 256))
  .option('--json', 'print one JSON object, with times in nanoseconds')
  .addHelpText(
    'after',
    "\nExamples:\n  strobe link scorep-run/ --base https://example.org/strobe/\n  strobe link run.prv.gz --from 2s --to 2.1s --ranks 0-7\n  strobe report 'https://example.org/strobe/#v=1&data=…'",
  )
  .action(async (paths, options, command: Command) => {
    if ((options.from ?? 0) >= options.to) command.error('error: --from must be earlier than --to.');
    return (await import('./link')).link(paths, options);
  });

program
  .command('export')
  .description(
    'save the trace with its story as one HTML file that opens anywhere, as .strobe, as Chrome JSON or as tables',
  )
  .argument('<path...>', 'trace files, folders or archives; files that belong to a named one are found beside it')
  .requiredOption('-o, --output <file>', `its extension gives the format: ${EXPORT_EXTENSIONS.join(', ')}`, exportPath)
  .option(...VIEW_OPTION)
  .option('--from <time>', "keep only a window, with the whole run's overview and findings: 1.5s, 200ms", time)
  .option('--to <time>', 'end of the window', time)
  .addOption(new Option('--representative', 'keep only the iterations that stand for a loop').conflicts(['from', 'to']))
  .addOption(
    new Option('--loop <number>', 'which loop, from 1 in time order (default: the one that covers most time)')
      .argParser(wholeNumber(1, 1_000_000))
      .conflicts(['from', 'to']),
  )
  .addOption(methodOption().conflicts(['from', 'to']))
  .option('--no-iterations', 'for tables: do not look for loops, and leave the iterations null')
  .option('--alone', 'for tables: do all the work, even if mpirun or srun started other processes')
  .option(...ALIGN_OPTION)
  .option(...RUN_OPTION)
  .option(...WORKERS_OPTION, wholeNumber(1, 256))
  .option('--json', 'print one JSON object, with times in nanoseconds')
  .addHelpText(
    'after',
    '\nExamples:\n  strobe export scorep-run/ -o run.html\n  strobe export talk.strobe --representative -o talk.html\n  mpirun -n 16 strobe export run.prv -o run.parquet',
  )
  .action(async (paths, options, command: Command) => {
    if ((options.from ?? 0) >= options.to) command.error('error: --from must be earlier than --to.');
    const format = tableFormatOf(options.output);
    if (format && options.view !== undefined) command.error('error: tables hold no view, so --view cannot be used.');
    if (format) return (await import('./tables/exportTables')).exportTables(paths, format, options);
    return (await import('./export')).exportTrace(paths, options);
  });

program
  .command('place')
  .description('map ranks to cores so that those that talk most sit closest, and write the file for a launcher')
  .argument('<path...>', 'a trace, monitoring output, or a matrix as lines of "source target bytes"')
  .option('--topology <machine>', '4x2x8, "4x package:2 core:8" or 4xnode.xml (default: the nodes of the input)')
  .addOption(new Option('--method <name>', 'how to map').choices(PLACEMENT_METHODS).default('multilevel'))
  .option('--kinds <kinds>', `the traffic that counts (default: ${TRAFFIC_KINDS.join(',')})`, trafficKinds)
  .option(...COMMUNICATOR_OPTION)
  .option(...ALGORITHM_OPTION, algorithms)
  .option('--from <time>', 'start of the window, from the first event: 1.5s, 200ms, 40ns', time)
  .option('--to <time>', 'end of the window', time)
  .option('-o, --output <file>', 'write the placement, by default as an Open MPI rankfile')
  .addOption(new Option('--format <name>', "the launcher's file; without -o, it is printed").choices(LAUNCHER_FORMATS))
  .option('--hosts <list>', 'a,b,c or node[01-04] or a host file (default: those of the input, or +n0, +n1, …)')
  .option(...RUN_OPTION)
  .option(...WORKERS_OPTION, wholeNumber(1, 256))
  .option('--json', 'print one JSON object')
  .addHelpText(
    'after',
    '\nExamples:\n  strobe place scorep-run/ -o rankfile\n  strobe place matrix.txt --topology 4xnode.xml --hosts "cn[1-4]" --format slurm -o hosts',
  )
  .action(async (paths, options, command: Command) => {
    if ((options.from ?? 0) >= options.to) command.error('error: --from must be earlier than --to.');
    return (await import('./place')).place(paths, options);
  });

program
  .command('diff')
  .description('say what changed between runs, or between two parts of one, and how runs on more ranks scale')
  .argument('<path...>', 'one for each run, the baseline first; or one that holds them all')
  .option('--before <part>', `of the baseline: ${PART_FORMS} (default: its main loop)`, part)
  .option('--after <part>', 'of the other runs (default: the like; in one run, the slowest iteration)', part)
  .option('--fail-above <percent>', 'exit with 3 if an iteration is slower than the baseline by more: 5%', percentage)
  .addOption(
    new Option('--scaling <kind>', 'whether the problem grows with the ranks (default: guessed)').choices(
      SCALING_KINDS,
    ),
  )
  .addOption(methodOption())
  .option(...ALIGN_OPTION)
  .option(...WORKERS_OPTION, wholeNumber(1, 256))
  .option('--json', 'print one JSON object, with times in nanoseconds')
  .addHelpText(
    'after',
    '\nExamples:\n  strobe diff main/ branch/ --fail-above 5%\n  strobe diff run-1.prv run-4.prv run-16.prv\n  strobe diff run.prv --before iteration:3 --after iteration:40',
  )
  .action(async (paths, options) => (await import('./diff/diff')).diff(paths, options));

addPredictCommand(program);

// Whoever reads the output may stop early, as `head` does.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

program.parseAsync().catch((error: Error) => {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : WRONG_USAGE);
  process.stderr.write(`strobe: ${printable(error.message)}\n`, () => process.exit(1));
});
