import { type ReactNode, useEffect, useMemo } from 'react';
import type { TraceInfo } from '../../../engine/api';
import type { CellRun } from '../../../model/cell';
import { counted } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { NONE } from '../../../model/trace';
import type { Selection } from '../../../share/view';
import { Select } from '../../controls/Select';
import { runsIn } from '../../state/cellRuns';
import { laneOfKey, lanesOfKeys } from '../../state/lookups';
import { currentView, setView, useTrace, useView } from '../../state/store';
import { useQuery } from '../../state/useAnalysis';
import { categoryColour, usePalette } from '../../theme/colours';
import { describeEvent } from '../../timeline/hitTest';
import { rowTop } from '../../timeline/layout';
import { OVER_ARROWS, type Overlay, useOverlay } from '../../timeline/overlays';
import type { Scene } from '../../timeline/scene';
import { hasSides, sideOfLane } from '../../timeline/sides';
import { showSide } from './goTo';
import { paintRuns, plusMinus, uncertaintyNs } from './paintRuns';

function describeRun(info: TraceInfo, run: CellRun): string {
  const { lanes, cell } = info;
  const place = run.speLane === NONE ? 'an unknown SPE' : lanes[run.speLane].name;
  const stay = `Run ${run.run} of ${lanes[run.lane].name}, on ${place} for ${formatDuration(run.endNs - run.startNs)}`;
  if (!cell?.timebaseHz) return stay;
  const widthNs = uncertaintyNs(info, run);
  const slack = cell.slackTicks > 0 ? `, with a slack of ${counted(cell.slackTicks, 'tick')}` : '';
  return `${stay}\n${widthNs >= 0 ? `Its clock is known to ${plusMinus(widthNs)}${slack}` : 'Its clock has no bounds'}`;
}

function useRunMarks(): void {
  const { info } = useTrace();
  const [palette, subLanes] = [usePalette(), useView('subLanes')];
  const overlay = useMemo((): Overlay => {
    const hasDma = subLanes && info.names.some(({ category }) => category === 'dma');
    const mark = (path: string, label: string) => (
      <li>
        <svg className="swatch" viewBox="0 0 10 10" fill="currentColor" aria-hidden>
          <path d={path} />
        </svg>{' '}
        {label}
      </li>
    );
    return {
      level: OVER_ARROWS + 6,
      paint: paintRuns,
      tip(lane, pixel) {
        const run = runsIn(info, lane, pixel).at(-1);
        return run && describeRun(info, run);
      },
      lastLegend: (
        <>
          {hasDma && (
            <li>
              <i className="swatch" style={{ background: categoryColour(palette, 'dma') }} /> DMA pending
            </li>
          )}
          {mark('M3 0h5L4 4v6H3z', 'Switch')}
          {info.cell?.timebaseHz && mark('M0 2h1v2.5h8V2h1v6H9V5.5H1V8H0z', 'Clock bounds')}
        </>
      ),
    };
  }, [info, palette, subLanes]);
  useOverlay(overlay);
}

function paintCaption(context: CanvasRenderingContext2D, scene: Scene, lane: number, ns: number, text: string): void {
  const { layout, palette, width } = scene;
  const [row, x] = [layout.rowOfLane[lane], Math.round(scene.x(ns))];
  if (row === NONE || x < 0 || x > width) return;
  const length = context.measureText(text).width + 14;
  const [left, top] = [x + 4 + length < width ? x + 4 : x - 4 - length, Math.max(0, rowTop(scene, row) - 19)];
  context.fillStyle = palette.accent;
  context.beginPath();
  context.roundRect(left, top, length, 18, 9);
  context.fill();
  context.fillStyle = palette.surface;
  context.fillText(text, left + 7, top + 9.5);
}

/** A command's size and addresses are in no span, so a selected one is captioned with them. */
function useCommandCaption(): void {
  const { info } = useTrace();
  const selection = useView('selection');
  const isInstant = selection?.kind === 'events' && selection.startNs === selection.endNs;
  const [lane, ns] = isInstant ? [laneOfKey(info, selection.lane), selection.startNs] : [NONE, 0];
  const { value, pending } = useQuery('eventsAt', lane === NONE ? undefined : { lane, startNs: ns, endNs: ns });
  const event = pending ? undefined : value?.events.at(-1);
  const overlay = useMemo(
    (): Overlay | undefined =>
      event && {
        level: OVER_ARROWS + 7,
        paint: (context, scene) => paintCaption(context, scene, lane, ns, describeEvent(event)),
      },
    [event, lane, ns],
  );
  useOverlay(overlay);
}

const keysOf = (selection: Selection): string[] =>
  selection.kind === 'range'
    ? selection.lanes
    : selection.kind === 'message'
      ? [selection.sendLane, selection.receiveLane]
      : [selection.lane];

/** Whatever a panel or a key selects must be in sight, so the side follows the selection. */
function useSideOfSelection(): void {
  const { info } = useTrace();
  const selection = useView('selection');
  useEffect(() => {
    const sides = lanesOfKeys(info, selection ? keysOf(selection) : []).flatMap((lane) => sideOfLane(info, lane) ?? []);
    if (sides.length > 0 && !sides.includes(currentView().spes)) setView({ spes: sides[0] });
  }, [info, selection]);
}

export function OnTimeline(): ReactNode {
  const { info } = useTrace();
  const spes = useView('spes');
  useRunMarks();
  useCommandCaption();
  useSideOfSelection();
  return (
    hasSides(info) && (
      <Select
        label="SPEs"
        value={spes}
        options={[
          { value: 'contexts', label: 'contexts' },
          { value: 'physical', label: 'physical' },
        ]}
        onChange={(side) => showSide(info, side)}
      />
    )
  );
}
