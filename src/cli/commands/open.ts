import type { Command } from 'commander';
import { publicUrlOption, wholeNumber } from './shared';

export function addOpenCommand(program: Command): void {
  program
    .command('open')
    .description('serve the app and these files on this machine alone, and open the browser')
    .argument('[path...]', 'trace files, folders or archives')
    .option('--port <number>', 'the port to listen on (default: any that is free)', wholeNumber(0, 65535))
    .addOption(
      publicUrlOption('--public-url <url>', 'a copy of the app that others can reach, for the links that Share makes'),
    )
    .option('--no-browser', 'only print the address, and the ssh line that reaches it from elsewhere')
    .action(async (paths, options) => (await import('../open')).open(paths, options));
}
