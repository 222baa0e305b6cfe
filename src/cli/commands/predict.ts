import { type Command, InvalidArgumentError, Option } from 'commander';
import { MOST_PREDICTED_RANKS } from '../../engine/api';
import type { Pin } from '../../model/prediction';
import { EXPORT_EXTENSIONS } from '../exportFormats';
import { memorySize } from '../memory';
import type { PredictOptions } from '../predict/options';

const MOST_MEMORY_BYTES = 2 ** 32 - 1;
const OUTPUT_EXTENSIONS = [...new Set(['.strobe', '.prv', ...EXPORT_EXTENSIONS])];

function rankCounts(text: string): number[] {
  const counts = text.split(',').map((word) => (/^\s*\d+\s*$/.test(word) ? Number(word) : 0));
  if (counts.every((count) => count >= 1 && count <= MOST_PREDICTED_RANKS)) return counts;
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${MOST_PREDICTED_RANKS}, or a list: 8,64,512.`);
}

function define(text: string): string {
  if (!/^[A-Za-z_]\w*(\(.*\))?(=|$)/.test(text)) throw new InvalidArgumentError('It must be NAME or NAME=VALUE.');
  return text;
}

function pin(text: string): Pin {
  const [, file, line, outcome] = /^(.+):(\d+)=(true|false|\d{1,9})$/.exec(text) ?? [];
  if (!file) throw new InvalidArgumentError('It must be FILE:LINE=true, FILE:LINE=false or FILE:LINE=ITERATIONS.');
  return { file, line: Number(line), outcome: /\d/.test(outcome) ? Number(outcome) : outcome === 'true' };
}

function steps(text: string): number {
  if (!(Number.isSafeInteger(Number(text)) && Number(text) > 0))
    throw new InvalidArgumentError('It must be a count, such as 1e11.');
  return Number(text);
}

function memoryBytes(text: string): number {
  const bytes = memorySize(text);
  if (bytes > MOST_MEMORY_BYTES + 1) throw new InvalidArgumentError('It can be at most 4GiB.');
  return Math.min(bytes, MOST_MEMORY_BYTES);
}

function outputPath(path: string): string {
  if (OUTPUT_EXTENSIONS.some((extension) => path.endsWith(extension))) return path;
  throw new InvalidArgumentError(`It must end in ${OUTPUT_EXTENSIONS.join(' or ')}.`);
}

const repeatable =
  <Value>(read: (text: string) => Value) =>
  (text: string, earlier: Value[] = []): Value[] => [...earlier, read(text)];

export function addPredictCommand(program: Command): void {
  program
    .command('predict')
    .description('work out the communication of a C or Fortran MPI program from its source, for any number of ranks')
    .usage('<source...> --ranks <count> [options] [-- <argument...>]')
    .argument('<source...>', 'source files, folders or archives; the program can read the other text files among them')
    .requiredOption(
      '-n, --ranks <count>',
      'how many ranks; a list such as 8,64,512 shows how the traffic grows',
      rankCounts,
    )
    .option('-D, --define <name=value>', 'define a macro', repeatable(define))
    .option('-I, --include <folder>', 'look for included files there too', repeatable(String))
    .option(
      '--pin <file:line=outcome>',
      'take a condition as true or false, or as ending its loop after N iterations',
      repeatable(pin),
    )
    .option('--input <file>', "rank 0's standard input")
    .option('-o, --output <file>', `write the trace: ${OUTPUT_EXTENSIONS.join(', ')}`, outputPath)
    .option('--max-steps <count>', 'the limit on loop iterations and calls, summed over ranks', steps)
    .option('--max-memory <size>', 'the limit on the variables of all ranks: 500MB, 3GB', memoryBytes)
    .addOption(new Option('--show-slice', 'print the source, with the lines that are kept marked').conflicts('json'))
    .option('--json', 'print one JSON object')
    .addHelpText(
      'after',
      '\nExamples:\n  strobe predict halo3d.c --ranks 4096 -o halo.strobe -- 4000 40\n  strobe predict src/ --ranks 8,64,512 --pin solver.f90:212=250',
    )
    .action(async (operands: string[], options: PredictOptions, command: Command) => {
      // Commander does not say which operands came after the `--`.
      const dashes = process.argv.indexOf('--');
      const sourceCount = operands.length - (dashes < 0 ? 0 : process.argv.length - dashes - 1);
      if (sourceCount <= 0) command.error("error: missing required argument 'source'");
      if (options.ranks.length > 1 && (options.output || options.showSlice)) {
        command.error('error: --output and --show-slice need one number of ranks, not a list.');
      }
      return (await import('../predict/predict')).predict(
        operands.slice(0, sourceCount),
        operands.slice(sourceCount),
        options,
      );
    });
}
