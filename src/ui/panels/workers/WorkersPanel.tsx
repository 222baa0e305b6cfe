import type { PanelSpec } from '../panel';

export const workersPanel: PanelSpec = { id: 'workers', title: 'Workers', applies: () => false, Body: () => null };
