/** The options that several commands have. */
import { type Command, InvalidArgumentError, Option } from 'commander';
import { LOOP_METHODS } from '../../engine/api';
import { type AlgorithmChoice, readAlgorithms } from '../../model/collectiveAlgorithms';
import { parseTime } from '../../model/time';
import { TRAFFIC_KINDS, type TrafficKind } from '../../model/traffic';
import { readPublicAddress } from '../../share/publicAddress';

export function time(text: string): number {
  const ns = parseTime(text);
  if (ns === undefined) throw new InvalidArgumentError('A time needs a unit, as in 1.5s, 200ms, 30us or 40ns.');
  return ns;
}

export const wholeNumber = (least: number, most: number) => (text: string) => {
  const value = /^\d+$/.test(text) ? Number(text) : Number.NaN;
  if (!(value >= least && value <= most))
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  return value;
};

/** Makes a reader's refusal one of wrong usage. */
export const usage =
  <Given extends unknown[], Value>(read: (...given: Given) => Value) =>
  (...given: Given): Value => {
    try {
      return read(...given);
    } catch (error) {
      throw new InvalidArgumentError((error as Error).message);
    }
  };

function trafficKinds(text: string): TrafficKind[] {
  return text.split(',').map((word) => {
    const kind = TRAFFIC_KINDS.find((each) => each.toLowerCase() === word.trim().replace('-', '').toLowerCase());
    if (!kind) throw new InvalidArgumentError(`The kinds are ${TRAFFIC_KINDS.join(', ')}.`);
    return kind;
  });
}

const algorithms = usage(
  (text: string, earlier: AlgorithmChoice = {}): AlgorithmChoice => ({
    ...earlier,
    ...readAlgorithms(text.split(',')),
  }),
);

export const PATHS = [
  '<path...>',
  'trace files, folders or archives; files that belong to a named one are found beside it',
] as const;
export const RUN_OPTION = [
  '--run <path>',
  'which run to read if the input holds several (default: the first)',
] as const;
export const ALIGN_OPTION = ['--align', 'correct the clocks first, if any message arrives before it is sent'] as const;
export const JSON_OPTION = ['--json', 'print one JSON object, with times in nanoseconds'] as const;
export const VIEW_OPTION = [
  '--view <link>',
  'take the view, notes and story from this link (default: those of a .strobe file)',
] as const;

export const workersOption = (): Option =>
  new Option('--workers <count>', 'threads to read with (default: one a core)').argParser(wholeNumber(1, 256));

export const methodOption = (): Option =>
  new Option('--method <name>', 'how to find loops (default: auto)').choices(LOOP_METHODS);

export const loopOption = (): Option =>
  new Option('--loop <number>', 'which loop, from 1 in time order (default: the one that covers most time)')
    .argParser(wholeNumber(1, 1_000_000))
    .conflicts(['from', 'to']);

export const publicUrlOption = (flags: string, description: string): Option =>
  new Option(flags, description)
    .env('STROBE_PUBLIC_URL')
    .argParser(usage((text: string) => (text === '' ? undefined : readPublicAddress(text))));

export const withWindow = (
  command: Command,
  fromHelp = 'start of the window, from the first event: 1.5s, 200ms, 40ns',
): Command =>
  command
    .option('--from <time>', fromHelp, time)
    .option('--to <time>', 'end of the window', time)
    .hook('preAction', () => {
      const { from = 0, to } = command.opts();
      if (from >= to) command.error('error: --from must be earlier than --to.');
    });

export const withTraffic = (command: Command, kindsHelp: string): Command =>
  command
    .option('--kinds <kinds>', `${kindsHelp} (default: ${TRAFFIC_KINDS.join(',')})`, trafficKinds)
    .option('--communicator <name>', 'count only its traffic; a name or a number')
    .option('--algorithm <list>', 'how to model collectives: allreduce=ring,bcast=binomial', algorithms);
