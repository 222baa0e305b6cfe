import { KIND_LABELS, type KindVolume, type Volume } from '../../../engine/api';
import type { Category } from '../../../model/category';
import { counted, formatBytes, formatQuantity } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import type { TrafficKind } from '../../../model/traffic';
import type { TrafficMeasure } from '../../../share/settings/traffic';
import { categoryColour, type Palette } from '../../theme/colours';

export const MEASURES: Record<TrafficMeasure, { label: string; format(value: number): string }> = {
  bytes: { label: 'Bytes', format: formatBytes },
  messages: { label: 'Messages', format: formatQuantity },
  wait: { label: 'Wait time', format: formatDuration },
};

/** One-sided transfers are remote DMA. */
const CATEGORY_OF_KIND: Record<TrafficKind, Category> = { p2p: 'p2p', collective: 'collective', oneSided: 'dma' };

export const kindColour = (palette: Palette, kind: TrafficKind): string =>
  categoryColour(palette, CATEGORY_OF_KIND[kind]);

export const kindLabel = ({ kind, isModelled }: KindVolume): string =>
  `${KIND_LABELS[kind]}${isModelled ? ' (modelled)' : ''}`;

/** Some inputs give only bytes, and some only messages. */
export const describeVolume = ({ messages, bytes }: Volume): string =>
  [bytes > 0 && formatBytes(bytes), messages > 0 && counted(Math.round(messages), 'message')]
    .filter(Boolean)
    .join(' in ') || 'Nothing';

export const algorithmLabel = (algorithm: string): string =>
  algorithm.replace('-', ' ').replace(/^(bruck|rabenseifner)$/, (name) => name[0].toUpperCase() + name.slice(1));

export const familyLabel = (family: string): string => family[0].toUpperCase() + family.slice(1);
