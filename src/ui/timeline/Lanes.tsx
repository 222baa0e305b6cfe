import { type CSSProperties, type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { MessageRef } from '../../engine/api';
import { useSize } from '../charts/useSize';
import { Placeholder, WayOn } from '../controls/Contained';
import { laneOfKey, spanOfSelection } from '../state/lookups';
import { stopWaitingForTimeline, useApp, useTrace, useView } from '../state/store';
import { useQuery } from '../state/useAnalysis';
import { useDrawnPath } from '../state/wakePath';
import { useMargins } from './geometry';
import { attachGestures } from './gestures';
import { LaneLabels } from './LaneLabels';
import { layOut, TALLEST_PRESENTED_ROW } from './layout';
import { Painter } from './painter';
import { attachPointing } from './pointing';
import { buildRows, type RowChoices } from './rows';
import { useScrolling } from './useScrolling';

function useSelectedMessages(): MessageRef[] {
  const { info } = useTrace();
  const selection = useView('selection');
  const span = useQuery('spanDetails', spanOfSelection(info, selection));
  const messages = span.pending ? undefined : span.value?.messages;
  return useMemo(() => {
    if (selection?.kind !== 'message') return messages ?? [];
    return [
      {
        ...selection,
        sendLane: laneOfKey(info, selection.sendLane),
        receiveLane: laneOfKey(info, selection.receiveLane),
      },
    ];
  }, [info, selection, messages]);
}

/** The Gantt chart: labels in the DOM, and everything on the time axis on one canvas the size of the screen. */
export function Lanes(): ReactNode {
  const trace = useTrace();
  const choices = useApp(
    useShallow(
      ({
        view: { collapsed, expanded, pinned, hidden, order, threads, track, counters, spes, subLanes },
      }): RowChoices => {
        return { collapsed, expanded, pinned, hidden, order, threads, track, counters, spes, subLanes };
      },
    ),
  );
  const wantedHeight = useView('rowHeight');
  const tallest = useView('step') === undefined ? undefined : TALLEST_PRESENTED_ROW;
  const [measure, size] = useSize();
  const box = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [painter, setPainter] = useState<Painter>();
  const [failure, setFailure] = useState<string>();

  const { left, right } = useMargins();
  const [width, height] = [Math.max(0, size.width - left - right), size.height];
  const rows = useMemo(() => buildRows(trace.info, choices), [trace, choices]);
  const layout = useMemo(
    () => layOut(trace.info, rows, height || 1, wantedHeight, tallest),
    [trace, rows, height, wantedHeight, tallest],
  );
  const { scrollTop, onScroll } = useScrolling(box, layout, height);
  const scrolled = useMemo(() => ({ layout, scrollTop, width, height }), [layout, scrollTop, width, height]);
  const messages = useSelectedMessages();
  const { whole, near } = useDrawnPath();

  useEffect(() => {
    if (!canvas.current) return;
    const own = new Painter(canvas.current, trace, (result) => {
      setFailure(result instanceof Error ? result.message : undefined);
      if (result instanceof Error) stopWaitingForTimeline();
      else useApp.setState({ arrowsOneIn: result.viewport.arrows?.oneIn ?? 1 });
    });
    const undo = [
      attachPointing(canvas.current, trace, own),
      attachGestures(canvas.current, (pixels) => box.current?.scrollBy(0, pixels)),
    ];
    setPainter(own);
    return () => {
      own.stop();
      for (const detach of undo) detach();
    };
  }, [trace]);
  useLayoutEffect(() => painter?.place(scrolled), [painter, scrolled]);
  useEffect(() => painter?.showMessages(messages), [painter, messages]);
  useEffect(() => painter?.showWakePath({ whole, near }), [painter, whole, near]);

  return (
    <div
      ref={measure}
      className="lanes"
      style={{ '--drawn-height': `${Math.min(height, layout.height)}px` } as CSSProperties}
    >
      <div ref={box} className="lanes-scroller" onScroll={onScroll}>
        <div className="lanes-screen" style={{ height }}>
          <LaneLabels scrolled={scrolled} />
          <canvas ref={canvas} role="img" aria-label="Timeline of the lanes" style={{ width, height }} />
        </div>
        <div style={{ height: Math.max(0, Math.floor(layout.height - height)) }} />
      </div>
      {failure && (
        <Placeholder>
          The timeline cannot be drawn. {failure}
          <WayOn error={failure} again={() => painter?.fetchAgain()} />
        </Placeholder>
      )}
    </div>
  );
}
