import type { PanelSpec } from '../panel';

export const efficiencyPanel: PanelSpec = {
  id: 'efficiency',
  title: 'Efficiency',
  applies: () => false,
  Body: () => null,
};
