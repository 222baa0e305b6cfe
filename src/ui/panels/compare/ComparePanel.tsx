import { lazy, Suspense } from 'react';
import type { PanelSpec } from '../panel';

const CompareBody = lazy(() => import('./CompareBody'));

export const comparePanel: PanelSpec = {
  id: 'compare',
  title: 'Compare',
  applies: ({ counts, totals }) => counts.spans > 0 || totals !== undefined,
  Body: () => (
    <Suspense fallback={<div aria-busy />}>
      <CompareBody />
    </Suspense>
  ),
};
