import {
  type ChargeGroup,
  GPU_STATES,
  type GpuSplit,
  groupCharges,
  hiddenShare,
  hostDelayText,
  idleNs,
  meanSplit,
  OPERATOR_LEVELS,
  splitOf,
  tracedNs,
} from '../../engine/api';
import { gpuName, hasGpuWork } from '../../model/gpu';
import { formatCount, formatShare } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import { NONE } from '../../model/trace';
import { table } from '../terminal';
import { headed, type Section } from './section';

const MOST_LISTED = 100;
const ROWS_PRINTED = 8;
const GPUS_PRINTED = 16;
const LONGEST_LABEL = 64;

const splitJson = (split: GpuSplit) => ({
  tracedNs: Math.round(tracedNs(split)),
  ...Object.fromEntries(GPU_STATES.map((state) => [`${state}Ns`, Math.round(split[state])])),
  idleNs: Math.round(idleNs(split)),
});

const groupsJson = (groups: ChargeGroup[]) =>
  groups.slice(0, MOST_LISTED).map(({ label, count, ns }) => ({ name: label, count, ns: Math.round(ns) }));

const shortened = (text: string): string =>
  text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text;

function splitRow(label: string, split: GpuSplit): string[] {
  const { compute, overlap, communication, copy, awaitingHost } = split;
  const shares = [compute, overlap, communication, copy, idleNs(split), awaitingHost].map((ns) => ns / tracedNs(split));
  const cells = [...shares, hiddenShare(split)].map((share) => (Number.isNaN(share) ? '–' : formatShare(share)));
  return [label, formatDuration(tracedNs(split)), ...cells];
}

const groupLines = (head: string, groups: ChargeGroup[]): string[] => [
  '',
  ...table([
    [head, 'Runs', 'GPU time'],
    ...groups
      .slice(0, ROWS_PRINTED)
      .map(({ label, count, ns }) => [shortened(label), formatCount(count), formatDuration(ns)]),
  ]),
];

export const gpuSection: Section = {
  applies: hasGpuWork,
  async compute({ engine, trace: { handle, info }, scope, structure }) {
    if (!hasGpuWork(info)) return { json: null, lines: () => ['GPU: the trace has no kernels.'] };
    const lengthOf = ({ startNs, endNs }: { startNs: number; endNs: number }) => endNs - startNs;
    const [loop] = (await structure()).loops.toSorted((a, b) => lengthOf(b) - lengthOf(a));
    // An excerpt knows of iterations that it has no records of.
    const boundariesNs = info.excerpt ? undefined : loop?.boundariesNs;
    const [{ gpus, iterations }, delays, innermost, outermost] = await Promise.all([
      engine.analyse(handle, 'gpuTime', { scope, boundariesNs }),
      engine.analyse(handle, 'hostDelays', { scope }),
      ...OPERATOR_LEVELS.map((level) => engine.analyse(handle, 'gpuCharges', { scope, level })),
    ]);
    const mean = meanSplit(gpus.map(({ split }) => split));
    const [operators, kernels] = [groupCharges(info, innermost, 'operator'), groupCharges(info, innermost, 'kernel')];
    const json = {
      mean: splitJson(mean),
      gpus: gpus.map(({ lane, split, waitingNs }) => ({
        name: gpuName(info.lanes, lane),
        rank: info.lanes[lane].rank === NONE ? null : info.lanes[lane].rank,
        ...splitJson(split),
        waitingNs: Math.round(waitingNs),
      })),
      iterations: Array.from(iterations?.compute ?? [], (_, i) => ({
        startNs: Math.round(loop.boundariesNs[i]),
        ...splitJson(splitOf((state) => iterations?.[state][i] ?? 0)),
      })),
      operators: groupsJson(operators),
      outermostOperators: groupsJson(groupCharges(info, outermost, 'operator')),
      kernels: groupsJson(kernels),
      hostDelays: delays
        .slice(0, MOST_LISTED)
        .map(({ name, ns }) => ({ name: hostDelayText(info, name), ns: Math.round(ns) })),
    };
    const delayRows = delays
      .slice(0, ROWS_PRINTED)
      .map(({ name, ns }) => [shortened(hostDelayText(info, name)), formatDuration(ns)]);
    const lines = () =>
      headed('GPU', [
        ...table([
          ['', 'Traced', 'Compute', 'Overlap', 'Communication', 'Copy', 'Idle', 'for the host', 'Hidden'],
          ...gpus.slice(0, GPUS_PRINTED).map(({ lane, split }) => splitRow(gpuName(info.lanes, lane), split)),
          ...(gpus.length > 1 ? [splitRow(`Mean of ${formatCount(gpus.length)}`, mean)] : []),
        ]),
        ...groupLines('Operator', operators),
        ...groupLines('Kernel or copy', kernels),
        ...(delayRows.length > 0 ? ['', ...table([['While a GPU waits, the host is in', 'Time'], ...delayRows])] : []),
      ]);
    return { json, lines };
  },
};
