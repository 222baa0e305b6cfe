import type { TraceInfo } from '../../engine/api';
import type { View } from '../../share/view';
import { useLens } from '../state/lens';
import { trackOfName } from '../state/lookups';
import { perTrace, useApp, useTrace } from '../state/store';
import { type ColourBy, colourOfName, usePalette } from './colours';

/** The names of a run without ranks are its author's own, and few of them may be understood. */
const categoriesSayLittle = perTrace(
  ({ names, rankCount }) =>
    new Set(names.map(({ category }) => category)).size <= 1 ||
    (rankCount === 0 && names.filter(({ category }) => category === 'unknown').length > names.length / 2),
);

/** By category, unless that would paint nearly everything alike, or all the threads on a CPU. */
export function colourByOf(info: TraceInfo, { colourBy, track }: View): ColourBy {
  const showsValues = info.tracks[trackOfName(info, track) ?? -1]?.kind === 'values';
  return colourBy ?? (showsValues || categoriesSayLittle(info) || info.hosts ? 'name' : 'category');
}

export function useColourBy(): ColourBy {
  const { info } = useTrace();
  return useApp(({ view }) => colourByOf(info, view));
}

/** The colour that the timeline gives each name. */
export function useNameColour(): (name: number) => string {
  const [{ info }, palette, by] = [useTrace(), usePalette(), useColourBy()];
  // The colours that the user chose are read from the lens.
  useLens('rules');
  return (name) => colourOfName(info, palette, by, name);
}
