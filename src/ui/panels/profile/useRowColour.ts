import type { ProfileRow } from '../../../engine/api';
import { NONE } from '../../../model/trace';
import { useNameColour } from '../../theme/colourBy';
import { usePalette } from '../../theme/colours';

/** A row of several names has no name's colour. */
export function useRowColour(): (row: ProfileRow) => string {
  const [nameColour, palette] = [useNameColour(), usePalette()];
  return ({ name }) => (name === NONE ? palette.muted : nameColour(name));
}
