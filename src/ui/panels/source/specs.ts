import type { TraceInfo } from '../../../engine/api';
import { lazyPart } from '../../predict/parts';
import type { PanelSpec } from '../panel';

/** No file or link carries the source. */
const applies = ({ prediction }: TraceInfo): boolean => prediction !== undefined;

export const sourcePanel: PanelSpec = {
  id: 'source',
  title: 'Source',
  applies,
  Body: lazyPart('SourcePanel'),
  OnTimeline: lazyPart('LineOnTimeline'),
};

export const growthPanel: PanelSpec = { id: 'growth', title: 'Growth', applies, Body: lazyPart('GrowthPanel') };
