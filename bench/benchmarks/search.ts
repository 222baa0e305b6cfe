/** Searching, with its count and its marks on the overview, against loading the trace as the page does. */
import { formatCount } from '../../src/model/quantities';
import { describeCost, medianCost } from '../cost';
import type { Measurement } from '../measurement';
import { prepareProbe } from '../probe';
import type { SearchReport } from '../searchProbe';
import { type TraceName, tracePath } from '../traces';

const RUNS = 5;

const searching = (trace: TraceName, about: string, queries: string[]): Measurement => ({
  name: `search/${trace}`,
  async run() {
    const probe = await prepareProbe<SearchReport>('searchProbe');
    const rounds = Array.from({ length: RUNS }, () => probe(tracePath(trace), ...queries));
    const read = medianCost(rounds.map((round) => round.read));
    return queries.map((query, i) => {
      const { matches } = rounds[0].searches[i];
      if (matches === 0) throw new Error(`${query} finds nothing.`);
      const cost = medianCost(rounds.map(({ searches }) => searches[i].cost));
      return {
        what: `Searching for \`${query}\`, ${formatCount(matches)} found: ${about}`,
        strobe: describeCost(cost),
        peer: `loading it: ${describeCost(read)}`,
        goal: '≤ peer / 5',
        met: cost.seconds <= read.seconds / 5,
      };
    });
  },
});

export const search: Measurement[] = [
  searching('otf2-10m-spans', 'OTF2, 10 M spans', ['wait', '/^MPI_I.*[dv]$/', '/./', 'dur>20us', 'message.bytes>1000']),
  searching('chrome-10m-spans', 'Chrome JSON, 10 M spans with arguments', [
    'softmax',
    'bfloat',
    '/^c10::/',
    '"External id"=12345',
  ]),
];
