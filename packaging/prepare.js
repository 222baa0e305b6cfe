// npm runs this before it packs, and for an install from a git URL, which runs no other script of ours. It also runs it
// on every `npm ci` and `npx strobe` in the checkout, where a build would only be in the way.
import { execSync } from 'node:child_process';

const { npm_command: command, npm_config_local_prefix: project } = process.env;

if (command === 'pack' || command === 'publish' || project !== process.cwd()) {
  // Standard output is for the name of the tarball.
  execSync('npm run build', { stdio: ['ignore', process.stderr, process.stderr] });
}
