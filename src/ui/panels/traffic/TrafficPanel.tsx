import type { PanelSpec } from '../panel';

export const trafficPanel: PanelSpec = {
  id: 'traffic',
  title: 'Communication',
  applies: () => false,
  Body: () => null,
};
