import { type ReactNode, useMemo } from 'react';
import { type Durations, durationBin, type Latencies, type LatencyKind, PERCENTILE_ERROR } from '../../../engine/api';
import { formatCount, formatShare } from '../../../model/quantities';
import type { Scope } from '../../../model/scope';
import { formatDuration } from '../../../model/time';
import { Spark } from '../../charts/durations';
import { Awaited, Placeholder } from '../../controls/Contained';
import { nameWords } from '../../state/lookups';
import { revealLane } from '../../state/reveal';
import { useScope } from '../../state/scope';
import { setView, useTrace, useView } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import { useNameColour } from '../../theme/colourBy';
import { usePalette } from '../../theme/colours';
import { LatencyPlots } from './LatencyPlots';
import { Part } from './Part';
import { amountColumn, type Column, SortedTable } from './SortedTable';

const WORDS: Record<LatencyKind, { head: string; noun: string }> = {
  syscalls: { head: 'Call', noun: 'call' },
  interrupts: { head: 'Interrupt', noun: 'interrupt' },
  requests: { head: 'Request', noun: 'request' },
  wakeups: { head: 'Woken thread', noun: 'wake-up' },
};

type Row = Durations & { label: string; name?: number; lane?: number };

const SPARK_WIDTH = 64;
const LEAST_SPARK_BARS = 12;

const percentile = (title: string, key: 'p50Ns' | 'p90Ns' | 'p99Ns', spare?: number) =>
  amountColumn<Row>(title, (row) => row[key], formatDuration, {
    width: 60,
    spare,
    hint: `Approximate: within ${formatShare(PERCENTILE_ERROR)}`,
  });

const NUMBERS: Column<Row>[] = [
  amountColumn('Count', ({ count }) => count, formatCount, { width: 74 }),
  amountColumn('Total', ({ totalNs }) => totalNs, formatDuration, { width: 64, hasBar: true }),
  amountColumn('Mean', ({ totalNs, count }) => totalNs / count, formatDuration, { width: 60, spare: 2 }),
  percentile('~50%', 'p50Ns'),
  percentile('~90%', 'p90Ns', 3),
  percentile('~99%', 'p99Ns', 1),
  amountColumn('Max', ({ maxNs }) => maxNs, formatDuration, { width: 60 }),
];

function LatencyView({ of, scope, latencies }: { of: LatencyKind; scope: Scope; latencies: Latencies }): ReactNode {
  const [{ info }, label, nameColour, palette] = [useTrace(), useView('latency'), useNameColour(), usePalette()];
  const { all, rows, uncertain } = latencies;
  const { head, noun } = WORDS[of];
  const total = useMemo((): Row => ({ ...all, label: `All ${noun}s` }), [all, noun]);
  if (rows.length === 0) {
    const table = <Placeholder>No {noun} begins in the scope.</Placeholder>;
    return <Part name="latency" {...{ uncertain, table }} />;
  }
  const chosen: Row = rows.find((row) => row.label === label) ?? total;
  const colourOf = ({ name }: Row) => (name === undefined ? palette.accent : nameColour(name));
  const low = durationBin(all.floorNs);
  const spark: Column<Row> = {
    title: 'Spread',
    hint: `Durations from ${formatDuration(all.minNs)} to ${formatDuration(all.maxNs)}, on a logarithmic axis`,
    width: SPARK_WIDTH + 14,
    spare: 4,
    saved: [['Min (ns)', ({ minNs }) => minNs]],
    cell: (row) => (
      <Spark
        counts={row.histogram}
        firstBar={Math.max(0, durationBin(row.floorNs) - low)}
        bars={Math.max(LEAST_SPARK_BARS, all.histogram.length)}
        width={SPARK_WIDTH}
        colour={colourOf(row)}
        label={`Durations from ${formatDuration(row.minNs)} to ${formatDuration(row.maxNs)}`}
      />
    ),
  };
  const choose = (row: Row) => {
    const isNew = row !== chosen && row !== total;
    // A row of one lane shows that lane, and a row of one name brings the name out on all lanes.
    const highlight = isNew && row.lane === undefined && row.name !== undefined ? nameWords(info, row.name) : [];
    setView({ latency: isNew ? row.label : undefined, highlight });
    if (isNew && row.lane !== undefined) revealLane(info, row.lane);
  };
  const table = (
    <SortedTable<Row>
      label="Latencies"
      {...{ head, rows, total }}
      columns={[...NUMBERS, spark]}
      isChosen={(row) => row === chosen}
      onChoose={choose}
    />
  );
  const { floorNs, maxNs } = chosen;
  return (
    <Part name="latency" {...{ uncertain, table }}>
      <LatencyPlots
        key={chosen.label}
        request={{ scope, of, floorNs, maxNs, label: chosen === total ? undefined : chosen.label }}
        title={chosen.label}
        noun={noun}
        colour={colourOf(chosen)}
      />
    </Part>
  );
}

export function LatencyPart({ of }: { of: LatencyKind }): ReactNode {
  const scope = useScope();
  const answer = useAnalysis('latencies', { scope, of });
  return <Awaited answer={answer}>{(latencies) => <LatencyView {...{ of, scope, latencies }} />}</Awaited>;
}
