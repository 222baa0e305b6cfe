import { type Command, Option } from 'commander';
import { LAUNCHER_FORMATS, PLACEMENT_METHODS } from '../../engine/api';
import { memoryOption } from '../memory';
import { RUN_OPTION, withTraffic, withWindow, workersOption } from './shared';

export function addPlaceCommand(program: Command): void {
  const command = program
    .command('place')
    .description('map ranks to cores so that those that talk most sit closest, and write the file for a launcher')
    .argument('<path...>', 'a trace, monitoring output, or a matrix as lines of "source target bytes"')
    .option('--topology <machine>', '4x2x8, "4x package:2 core:8" or 4xnode.xml (default: the nodes of the input)');
  withWindow(command);
  withTraffic(command, 'the traffic that counts');
  command
    .addOption(new Option('--method <name>', 'how to map').choices(PLACEMENT_METHODS).default('multilevel'))
    .option('-o, --output <file>', 'write the placement, by default as an Open MPI rankfile')
    .addOption(
      new Option('--format <name>', "the launcher's file; without -o, it is printed").choices(LAUNCHER_FORMATS),
    )
    .option('--hosts <list>', 'a,b,c or node[01-04] or a host file (default: those of the input, or +n0, +n1, …)')
    .option(...RUN_OPTION)
    .addOption(memoryOption())
    .addOption(workersOption())
    .option('--json', 'print one JSON object')
    .addHelpText(
      'after',
      '\nExamples:\n  strobe place scorep-run/ -o rankfile\n  strobe place matrix.txt --topology 4xnode.xml --hosts "cn[1-4]" --format slurm -o hosts',
    )
    .action(async (paths, options) => (await import('../place')).place(paths, options));
}
