import type { PanelSpec } from '../panel';

export const systemPanel: PanelSpec = { id: 'system', title: 'System', applies: () => false, Body: () => null };
