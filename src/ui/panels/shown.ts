import type { TraceInfo } from '../../engine/api';
import { setView, useApp } from '../state/store';
import type { PanelSpec } from './panel';
import { PANELS } from './registry';

/** The panels that an input with no time axis can have. They then fill the page. */
const TIMELESS = ['traffic', 'placement'];

export const panelsOf = (info: TraceInfo): PanelSpec[] =>
  PANELS.filter(({ id, applies }) => applies(info) && (info.timeAxis !== 'none' || TIMELESS.includes(id)));

export function showPanel(tab: string): void {
  setView({ tab });
  useApp.setState({ drawerOpen: true });
}
