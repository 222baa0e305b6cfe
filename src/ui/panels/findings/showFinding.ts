import { create } from 'zustand';
import type { Finding, FindingView, TraceInfo } from '../../../engine/api';
import { showRange } from '../../state/navigation';
import { setView, useApp } from '../../state/store';
import { clearWakePath, showWakePath } from '../../state/wakePath';
import { MARGIN, pathOfFinding, settingsOfFinding } from './findingView';

/** It is set anew each time that one is shown, also the same one again. */
export const useShownFinding = create<{ finding?: Finding }>(() => ({}));

/** `view` is its own, or one that stands in for it in an excerpt. */
export function showFinding(info: TraceInfo, finding: Finding, view: FindingView): void {
  // A path would veil or hide what is to be shown.
  clearWakePath();
  setView({ ...settingsOfFinding(info, view), finding: undefined });
  const path = pathOfFinding(view);
  if (path) showWakePath(info, path.lane, path);
  if (view.panel) useApp.setState({ drawerOpen: true });
  showRange(view.window, MARGIN);
  useShownFinding.setState({ finding });
}
