/** Reading a trace and reporting on it, against programs that only pass over it. */
import type { Measurement } from '../measurement';
import { probeCommand } from '../probe';
import { tracePath } from '../traces';
import { type Command, type Peer, raceAgainst, strobeCommand } from '../wallTime';

const SUM_STATES = '$1 == 1 { total[$8] += $7 - $6 } END { for (state in total) print state, total[state] }';

export const reportCommand = (path: string): Command =>
  strobeCommand('report', path, '--only', 'summary,profile,matrix', '--json');

export const reading: Measurement[] = [
  {
    name: 'read/paraver-200mb',
    async run() {
      const path = tracePath('paraver-200mb');
      const peer: Peer = {
        label: 'mawk, summing states',
        command: ['mawk', '-F:', SUM_STATES, path],
        debianPackage: 'mawk',
      };
      const asThePageDoes = (await probeCommand('memoryProbe'))(path);
      const whole = raceAgainst('The same with its counters and all indexes', asThePageDoes, peer, 0.75);
      return [
        raceAgainst('Report on 200 MB of Paraver', reportCommand(path), peer, 0.75),
        { ...whole, goal: '–', met: undefined },
      ];
    },
  },
  {
    name: 'read/otf2-6m',
    run() {
      const path = tracePath('otf2-6m');
      const peer: Peer = {
        label: 'otf2-print --silent',
        command: ['otf2-print', '--silent', path],
        debianPackage: 'otf2-tools',
      };
      return [raceAgainst('Report on 6 M OTF2 events', reportCommand(path), peer, 2.5)];
    },
  },
  {
    name: 'read/paje-50mb',
    run() {
      const path = tracePath('paje-50mb');
      const peer: Peer = { label: 'pj_dump --quiet', command: ['pj_dump', '--quiet', path], debianPackage: 'pajeng' };
      return [raceAgainst('Report on 50 MB of Pajé', reportCommand(path), peer, 0.75)];
    },
  },
  {
    name: 'read/perfetto',
    run() {
      const race = (what: string, path: string, keys: string) => {
        const peer: Peer = {
          label: 'protoc --decode_raw',
          command: ['sh', '-c', 'protoc --decode_raw < "$0" > /dev/null', path],
          debianPackage: 'protobuf-compiler',
          program: 'protoc',
        };
        return raceAgainst(what, strobeCommand('report', path, '--only', keys, '--json'), peer, 0.75);
      };
      return [
        race('Report on 3 M Perfetto track events', tracePath('perfetto-3m'), 'summary,profile'),
        race('Report on compact Perfetto scheduling of 32 CPUs', tracePath('perfetto-sched'), 'summary,cpu'),
      ];
    },
  },
];
