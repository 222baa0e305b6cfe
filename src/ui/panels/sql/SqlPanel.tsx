import { lazy, Suspense } from 'react';
import type { PanelSpec } from '../panel';
import { hasSql } from './commands';

const Console = lazy(() => import('./Console'));

export const sqlPanel: PanelSpec = {
  id: 'sql',
  title: 'SQL',
  applies: hasSql,
  Body: () => (
    <Suspense>
      <Console />
    </Suspense>
  ),
};
