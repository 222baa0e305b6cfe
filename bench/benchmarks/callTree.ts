/** The call tree of a whole trace, each way, against reading the trace. */
import { formatCount } from '../../src/model/quantities';
import type { CallTreeReport } from '../callTreeProbe';
import { describeCost, medianCost } from '../cost';
import type { Measurement } from '../measurement';
import { prepareProbe } from '../probe';
import { type TraceName, tracePath } from '../traces';

const RUNS = 5;
const WAYS = { topDown: 'top-down', bottomUp: 'bottom-up' };

const merging = (trace: TraceName, about: string): Measurement => ({
  name: `call-tree/${trace}`,
  async run() {
    const probe = await prepareProbe<CallTreeReport>('callTreeProbe');
    const rounds = Array.from({ length: RUNS }, () => probe(tracePath(trace)));
    const read = medianCost(rounds.map((round) => round.read));
    return (['topDown', 'bottomUp'] as const).map((way) => {
      const cost = medianCost(rounds.map((round) => round[way]));
      const what = `The ${WAYS[way]} tree of ${formatCount(rounds[0].calls)} calls: ${about}`;
      const met = cost.seconds < read.seconds;
      return { what, strobe: describeCost(cost), peer: `reading it: ${describeCost(read)}`, goal: '< peer', met };
    });
  },
});

export const callTree: Measurement[] = [merging('otf2-6m', 'OTF2, 6 M events')];
