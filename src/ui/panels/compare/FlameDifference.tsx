import { max } from 'd3';
import { type ReactNode, useMemo } from 'react';
import {
  callTracks,
  formatChange,
  nodeOfPath,
  OUTSIDE_CALLS,
  pathOfNode,
  ROOT,
  type Side,
  signed,
  type TreeChange,
} from '../../../engine/api';
import { formatQuantity } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { FlameGraph } from '../../charts/FlameGraph';
import { Ramp } from '../../charts/legends';
import { Awaited, Placeholder } from '../../controls/Contained';
import { Select } from '../../controls/Select';
import { TipText } from '../../controls/Tooltip';
import { engine, setView, useTrace, useView } from '../../state/store';
import { usePalette } from '../../theme/colours';
import { changeColour } from './colours';
import { toggleName } from './goTo';
import { treeWorkers } from './treeWorkers';
import type { Chosen, Compared } from './useComparison';
import { useWork } from './useWork';

const trackNames = ({ info }: Chosen): string[] => callTracks(info).map((track) => info.tracks[track].name);

async function treeOf({ trace, info }: Chosen, side: Side, name: string, signal: AbortSignal) {
  const tracks = callTracks(info);
  const track = tracks.find((own) => info.tracks[own].name === name) ?? tracks[0];
  const tree = await engine.analyse(trace.handle, 'callTree', { scope: { ranges: side.ranges }, track }, signal);
  return { tree, shares: treeWorkers(info, track, side.workers) * side.iterations, durationNs: side.durationNs.mean };
}

interface Props {
  tree: TreeChange;
  unit: string;
  /** A difference up to this gives only a pale colour, even if it is the greatest. */
  noiseNs: number;
  choice: ReactNode;
}

function Graph({ tree, unit, noiseNs, choice }: Props): ReactNode {
  const [open, palette, path] = [useTrace(), usePalette(), useView('comparePath')];
  const [before, after] = tree.totalNs;
  const widths = useMemo(() => before.map((ns, node) => ns + after[node]), [before, after]);
  const focus = useMemo(() => nodeOfPath(tree, path), [tree, path]);
  const mostNs = useMemo(
    () => Math.max(2 * noiseNs, max(before, (ns, node) => Math.abs(after[node] - ns)) ?? 0),
    [before, after, noiseNs],
  );
  const rootText = `All lanes, in ${unit}`;
  const textOf = (node: number) => (node === ROOT ? rootText : tree.texts[tree.text[node]]);
  const differenceOf = (node: number) => signed(Math.round(after[node] - before[node]), formatDuration);
  const line = (label: string, [from, to]: Float64Array[], node: number, format: (value: number) => string) =>
    from[node] + to[node] > 0 &&
    `${label}: ${format(from[node])} in A, ${format(to[node])} in B (${formatChange({ before: from[node], after: to[node] })})`;
  const tip = (node: number) => (
    <TipText
      title={`${textOf(node)}: ${differenceOf(node)}`}
      lines={[
        line('Total', tree.totalNs, node, formatDuration),
        node !== ROOT && line('Self', tree.selfNs, node, formatDuration),
        line('Calls', tree.count, node, formatQuantity),
        `In ${unit}, for one rank or worker with its threads`,
      ]}
    />
  );
  const note = (
    <>
      {choice}
      <span className="clip">Width is the time in A and B together</span>
      <Ramp
        low={signed(-mostNs, formatDuration)}
        high={`${signed(mostNs, formatDuration)} in B`}
        colours={(fraction) => changeColour(palette, 2 * fraction - 1)}
      />
    </>
  );
  return (
    <FlameGraph
      {...{ tree, widths, rootText, focus, tip, note }}
      label="Differential flame graph"
      title="B against A"
      colourOf={(node) => changeColour(palette, (after[node] - before[node]) / mostNs || 0)}
      amountOf={differenceOf}
      onFocus={(node) => setView({ comparePath: pathOfNode(tree, node) })}
      onOpen={(node) => textOf(node) !== OUTSIDE_CALLS && toggleName(open, textOf(node))}
    />
  );
}

export function FlameDifference({ sides, comparison }: Compared): ReactNode {
  const [open, wanted] = [useTrace(), useView('compareTrack')];
  const [first, second] = sides.map(trackNames);
  const shared = first.filter((name) => second.includes(name));
  const track = shared.find((name) => name === wanted) ?? shared[0] ?? '';
  const canJoin = first.length > 0 && second.length > 0 && comparison.time;
  const join = async (signal: AbortSignal) => {
    const trees = [comparison.before, comparison.after].map((side, i) => treeOf(sides[i], side, track, signal));
    return engine.analyse(open.handle, 'treeChange', { sides: await Promise.all(trees) }, signal);
  };
  const answer = useWork(canJoin ? join : undefined, [comparison, track]);
  if (!canJoin) return <Placeholder>A flame graph takes timed calls on both sides.</Placeholder>;
  const choice = shared.length > 1 && (
    <Select
      label="Track"
      value={track}
      options={shared.map((name) => ({ value: name, label: name }))}
      onChange={(compareTrack) => setView({ compareTrack, comparePath: [] })}
    />
  );
  return (
    <Awaited answer={answer}>
      {(tree) => <Graph {...{ tree, choice }} unit={comparison.unit} noiseNs={comparison.time?.noise ?? 0} />}
    </Awaited>
  );
}
