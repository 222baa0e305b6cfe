/** Finding the pairs, solving and deriving the aligned trace, against reading the trace. */
import type { ClockModel } from '../../src/engine/api';
import type { ClocksReport } from '../clocksProbe';
import { describeCost, medianCost } from '../cost';
import type { Measurement } from '../measurement';
import { prepareProbe } from '../probe';
import { type TraceName, tracePath } from '../traces';

const RUNS = 5;

const aligning = (trace: TraceName, model: ClockModel, what: string): Measurement => ({
  name: `clocks/${trace}`,
  async run() {
    const probe = await prepareProbe<ClocksReport>('clocksProbe');
    const rounds = Array.from({ length: RUNS }, () => probe(tracePath(trace)));
    const wrong = rounds.find((round) => round.model !== model || round.violationsLeft > 0);
    if (wrong) throw new Error(`The model was ${wrong.model}, and left ${wrong.violationsLeft} violations.`);
    const [read, align] = (['read', 'align'] as const).map((step) => medianCost(rounds.map((round) => round[step])));
    const met = align.seconds < read.seconds;
    return [{ what, strobe: describeCost(align), peer: `reading them: ${describeCost(read)}`, goal: '< peer', met }];
  },
});

export const clocks: Measurement[] = [
  aligning('otf2-offsets', 'offsets', 'Align 1,024 clocks over 1 M messages'),
  aligning('otf2-drift', 'drift', 'The same with drift'),
  aligning('otf2-wobble', 'logical', 'The same with the logical clock'),
];
