import type { PanelSpec } from '../panel';

export const placementPanel: PanelSpec = {
  id: 'placement',
  title: 'Placement',
  applies: () => false,
  Body: () => null,
};
