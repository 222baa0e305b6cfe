import type { View } from '../../share/view';
import { withPanes } from '../state/panes';
import { useApp } from '../state/store';

/** What is on screen, without the name of its file. */
export const useSharedView = (): View => withPanes({ ...useApp((state) => state.view), of: undefined });
