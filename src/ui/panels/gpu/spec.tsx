import { lazy, type ReactNode, Suspense } from 'react';
import { hasGpuWork } from '../../../model/gpu';
import { perTrace } from '../../state/store';
import type { PanelSpec } from '../panel';

const GpuPanel = lazy(() => import('./GpuPanel'));

const Body = (): ReactNode => (
  <Suspense fallback={<i hidden aria-busy />}>
    <GpuPanel />
  </Suspense>
);

export const gpuPanel: PanelSpec = { id: 'gpu', title: 'GPU', applies: perTrace(hasGpuWork), Body };
