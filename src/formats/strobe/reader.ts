import type { Source } from '../../io/source';
import { STROBE_MAGIC } from '../../model/strobeFile';
import type { StoredRun } from '../reader';

const isStrobeFile = ({ head }: Source): boolean => STROBE_MAGIC.every((byte, i) => head[i] === byte);

export const findStoredRuns = (sources: Source[]): StoredRun[] =>
  sources
    .filter((source) => !source.companion && isStrobeFile(source))
    .map((stored) => ({ path: stored.path, stored }));
