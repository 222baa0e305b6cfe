/** All wait states with their root causes, and the critical path with its profile, against reading the trace. */
import { formatCount } from '../../src/model/quantities';
import { describeCost, medianCost } from '../cost';
import type { Measurement } from '../measurement';
import { prepareProbe } from '../probe';
import { type TraceName, tracePath } from '../traces';
import type { WaitsReport } from '../waitsProbe';

const RUNS = 5;

const analysing = (trace: TraceName, about: string): Measurement => ({
  name: `waits/${trace}`,
  async run() {
    const probe = await prepareProbe<WaitsReport>('waitsProbe');
    const rounds = Array.from({ length: RUNS }, () => probe(tracePath(trace)));
    if (rounds[0].waits === 0) throw new Error('The trace has no waits.');
    const [read, analyse] = (['read', 'analyse'] as const).map((step) =>
      medianCost(rounds.map((round) => round[step])),
    );
    const what = `${formatCount(rounds[0].waits)} waits, their causes and the critical path: ${about}`;
    const met = analyse.seconds < read.seconds;
    return [{ what, strobe: describeCost(analyse), peer: `reading it: ${describeCost(read)}`, goal: '< peer', met }];
  },
});

export const waits: Measurement[] = [
  analysing('otf2-6m', 'OTF2, 6 M events'),
  analysing('otf2-4096-ranks', 'OTF2, 4,096 ranks'),
  analysing('paraver-200mb', 'Paraver, 200 MB'),
];
