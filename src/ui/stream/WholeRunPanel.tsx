import { lazy, type ReactNode, Suspense } from 'react';
import type { PanelSpec } from '../panels/panel';

const WholeRun = lazy(() => import('./WholeRun'));

const Body = (): ReactNode => (
  <Suspense>
    <WholeRun />
  </Suspense>
);

export const wholeRunPanel: PanelSpec = {
  id: 'wholeRun',
  title: 'Whole run',
  applies: ({ isStreamed }) => isStreamed === true,
  Body,
};
