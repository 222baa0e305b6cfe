import type { ReactNode } from 'react';
import type { Fold, Loop } from '../../../engine/api';
import { CATEGORIES, categoryLabels } from '../../../model/category';
import { formatCount, formatShare } from '../../../model/quantities';
import { NONE } from '../../../model/trace';
import { Key } from '../../charts/legends';
import { Plot } from '../../charts/Plot';
import { Awaited, Placeholder } from '../../controls/Contained';
import { Segmented } from '../../controls/Select';
import { TipText } from '../../controls/Tooltip';
import { NO_WHOLE_ITERATION, useHeldIterations } from '../../excerpt/iterations';
import { showRange } from '../../state/navigation';
import { useScope } from '../../state/scope';
import { selectSpan } from '../../state/selection';
import { engine, ignoreFailure, setView, useTrace, useView } from '../../state/store';
import { formatDuration, formatInstant } from '../../state/times';
import { useAnalysis } from '../../state/useAnalysis';
import { usePalette } from '../../theme/colours';
import { useMargins } from '../../timeline/geometry';
import { LoopSelect, Overrides, WithLoop } from '../iterations/Detection';
import { laneAxis, nameRow } from '../laneNames';
import type { PanelSpec } from '../panel';
import { LOWEST_STACKED_ROW, paintBlended, paintFoldLabels, paintStacked, shareAt } from './paintFold';
import './fold.css';

function Controls(): ReactNode {
  return (
    <>
      <Overrides />
      <LoopSelect />
      <Segmented
        label="Style"
        value={useView('foldStyle')}
        options={[
          { value: 'stacked', label: 'Stacked' },
          { value: 'blended', label: 'Blended' },
        ]}
        onChange={(foldStyle) => setView({ foldStyle })}
      />
    </>
  );
}

function FoldPlot({ fold, loop }: { fold: Fold; loop: Loop }): ReactNode {
  const { info, handle } = useTrace();
  const [palette, style] = [usePalette(), useView('foldStyle')];
  const { rows, columns, categories } = fold;
  const { first } = useHeldIterations(loop);
  const cellAt = (ns: number, down: number) => [
    Math.max(0, Math.min(rows.length - 1, Math.floor(down))),
    Math.max(0, Math.min(columns - 1, Math.floor((ns / loop.periodNs) * columns))),
  ];
  const showInRepresentative = async (ns: number, down: number) => {
    const firstIteration = info.excerpt ? first : loop.representative.firstIteration;
    const [startNs, endNs] = loop.boundariesNs.subarray(firstIteration, firstIteration + 2);
    const atNs = startNs + (ns / loop.periodNs) * (endNs - startNs);
    showRange({ startNs, endNs }, 0);
    const hit = await engine.query(handle, 'spanAt', {
      lane: rows[cellAt(ns, down)[0]][0],
      startNs: atNs,
      endNs: atNs + (endNs - startNs) / columns,
    });
    if (hit?.span) selectSpan(info, hit.span, { openDetails: false });
  };
  const margins = useMargins();
  const some = fold.iterations < loop.iterations ? ` of ${formatCount(loop.iterations)}` : '';
  return (
    <Plot
      className="fold"
      title={`${formatCount(fold.iterations)}${some} iterations laid over one`}
      note={
        <>
          <span className="clip">
            {style === 'stacked'
              ? 'an edge is upright where they agree, and leans where they differ'
              : 'sharp where they agree, blurred where they differ'}
          </span>
          <span className="ramp">
            {categories.map((category) => (
              <Key key={category} colour={palette.categories[category]}>
                {categoryLabels(info)[CATEGORIES[category]]}
              </Key>
            ))}
          </span>
        </>
      }
      label="All iterations folded into one"
      {...margins}
      x={{
        domain: [0, loop.periodNs],
        title: 'Time into the iteration',
        format: (ns) => formatInstant(ns, loop.periodNs / 100),
      }}
      y={laneAxis(info, rows)}
      draw={(context, frame) => {
        const isStacked = style === 'stacked' && frame.height / rows.length >= LOWEST_STACKED_ROW;
        (isStacked ? paintStacked : paintBlended)(context, fold, frame, palette);
        paintFoldLabels(context, fold, frame, palette, info);
      }}
      tip={(ns, down) => {
        const [row, column] = cellAt(ns, down);
        const name = fold.typicalName[row * columns + column];
        const shares = categories
          .map((category, entry) => ({ category, share: shareAt(fold, row, column, entry) }))
          .sort((a, b) => b.share - a.share);
        const lines = [
          `${nameRow(info, rows[row] ?? [0])}, ${formatDuration(ns)} into a typical iteration`,
          ...shares.map(
            ({ category, share }) =>
              share >= 0.005 && `${categoryLabels(info)[CATEGORIES[category]]} ${formatShare(share)}`,
          ),
        ];
        const title =
          name === NONE
            ? 'Mostly nothing'
            : `${info.names[name].text} in ${formatShare(fold.agreement[row * columns + column])} of iterations`;
        return rows.length > 0 && <TipText title={title} lines={lines} />;
      }}
      onPick={(ns, down) => showInRepresentative(ns, down).catch(ignoreFailure)}
    />
  );
}

function Folded({ loop }: { loop: Loop }): ReactNode {
  const [{ boundariesNs }, { lanes }] = [useHeldIterations(loop), useScope()];
  const answer = useAnalysis('fold', boundariesNs && { boundariesNs, lanes });
  if (!boundariesNs) return <Placeholder>{NO_WHOLE_ITERATION}</Placeholder>;
  return <Awaited answer={answer}>{(fold) => <FoldPlot fold={fold} loop={loop} />}</Awaited>;
}

const Body = (): ReactNode => <WithLoop>{(loop) => <Folded loop={loop} />}</WithLoop>;

export const foldPanel: PanelSpec = {
  id: 'fold',
  title: 'Fold',
  applies: ({ counts }) => counts.spans > 0,
  Body,
  Controls,
};
