import type { PanelSpec } from '../panel';

export const wakePathPanel: PanelSpec = { id: 'wakePath', title: 'Wake path', applies: () => false, Body: () => null };
