/** A view that came without its trace, and whether the trace that the user then gives is that one. */
import { create } from 'zustand';
import type { OpenTrace } from '../../engine/api';
import { likeness } from '../../model/fingerprint';
import { DEFAULT_VIEW, type View } from '../../share/view';
import { titleOfTrace } from './lookups';
import { engine, useApp } from './store';

/** A view that is not of the open trace. It goes on waiting until the user decides. */
export const useUnfitView = create<{ view?: View }>(() => ({}));

/** The view to try on the next trace that the user gives. */
export function waitingView(): View {
  const { trace, view } = useApp.getState();
  return (trace ? useUnfitView.getState().view : view.of !== undefined && view) || DEFAULT_VIEW;
}

/** By content where the view has a fingerprint, and else by name, as when only a window of the trace is at hand. */
export async function fitOf(view: View, trace: OpenTrace): Promise<ReturnType<typeof likeness>> {
  const { handle, info } = trace.recorded ?? trace;
  if (view.fingerprint && info.isStreamed && view.fingerprint.rankCount !== info.rankCount) return 'different';
  if (view.fingerprint && !info.isStreamed)
    return likeness(view.fingerprint, await engine.analyse(handle, 'fingerprint', null));
  return view.of === undefined || view.of === titleOfTrace(info) ? 'same' : 'different';
}

export function tellOfFit(view: View, fit: ReturnType<typeof likeness>): void {
  useUnfitView.setState({ view: fit === 'different' ? view : undefined });
  if (fit !== 'similar') return;
  useApp.setState({
    linkProblem:
      'Your trace is nearly the sender’s, but a few records differ. One copy may be incomplete, or was read by another version of Strobe.',
  });
}
