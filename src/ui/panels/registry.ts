import { clocksPanel } from './clocks/ClocksPanel';
import { eventsPanel } from './events/EventsPanel';
import { foldPanel } from './fold/FoldPanel';
import { iterationsPanel } from './iterations/IterationsPanel';
import type { PanelSpec } from './panel';
import { phasesPanel } from './phases/PhasesPanel';
import { profilePanel } from './profile/ProfilePanel';
import { selectionPanel } from './selection/SelectionPanel';
import { systemPanel } from './system/SystemPanel';
import { wakePathPanel } from './wakePath/WakePathPanel';
import { workersPanel } from './workers/WorkersPanel';

/** In the order of their tabs. The first that applies is shown by default, or the profile if the run has no loop. */
export const PANELS: PanelSpec[] = [
  systemPanel,
  iterationsPanel,
  foldPanel,
  phasesPanel,
  profilePanel,
  eventsPanel,
  wakePathPanel,
  clocksPanel,
  selectionPanel,
  workersPanel,
];
