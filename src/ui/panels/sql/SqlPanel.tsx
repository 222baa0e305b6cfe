import { lazy, Suspense } from 'react';
import { engine } from '../../state/store';
import type { PanelSpec } from '../panel';

const Console = lazy(() => import('./Console'));

export const sqlPanel: PanelSpec = {
  id: 'sql',
  title: 'SQL',
  applies: ({ timeAxis }) => engine.canRunSql && timeAxis !== 'none',
  Body: () => (
    <Suspense>
      <Console />
    </Suspense>
  ),
};
