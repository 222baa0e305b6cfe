/** The factors of each iteration. A click goes to the iteration. */
import { line } from 'd3';
import { type ReactNode, useMemo } from 'react';
import {
  ACCEPTABLE,
  type Efficiency,
  type FactorRow,
  factorTree,
  formatFactor,
  iterationModel,
  type Times,
} from '../../../engine/api';
import { formatCount, formatShare } from '../../../model/quantities';
import { Key } from '../../charts/legends';
import { type Frame, Plot } from '../../charts/Plot';
import { TipText } from '../../controls/Tooltip';
import { useApp } from '../../state/store';
import { goToIteration } from '../../state/structure';
import { usePalette } from '../../theme/colours';
import { iterationAxis, ScopeMark } from '../iterations/IterationPlots';
import { factorColour } from './factorColour';

/** Beyond this, neighbours share a point: the one of them with the lowest parallel efficiency. */
const MOST_POINTS = 400;
const FEWEST_WITHOUT_DOTS = 40;

interface Props {
  times: Times<Float64Array>;
  idealNs?: Float64Array;
  threading: Efficiency['threading'];
  /** The loop's number. */
  index: number;
  /** The number of the first of these iterations. */
  first: number;
}

function shownIterations({ runNs, useful, hybrid }: Times<Float64Array>): number[] {
  const { meanNs } = hybrid?.threads ?? useful;
  const together = Math.ceil(runNs.length / MOST_POINTS);
  const shown: number[] = [];
  for (let i = 0; i < runNs.length; i++) {
    const worst = shown[shown.length - 1];
    if (i % together === 0) shown.push(i);
    else if (meanNs[i] / runNs[i] < meanNs[worst] / runNs[worst]) shown[shown.length - 1] = i;
  }
  return shown;
}

/** The root, and the known factors that are not split further. */
function seriesOf(tree: FactorRow[]): number[] {
  const isSplit = (i: number) =>
    tree[i].id.endsWith('parallel') || (tree[i + 1]?.depth > tree[i].depth && Number.isFinite(tree[i + 1].value));
  return [...tree.keys()].filter((i) => i === 0 || (Number.isFinite(tree[i].value) && !isSplit(i)));
}

export function IterationFactors({ times, idealNs, threading, index, first }: Props): ReactNode {
  const palette = usePalette();
  const hasOtherLoops = useApp((state) => (state.structure.value?.loops.length ?? 0) > 1);
  const count = times.runNs.length;
  const { points, whole } = useMemo(() => {
    const tree = (from: number, end?: number) => factorTree(iterationModel(times, idealNs, from, end), threading);
    return { points: shownIterations(times).map((at) => ({ at, tree: tree(at) })), whole: tree(0, count) };
  }, [times, idealNs, threading, count]);
  const series = seriesOf(whole);
  const values = points.flatMap(({ tree }) => series.map((i) => tree[i].value)).filter(Number.isFinite);
  const lowest = Math.floor(10 * Math.min(ACCEPTABLE - 0.05, ...values)) / 10;
  const together = Math.ceil(count / MOST_POINTS);
  const pointAt = (at: number) => points[Math.max(0, Math.min(points.length - 1, Math.floor(at / together)))];
  const draw = (context: CanvasRenderingContext2D, { x, y }: Frame) => {
    context.lineJoin = 'round';
    for (const i of series.toReversed()) {
      const places = points.map(({ at, tree }): [number, number] => [x(at + 0.5), y(tree[i].value)]);
      context.strokeStyle = context.fillStyle = factorColour(palette, whole[i].id);
      context.lineWidth = i === 0 ? 2.25 : 1.25;
      context.beginPath();
      line()
        .defined(([, down]) => Number.isFinite(down))
        .context(context)(places);
      context.stroke();
      if (count < FEWEST_WITHOUT_DOTS)
        for (const [across, down] of places) context.fillRect(across - 2, down - 2, 4, 4);
    }
  };
  return (
    <Plot
      className="iteration-factors"
      title={hasOtherLoops ? `Loop ${index + 1} by iteration` : 'By iteration'}
      note={series.map((i) => (
        <Key key={i} colour={factorColour(palette, whole[i].id)}>
          {whole[i].label.replace(' efficiency', '')}
        </Key>
      ))}
      label="Efficiencies by iteration"
      alone={{ title: `Efficiencies${hasOtherLoops ? ` of loop ${index + 1}` : ''} by iteration` }}
      left={52}
      x={iterationAxis(count, first)}
      y={{ domain: [lowest, Math.min(1.5, Math.max(1, ...values)) + 0.02], format: formatShare }}
      draw={draw}
      tip={(at) => {
        const point = pointAt(at);
        const lines = series.map((i) => `${point.tree[i].label}: ${formatFactor(point.tree[i].value)}`);
        const title = `Iteration ${formatCount(first + point.at + 1)}${together > 1 ? `, the worst of ${formatCount(together)} here` : ''}`;
        return <TipText {...{ title, lines }} />;
      }}
      onPick={(at) => goToIteration(index, first + pointAt(at).at)}
    >
      {(frame) => (
        <>
          <line className="marked" x2={frame.width} y1={frame.y(ACCEPTABLE)} y2={frame.y(ACCEPTABLE)} />
          <ScopeMark {...{ index, frame, first }} />
        </>
      )}
    </Plot>
  );
}
