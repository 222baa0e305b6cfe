import type { PanelSpec } from '../panel';

export const cellPanel: PanelSpec = { id: 'cell', title: 'Cell', applies: () => false, Body: () => null };
