import type { ReactNode } from 'react';
import type { PanelSpec } from '../panel';
import { Scaling } from './Scaling';
import { WorkChart } from './WorkChart';
import './workers.css';

const Body = (): ReactNode => (
  <div className="workers">
    <WorkChart />
    <Scaling />
  </div>
);

export const workersPanel: PanelSpec = {
  id: 'workers',
  title: 'Workers',
  applies: ({ excerpt, prediction }) => !excerpt && !prediction,
  Body,
};
