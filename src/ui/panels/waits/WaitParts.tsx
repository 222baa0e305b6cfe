/** The parts of the tab that sum waits. A row leads to its worst case. */
import { type ReactNode, useMemo } from 'react';
import { type LaneWaits, regionText, WAIT_LABELS, WAIT_PATTERNS, type WaitSum, type Waits } from '../../../engine/api';
import { fullLaneName } from '../../../model/lanes';
import { formatCount, formatShare } from '../../../model/quantities';
import { formatDuration, formatInstant } from '../../../model/time';
import { NONE } from '../../../model/trace';
import { revealLane } from '../../state/reveal';
import { useScope } from '../../state/scope';
import { useTrace } from '../../state/store';
import { useNameColour } from '../../theme/colourBy';
import { usePalette } from '../../theme/colours';
import { amountColumn, SortedTable } from '../system/SortedTable';
import { textColumn, timeColumns, withDistinctLabels } from './columns';
import { goToDelay, goToWait } from './goTo';
import { usePatternColours } from './patterns';
import { RankBars } from './RankBars';

const RANKS_TIME = 'all ranks’ time in the scope';

const mainPattern = ({ byPattern }: WaitSum): number => byPattern.indexOf(Math.max(...byPattern));

export function ByRank({ waits }: { waits: Waits }): ReactNode {
  const [{ info }, colours, palette] = [useTrace(), usePatternColours(), usePalette()];
  // A rank outside the scope is listed for what it causes, and may well wait too.
  const hasAllLanes = !useScope().lanes;
  const formatWaiting = (ns: number) => (ns > 0 || hasAllLanes ? formatDuration(ns) : '–');
  const showCause = ({ lane }: LaneWaits) => {
    const cause = waits.causes.find((each) => each.lane === lane);
    if (cause) goToDelay(info, cause.worst);
    else revealLane(info, lane);
  };
  const showWait = (row: LaneWaits) => (row.worst ? goToWait(info, row.worst) : showCause(row));
  const rows = useMemo(() => {
    const labelled = waits.lanes.map((of) => ({ of, label: fullLaneName(info.lanes, of.lane) }));
    return withDistinctLabels(labelled).sort((a, b) => b.of.ns - a.of.ns);
  }, [waits, info]);
  return (
    <>
      <SortedTable<(typeof rows)[number]>
        label="Waiting by rank"
        head="Rank"
        rows={rows}
        columns={[
          amountColumn('Waits', ({ of }) => of.ns, formatWaiting, {
            hasBar: true,
            width: 84,
            saved: [['Waits (ns)', ({ of: { ns } }) => (ns > 0 || hasAllLanes ? ns : undefined)]],
          }),
          amountColumn('Causes', ({ of }) => of.causedNs, formatDuration, {
            width: 84,
            hint: 'The waiting, of any rank, whose root cause is this one',
          }),
        ]}
        onChoose={({ of }) => showWait(of)}
      />
      <div className="waits-plots">
        <RankBars
          title="Who waits"
          note="by pattern"
          rows={waits.lanes}
          parts={WAIT_PATTERNS.map((pattern, i) => ({
            label: WAIT_LABELS[pattern],
            colour: colours[i],
            nsOf: ({ byPattern }: LaneWaits) => byPattern[i],
          }))}
          onPick={showWait}
        />
        <RankBars
          title="Who causes it"
          note="by root cause"
          rows={waits.lanes}
          parts={[{ label: 'Waiting that it causes', colour: palette.muted, nsOf: ({ causedNs }) => causedNs }]}
          onPick={showCause}
        />
      </div>
    </>
  );
}

export function ByCall({ waits: { calls, laneTimeNs } }: { waits: Waits }): ReactNode {
  const [{ info }, colours] = [useTrace(), usePatternColours()];
  const rows = withDistinctLabels(
    calls.map((call) => ({
      ...call,
      label: `${info.names[call.name].text}${call.place ? ` in ${call.place}` : ''}`,
      colour: colours[mainPattern(call)],
    })),
  );
  return (
    <SortedTable<(typeof rows)[number]>
      label="Waiting by call"
      head="Call"
      rows={rows}
      columns={[
        ...timeColumns('Waiting', laneTimeNs, RANKS_TIME),
        amountColumn('Waits', ({ count }) => count, formatCount, { width: 76 }),
        amountColumn('Longest', ({ worst }) => (worst ? worst.endNs - worst.startNs : 0), formatDuration, {
          width: 80,
        }),
      ]}
      onChoose={({ worst }) => worst && goToWait(info, worst)}
    />
  );
}

export function ByCause({ waits: { causes, causeCount, laneTimeNs } }: { waits: Waits }): ReactNode {
  const [{ info }, nameColour] = [useTrace(), useNameColour()];
  const rows = withDistinctLabels(
    causes.map((cause) => ({
      ...cause,
      label: `${fullLaneName(info.lanes, cause.lane)}: ${regionText(info, cause.name)}`,
      colour: cause.name === NONE ? 'transparent' : nameColour(cause.name),
    })),
  );
  return (
    <SortedTable<(typeof rows)[number]>
      label="Root causes of waiting"
      head={
        causeCount > causes.length
          ? `Rank and region: the costliest ${formatCount(causes.length)} of ${formatCount(causeCount)}`
          : 'Rank and region'
      }
      rows={rows}
      columns={[
        textColumn('At worst, late for', 220, ({ worst: { wait, place } }) =>
          [info.names[wait.causeName].text, place].filter(Boolean).join(' in '),
        ),
        ...timeColumns('Causes', laneTimeNs, RANKS_TIME),
        amountColumn('Passed on', ({ ns, passedOnNs }) => passedOnNs / ns, formatShare, {
          width: 84,
          hint: 'The part that reaches the waiting rank through the waits of others',
        }),
      ]}
      onChoose={({ worst }) => goToDelay(info, worst)}
    />
  );
}

export function Longest({ waits: { longest } }: { waits: Waits }): ReactNode {
  const [{ info }, colours] = [useTrace(), usePatternColours()];
  const rows = withDistinctLabels(
    longest.map((wait) => ({
      ...wait,
      label: `${fullLaneName(info.lanes, wait.lane)} at ${formatInstant(wait.startNs, (wait.endNs - wait.startNs) / 10)}`,
      colour: colours[WAIT_PATTERNS.indexOf(wait.pattern)],
    })),
  );
  return (
    <SortedTable<(typeof rows)[number]>
      label="Longest waits"
      head="Wait"
      rows={rows}
      columns={[
        textColumn('Pattern', 110, ({ pattern }) => WAIT_LABELS[pattern]),
        textColumn('In', 130, ({ name }) => info.names[name].text),
        textColumn('For', 110, ({ causeLane }) => fullLaneName(info.lanes, causeLane)),
        amountColumn('Length', ({ startNs, endNs }) => endNs - startNs, formatDuration, {
          hasBar: true,
          width: 96,
          saved: [
            ['Start (ns)', ({ startNs }) => startNs],
            ['Length (ns)', ({ startNs, endNs }) => endNs - startNs],
          ],
        }),
      ]}
      onChoose={(wait) => goToWait(info, wait)}
    />
  );
}
