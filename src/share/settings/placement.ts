import * as codecs from '../codecs';

export interface PlacementSettings {
  /** As `strobe place --topology` takes it, but never a file. Empty for the trace's own nodes. */
  topology: string;
  placeBy: 'multilevel' | 'treematch';
  /** The hosts that a launcher's file names, in place of the trace's. */
  hosts: string;
  placementPart: 'matrices' | 'machine';
  /** The square that both matrices show. */
  placementZoom?: [row: number, column: number, side: number];
}

export const PLACEMENT_DEFAULTS: PlacementSettings = {
  topology: '',
  placeBy: 'multilevel',
  hosts: '',
  placementPart: 'matrices',
};

export const PLACEMENT_CODECS: codecs.Codecs<PlacementSettings> = {
  topology: codecs.text,
  placeBy: codecs.oneOf(['multilevel', 'treematch']),
  hosts: codecs.text,
  placementPart: codecs.oneOf(['matrices', 'machine']),
  placementZoom: {
    write: (square) => square.map(String),
    read: ([row, column, side]) => [codecs.readCount(row), codecs.readCount(column), codecs.readCount(side)],
  },
};
