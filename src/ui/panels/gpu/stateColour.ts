import { interpolateLab } from 'd3';
import type { GpuState } from '../../../engine/api';
import type { Category } from '../../../model/category';
import { categoryColour, type Palette } from '../../theme/colours';

const CATEGORY_OF_STATE: Record<Exclude<GpuState, 'overlap'>, Category> = {
  compute: 'compute',
  communication: 'collective',
  copy: 'dma',
  awaitingHost: 'blocked',
  queued: 'overhead',
  unexplained: 'idle',
};

/** The colours of the timeline. Overlap is no one category, so it is compute's, made paler. */
export const stateColour = (palette: Palette, state: GpuState): string =>
  state === 'overlap'
    ? interpolateLab(categoryColour(palette, 'compute'), 'white')(0.5)
    : categoryColour(palette, CATEGORY_OF_STATE[state]);
