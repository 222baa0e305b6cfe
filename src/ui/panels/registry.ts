import { wholeRunPanel } from '../stream/WholeRunPanel';
import { burstsPanel } from './bursts/BurstsPanel';
import { cellPanel } from './cell/CellPanel';
import { clocksPanel } from './clocks/ClocksPanel';
import { comparePanel } from './compare/ComparePanel';
import { efficiencyPanel } from './efficiency/EfficiencyPanel';
import { eventsPanel } from './events/EventsPanel';
import { flamePanel } from './flame/FlamePanel';
import { foldPanel } from './fold/FoldPanel';
import { gpuPanel } from './gpu/spec';
import { iterationsPanel } from './iterations/IterationsPanel';
import type { PanelSpec } from './panel';
import { phasesPanel } from './phases/PhasesPanel';
import { placementPanel } from './placement/PlacementPanel';
import { profilePanel } from './profile/ProfilePanel';
import { selectionPanel } from './selection/SelectionPanel';
import { growthPanel, sourcePanel } from './source/specs';
import { sqlPanel } from './sql/SqlPanel';
import { systemPanel } from './system/SystemPanel';
import { trafficPanel } from './traffic/TrafficPanel';
import { waitsPanel } from './waits/WaitsPanel';
import { wakePathPanel } from './wakePath/WakePathPanel';
import { workersPanel } from './workers/WorkersPanel';

/** In the order of their tabs. The first that applies is shown by default, or another if the run has no loop. */
export const PANELS: PanelSpec[] = [
  sourcePanel,
  wholeRunPanel,
  systemPanel,
  cellPanel,
  gpuPanel,
  iterationsPanel,
  foldPanel,
  profilePanel,
  flamePanel,
  trafficPanel,
  waitsPanel,
  efficiencyPanel,
  burstsPanel,
  growthPanel,
  placementPanel,
  comparePanel,
  wakePathPanel,
  selectionPanel,
  eventsPanel,
  sqlPanel,
  clocksPanel,
  phasesPanel,
  workersPanel,
];
