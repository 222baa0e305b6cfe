import type { OpenTrace } from '../../engine/api';
import { setView, useApp } from '../state/store';
import type { PanelSpec } from './panel';
import { PANELS } from './registry';

/** The panels that an input with no time axis can have. They then fill the page. */
const TIMELESS = ['traffic', 'placement'];

export function panelsOf({ info, runs }: Pick<OpenTrace, 'info' | 'runs'>): PanelSpec[] {
  const timeless = runs.length > 1 ? [...TIMELESS, 'compare'] : TIMELESS;
  return PANELS.filter(({ id, applies }) => applies(info) && (info.timeAxis !== 'none' || timeless.includes(id)));
}

export function showPanel(tab: string): void {
  setView({ tab });
  useApp.setState({ drawerOpen: true });
}
