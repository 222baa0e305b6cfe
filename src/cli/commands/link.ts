import { type Command, InvalidArgumentError } from 'commander';
import { LINK_PARTS, type LinkPart } from '../../engine/api';
import { MOST_LINK_CHARACTERS, USUAL_LINK_CHARACTERS } from '../../share/link';
import { memoryOption } from '../memory';
import {
  ALIGN_OPTION,
  JSON_OPTION,
  loopOption,
  methodOption,
  PATHS,
  publicUrlOption,
  RUN_OPTION,
  time,
  VIEW_OPTION,
  wholeNumber,
  withWindow,
  workersOption,
} from './shared';

function rankList(text: string): [number, number][] {
  return text.split(',').map((item) => {
    const [, first, last = first] = /^\s*(\d+)(?:-(\d+))?\s*$/.exec(item) ?? [];
    if (!(Number(first) <= Number(last))) throw new InvalidArgumentError('Give ranks and ranges of them: 0,4-7.');
    return [Number(first), Number(last)];
  });
}

function partList(text: string, earlier: LinkPart[] = []): LinkPart[] {
  const parts = text.split(',').map((word) => {
    const part = LINK_PARTS.find((each) => each === word.trim().toLowerCase());
    if (!part) throw new InvalidArgumentError(`The parts are ${LINK_PARTS.join(', ')}.`);
    return part;
  });
  return [...earlier, ...parts];
}

export function addLinkCommand(program: Command): void {
  const command = program
    .command('link')
    .description("print a link that carries the iterations that stand for a loop, and the whole run's findings")
    .argument(...PATHS);
  withWindow(command);
  command
    .addOption(publicUrlOption('--base <url>', 'a copy of the app that the receiver can reach'))
    .addOption(loopOption())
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
    .addOption(memoryOption())
    .addOption(workersOption())
    .option(...JSON_OPTION)
    .addHelpText(
      'after',
      "\nExamples:\n  strobe link scorep-run/ --base https://example.org/strobe/\n  strobe link run.prv.gz --from 2s --to 2.1s --ranks 0-7\n  strobe report 'https://example.org/strobe/#v=1&data=…'",
    )
    .action(async (paths, options) => (await import('../link')).link(paths, options));
}
