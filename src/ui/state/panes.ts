/** Between the panes on the page and `View.folded` in an address. */
import type { View } from '../../share/view';
import { useApp } from './store';

/** The view as a link has it. While a story is presented, the panes are the step's affair. */
export function withPanes(view: View): View {
  const { drawerOpen, findingsOpen } = useApp.getState();
  if (view.step !== undefined) return view;
  return {
    ...view,
    folded: [...(drawerOpen ? [] : ['panels' as const]), ...(findingsOpen ? [] : ['findings' as const])],
  };
}

/** Folds the panes as an address says, and gives the rest of its view. */
export function takePanes(view: View): View {
  const { folded, step } = view;
  if (step === undefined)
    useApp.setState({ drawerOpen: !folded.includes('panels'), findingsOpen: !folded.includes('findings') });
  return { ...view, folded: [] };
}
