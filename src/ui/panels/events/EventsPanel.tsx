import type { PanelSpec } from '../panel';

export const eventsPanel: PanelSpec = { id: 'events', title: 'Events', applies: () => false, Body: () => null };
