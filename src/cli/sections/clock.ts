import {
  type ClockPair,
  type ClockRepair,
  type Clocks,
  describeRepair,
  describeTie,
  describeViolations,
  formatDrift,
  formatOffset,
  hasSeveralHosts,
  mayHavePairs,
  type TraceInfo,
} from '../../engine/api';
import { fullLaneName } from '../../model/lanes';
import { counted, formatCount } from '../../model/quantities';
import { formatDuration, formatInstant } from '../../model/time';
import { printable, table } from '../terminal';
import { headed, type Section } from './section';

const MOST_ROWS = 12;

const outlierJson = ({ lanes }: TraceInfo, { kind, causeLane, effectLane, recorded }: ClockPair) => ({
  kind,
  from: fullLaneName(lanes, causeLane),
  to: fullLaneName(lanes, effectLane),
  causeNs: Math.round(recorded.causeNs),
  effectNs: Math.round(recorded.effectNs),
});

/** JSON has no infinity, so a bound that nothing sets becomes null. */
function repairJson(info: TraceInfo, { model, reference, clocks, outliers, outlierCount }: ClockRepair): object {
  return {
    model,
    reference: clocks[reference].name,
    offsets: clocks.map(({ name, loNs, hiNs, offsetNs, driftPpm, largestShiftNs, anchor, tie }) => {
      return {
        name,
        loNs,
        hiNs,
        offsetNs,
        driftPpm,
        largestShiftNs: Math.round(largestShiftNs),
        against: clocks[anchor].name,
        tie,
      };
    }),
    outlierCount,
    outliers: outliers.map((pair) => outlierJson(info, pair)),
  };
}

function offsetLines(repair: ClockRepair): string[] {
  const { model, clocks } = repair;
  const shown =
    clocks.length > MOST_ROWS
      ? clocks.toSorted((a, b) => Math.abs(b.offsetNs) - Math.abs(a.offsetNs)).slice(0, MOST_ROWS)
      : clocks;
  const [drifts, isLogical] = [model !== 'offsets', model === 'logical'];
  const rows = shown.map((clock) => [
    clock.name,
    formatOffset(clock.offsetNs),
    ...(isLogical ? [formatDuration(clock.largestShiftNs)] : [formatOffset(clock.loNs), formatOffset(clock.hiNs)]),
    ...(drifts ? [formatDrift(clock.driftPpm)] : []),
    describeTie(clock, repair),
  ]);
  const heading = [
    'Clock',
    'Offset',
    ...(isLogical ? ['Largest shift'] : ['At least', 'At most']),
    ...(drifts ? ['Drift'] : []),
    '',
  ];
  const rest = clocks.length - shown.length;
  return [...table([heading, ...rows]), ...(rest > 0 ? [`and ${counted(rest, 'clock')} with smaller offsets`] : [])];
}

function toLines(info: TraceInfo, clocks: Clocks, leftByAligning: number | undefined): string[] {
  const { pairs, violations, repair } = clocks;
  if (!repair)
    return [
      hasSeveralHosts(info)
        ? 'No TCP segment was seen on two hosts, so their clocks cannot be compared.'
        : 'Nothing in the trace compares two clocks.',
    ];
  if (violations === 0) return [`No violation in ${counted(pairs, 'pair')} of events whose order is known.`];
  const outliers = repair.outliers.slice(0, MOST_ROWS).map((pair) => {
    const { kind, from, to, causeNs, effectNs } = outlierJson(info, pair);
    return printable(
      `Left out: ${kind} from ${from} at ${formatInstant(causeNs)} to ${to} at ${formatInstant(effectNs)}`,
    );
  });
  const found = `As recorded, ${describeViolations(clocks)} (of ${counted(pairs, 'pair')}).`;
  if (repair.model === 'none') return [found, describeRepair(repair), ...outliers];
  const state =
    leftByAligning === undefined
      ? 'This report uses the recorded times. Add --align to correct them.'
      : `This report uses aligned times. Violations left: ${formatCount(leftByAligning)}.`;
  return [found, state, describeRepair(repair), ...offsetLines(repair), ...outliers];
}

/** Always of the whole trace, since aligning is. */
export const clockSection: Section = {
  applies: mayHavePairs,
  needsFieldsOf: hasSeveralHosts,
  async compute({ engine, trace }) {
    const { handle, info } = trace.recorded ?? trace;
    const [clocks, aligned] = await Promise.all([
      engine.analyse(handle, 'clocks', { repair: true }),
      trace.recorded && engine.analyse(trace.handle, 'clocks', { repair: false }),
    ]);
    const { pairs, violations, repair } = clocks;
    return {
      json: {
        pairs,
        violations: aligned?.violations ?? violations,
        recordedViolations: violations,
        aligned: aligned !== undefined,
        ...(repair
          ? repairJson(info, repair)
          : { model: 'none', reference: null, offsets: [], outlierCount: 0, outliers: [] }),
      },
      lines: () => headed('Clocks', toLines(info, clocks, aligned?.violations)),
    };
  },
};
