/** Finding the loops, against reading the trace and against a trace a tenth as long. */
import { median } from '../../src/analysis/iterations/robust';
import type { LoopsReport } from '../loopsProbe';
import type { Measurement } from '../measurement';
import { prepareProbe } from '../probe';
import { tracePath } from '../traces';
import { formatSeconds } from '../wallTime';

const RUNS = 5;

export const loops: Measurement[] = [
  {
    name: 'loops/otf2-10m-spans',
    async run() {
      const probe = await prepareProbe<LoopsReport>('loopsProbe');
      const paths = [tracePath('otf2-10m-spans'), tracePath('otf2-1m-spans')];
      const rounds = Array.from({ length: RUNS }, () => paths.map((path) => probe(path)));
      if (rounds.flat().some(({ iterations }) => iterations.length !== 1))
        throw new Error('The one loop was not found.');
      const [large, small] = paths.map((_, i) => median(rounds.map((round) => round[i].detectSeconds)));
      const read = median(rounds.map(([{ readSeconds }]) => readSeconds));
      const against = (seconds: number) => `${formatSeconds(large)} (${(large / seconds).toFixed(2)} ×)`;
      return [
        {
          what: 'Find the loops of 10 M spans',
          strobe: against(read),
          peer: `reading them: ${formatSeconds(read)}`,
          goal: '< peer',
          met: large < read,
        },
        {
          what: 'The same against a tenth of the calls',
          strobe: against(small),
          peer: `1 M spans: ${formatSeconds(small)}`,
          goal: '≤ 12 × peer',
          met: large <= 12 * small,
        },
      ];
    },
  },
];
