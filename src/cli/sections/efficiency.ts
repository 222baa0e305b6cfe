import {
  ACCEPTABLE,
  caveats,
  type Efficiency,
  factorTree,
  formatFactor,
  hasEfficiency,
  type IdealReplay,
  type Model,
  modelOf,
} from '../../engine/api';
import { isFrameworkRun, WITHOUT_MPI } from '../../model/gpu';
import { type Scope, scopeRanges, type TimeRange } from '../../model/scope';
import { formatDuration } from '../../model/time';
import { printable, table } from '../terminal';
import { headed, type Section, type Subject } from './section';

interface Measured {
  times: Efficiency;
  replay: IdealReplay;
  model: Model;
}

async function measure({ engine, trace }: Subject, scope: Scope): Promise<Measured> {
  const [times, replay] = await Promise.all([
    engine.analyse(trace.handle, 'efficiency', { scope }),
    engine.analyse(trace.handle, 'idealReplay', { scope }),
  ]);
  return { times, replay, model: modelOf(times, replay.idealNs) };
}

/** Six decimals, and `null` for a factor that has no time to divide by. */
const rounded = (model: Model): object =>
  JSON.parse(JSON.stringify(model, (_, value) => (typeof value === 'number' ? Math.round(value * 1e6) / 1e6 : value)));

const toJson = ({ times, replay, model }: Measured): object => ({
  ...rounded(model),
  runNs: Math.round(times.runNs),
  meanUsefulNs: Math.round(times.useful.meanNs),
  maxUsefulNs: Math.round(times.useful.maxNs),
  idealNs: replay.idealNs === undefined ? undefined : Math.round(replay.idealNs),
  ranks: times.ranks.lane.length,
  threads: times.threadCount,
  notes: [...caveats(times), ...replay.doubts],
});

function toLines(whole: Measured, part?: Measured & TimeRange): string[] {
  const trees = (part ? [whole, part] : [whole]).map(({ model, times }) => factorTree(model, times.threading));
  const cell = (value: number) => `${formatFactor(value)} ${value < ACCEPTABLE ? '!' : ' '}`;
  const rows = trees[0].map(({ label, depth }, i) => [
    `${'  '.repeat(depth)}${label}`,
    ...trees.map((tree) => cell(tree[i].value)),
  ]);
  const { idealNs, doubts } = whole.replay;
  const split = idealNs === undefined ? 'No split into serialisation and transfer' : 'The split is unsure';
  return headed(`Efficiency (! is below ${100 * ACCEPTABLE}%)`, [
    ...table(part ? [['', 'Whole trace  ', 'Init to Finalize  '], ...rows] : rows),
    ...(part
      ? [`MPI_Init ends at ${formatDuration(part.startNs)}, and MPI_Finalize starts at ${formatDuration(part.endNs)}.`]
      : []),
    ...caveats(whole.times),
    ...(doubts.length > 0 ? [printable(`${split}. ${doubts.join(' ')}`)] : []),
  ]);
}

export const efficiencySection: Section = {
  applies: hasEfficiency,
  async compute(subject) {
    const { scope, trace } = subject;
    if (isFrameworkRun(trace.info)) return { json: null, lines: () => [`No efficiencies: ${WITHOUT_MPI}`] };
    if (!hasEfficiency(trace.info) || scopeRanges(trace.info, scope).length === 0) {
      return { json: null, lines: () => ['Efficiency: the trace has no ranks that compute.'] };
    }
    const whole = await measure(subject, scope);
    const window = scope.ranges ? undefined : whole.times.initToFinalize;
    const part = window && { ...(await measure(subject, { ...scope, ranges: [window] })), ...window };
    const initToFinalize = part && {
      ...toJson(part),
      startNs: Math.round(part.startNs),
      endNs: Math.round(part.endNs),
    };
    return { json: { ...toJson(whole), initToFinalize }, lines: () => toLines(whole, part) };
  },
};
