/** Each rank's useful time and time in MPI. A click goes to the rank. */
import { interpolateLab, ticks } from 'd3';
import type { ReactNode } from 'react';
import type { Efficiency } from '../../../engine/api';
import { fullLaneName } from '../../../model/lanes';
import { formatShare } from '../../../model/quantities';
import { scopeRanges } from '../../../model/scope';
import { formatDuration, formatInstant } from '../../../model/time';
import { NONE } from '../../../model/trace';
import { Key } from '../../charts/legends';
import { type Frame, Plot } from '../../charts/Plot';
import { TipText } from '../../controls/Tooltip';
import { bringIntoSight } from '../../state/navigation';
import { pointOut } from '../../state/pointOut';
import { useScope } from '../../state/scope';
import { useTrace } from '../../state/store';
import { categoryColour, usePalette } from '../../theme/colours';

export function UsefulByRank({ times: { ranks, runNs, useful } }: { times: Efficiency }): ReactNode {
  const [{ info }, palette, scope] = [useTrace(), usePalette(), useScope()];
  const { lane, usefulNs, mpiNs, threadMeanNs } = ranks;
  const count = lane.length;
  const [computing, threads] = [categoryColour(palette, 'compute'), palette.text];
  // All of MPI is no one category.
  const inMpi = interpolateLab(palette.surface, palette.muted)(0.35);
  /** Ranks that share a pixel show the busiest of them, since that one sets the pace. */
  const busiestNear = (at: number, { width }: Frame): number => {
    const together = Math.ceil(count / width);
    const first = Math.floor(Math.max(0, Math.min(count - 1, at)) / together) * together;
    const near = usefulNs.subarray(first, first + together);
    return first + near.indexOf(Math.max(...near));
  };
  const draw = (context: CanvasRenderingContext2D, frame: Frame) => {
    const { x, y, width, height } = frame;
    const together = Math.ceil(count / width);
    const gap = width / count >= 16 ? 3 : width / count >= 4 ? 1 : 0;
    for (let first = 0; first < count; first += together) {
      const rank = busiestNear(first, frame);
      const left = Math.round(x(first));
      const wide = Math.round(x(Math.min(count, first + together))) - left - gap;
      const top = y(usefulNs[rank] + mpiNs[rank]);
      context.fillStyle = inMpi;
      context.fillRect(left, top, wide, y(usefulNs[rank]) - top);
      context.fillStyle = computing;
      context.fillRect(left, y(usefulNs[rank]), wide, height);
      context.fillStyle = threads;
      if (threadMeanNs) context.fillRect(left, y(threadMeanNs[rank]) - 1, wide, 2);
    }
  };
  const goTo = (rank: number) => {
    const ranges = scopeRanges(info, scope);
    const range = { startNs: ranges[0].startNs, endNs: ranges[ranges.length - 1].endNs };
    pointOut(info, lane[rank], range);
    bringIntoSight(range);
  };
  const number = (rank: number) => (info.lanes[lane[rank]].rank === NONE ? rank : info.lanes[lane[rank]].rank);
  return (
    <Plot
      title="By rank"
      note={
        <>
          <Key colour={computing}>Useful</Key>
          <Key colour={inMpi}>MPI</Key>
          {threadMeanNs && <Key colour={threads}>Mean thread</Key>}
          <span>- - mean {formatDuration(useful.meanNs)}</span>
        </>
      }
      label="Useful time by rank"
      alone={{ title: 'Useful time by rank' }}
      left={52}
      x={{
        domain: [0, count],
        title: 'Rank',
        ticks: (length) =>
          ticks(0, count - 1, length / 50)
            .filter(Number.isInteger)
            .map((rank) => rank + 0.5),
        format: (tick) => String(number(Math.floor(tick))),
      }}
      y={{ domain: [0, runNs], format: (ns) => formatInstant(ns, runNs / 100) }}
      draw={draw}
      tip={(at, _, frame) => {
        const rank = busiestNear(at, frame);
        const part = (label: string, ns: number) => `${label}: ${formatDuration(ns)} (${formatShare(ns / runNs)})`;
        const lines = [
          part('Useful', usefulNs[rank]),
          part('MPI', mpiNs[rank]),
          threadMeanNs && part('Mean thread', threadMeanNs[rank]),
        ];
        return <TipText title={fullLaneName(info.lanes, lane[rank])} lines={lines} />;
      }}
      onPick={(at, _, frame) => goTo(busiestNear(at, frame))}
    >
      {({ y, width }) => <line className="mean-useful" x2={width} y1={y(useful.meanNs)} y2={y(useful.meanNs)} />}
    </Plot>
  );
}
