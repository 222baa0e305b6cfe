import type { PanelSpec } from '../panel';

export const waitsPanel: PanelSpec = { id: 'waits', title: 'Waits', applies: () => false, Body: () => null };
