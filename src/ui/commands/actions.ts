/** What the commands do to the selection and to the iterations. */
import type { OpenTrace, SpanRef } from '../../engine/api';
import { isContainer } from '../../model/lanes';
import { NONE } from '../../model/trace';
import { clearBrush } from '../state/bursts';
import { lensOf } from '../state/lens';
import { laneOfKey, spanOfSelection } from '../state/lookups';
import { bringIntoSight, currentWindow } from '../state/navigation';
import { rangeOfSelection, select, selectSpan } from '../state/selection';
import { currentView, engine, setView, useApp } from '../state/store';
import { chosenLoop, goToIteration, iterationAt } from '../state/structure';
import { clearWakePath } from '../state/wakePath';
import { buildRows } from '../timeline/rows';

const selectedSpan = ({ info }: OpenTrace): SpanRef | undefined => spanOfSelection(info, currentView().selection);

function moveSelection({ info }: OpenTrace, span: SpanRef | undefined): void {
  if (!span) return;
  selectSpan(info, span);
  bringIntoSight(span);
}

export async function stepAlongLane(trace: OpenTrace, step: 1 | -1): Promise<void> {
  const span = selectedSpan(trace);
  if (span) moveSelection(trace, await engine.query(trace.handle, 'neighbourSpan', { span, step }));
}

const MOST_ROWS_TRIED = 64;

/** Selects the span above or below the selected one. With none, one in the middle of the window: no pointer is needed. */
export async function stepAcrossLanes(trace: OpenTrace, step: 1 | -1): Promise<void> {
  const span = selectedSpan(trace);
  const shown = currentWindow();
  const [startNs, endNs] = [
    Math.max(shown.startNs, span?.startNs ?? 0),
    Math.min(shown.endNs, span?.endNs ?? shown.endNs),
  ];
  const reachNs = span ? 0 : (endNs - startNs) / 4;
  const pixel = {
    startNs: (startNs + endNs) / 2 - reachNs,
    endNs: (startNs + endNs) / 2 + reachNs + (shown.endNs - shown.startNs) / 1000,
  };
  const rows = buildRows(trace.info, currentView()).filter(
    ({ kind, isOpen, lane }) =>
      kind === 'layer' || (kind === 'lane' && !isOpen && !isContainer(trace.info.lanes[lane])),
  );
  const at = rows.findIndex(
    ({ kind, lane, layer }) =>
      lane === span?.lane && (kind === 'lane' || (layer.track === span.track && layer.depth === span.depth)),
  );
  const { naming } = lensOf(trace.info);
  const ahead = step > 0 || at === NONE ? rows.slice(at + 1) : rows.slice(0, at).reverse();
  for (const { lane, layer } of ahead.slice(0, MOST_ROWS_TRIED)) {
    const found = (await engine.query(trace.handle, 'spanAt', { lane, ...layer, ...pixel, naming }))?.span;
    if (found) return moveSelection(trace, found);
  }
}

/** To the call that receives what the selected call sends (1), or that sent what it receives (-1). */
export async function followMessage(trace: OpenTrace, step: 1 | -1): Promise<void> {
  const { handle, info } = trace;
  const { selection } = currentView();
  const span = selectedSpan(trace);
  if (selection?.kind === 'message') {
    const lanes = {
      sendLane: laneOfKey(info, selection.sendLane),
      receiveLane: laneOfKey(info, selection.receiveLane),
    };
    const message = await engine.query(handle, 'messageDetails', { ...selection, ...lanes });
    moveSelection(trace, step > 0 ? message?.receiveSpan : message?.sendSpan);
  } else if (span) {
    const isSelected = (other?: SpanRef) =>
      other?.lane === span.lane && other.startNs === span.startNs && other.depth === span.depth;
    const messages = (await engine.query(handle, 'spanDetails', span))?.messages ?? [];
    const message = messages.find(({ sendSpan }) => isSelected(sendSpan) === step > 0);
    moveSelection(trace, step > 0 ? message?.receiveSpan : message?.sendSpan);
  }
}

/** From the iteration that is the scope, else from the one in the middle of the window, else to the loop's first. */
export function stepIteration(step: 1 | -1): void {
  const { view, structure, trace } = useApp.getState();
  const loops = structure.value?.loops ?? [];
  const { startNs, endNs } = currentWindow();
  const middle = (view.window ?? trace?.info.excerpt) && iterationAt(structure.value, (startNs + endNs) / 2);
  const from = view.scope.kind === 'iteration' && loops[view.scope.loop] ? view.scope : middle;
  if (!from) goToIteration(chosenLoop(structure.value, view.loop), 0);
  else if (from.iteration + step >= loops[from.loop].boundariesNs.length - 1) goToIteration(from.loop + 1, 0);
  else if (from.iteration + step < 0)
    goToIteration(from.loop - 1, (loops[from.loop - 1]?.boundariesNs.length ?? 0) - 2);
  else goToIteration(from.loop, from.iteration + step);
}

/** Marks the selection or, with `keepOthers`, adds its mark to the others or takes it away. */
export function markSelection(keepOthers: boolean): void {
  const { selection, marks } = currentView();
  const range = selection && rangeOfSelection(selection);
  const others = marks.filter(({ startNs, endNs }) => startNs !== range?.startNs || endNs !== range.endNs);
  const added = range && others.length === marks.length ? [range] : [];
  setView({ marks: keepOthers ? [...others, ...added] : added });
}

/** One thing at a time: the selection, then the wake path, then the search, then the highlight, then the scope. */
export function clearOne(): void {
  const { selection, highlight, wakePath, burstBrush, search } = currentView();
  if (selection) select(undefined);
  else if (wakePath) clearWakePath();
  else if (burstBrush) clearBrush();
  else if (search !== undefined) setView({ search: undefined });
  else setView(highlight.length > 0 ? { highlight: [] } : { scope: { kind: 'trace' } });
}
