import { type ArchiveSpec, globalFiles, localDefinitions, locationId } from './definitions';
import { EventFile } from './eventFile';

/** Writes the events of the location with that index. */
export type WriteEvents = (events: EventFile, location: number) => void;

/** The files of an OTF2 archive by path, one at a time, so that a large one is never held whole. */
export function* otf2Files(spec: ArchiveSpec, write: WriteEvents, name = 'traces'): Generator<[string, Uint8Array]> {
  const eventCounts: number[] = [];
  for (const [index, location] of spec.locations.entries()) {
    const events = new EventFile(spec, spec.originTicks);
    write(events, index);
    eventCounts.push(events.count);
    yield [`${name}/${locationId(spec, index)}.evt`, events.finish()];
    yield [`${name}/${locationId(spec, index)}.def`, localDefinitions(spec, location)];
  }
  const { anchor, definitions } = globalFiles(spec, eventCounts);
  yield [`${name}.def`, definitions];
  yield [`${name}.otf2`, anchor];
}

export const otf2Archive = (spec: ArchiveSpec, write: WriteEvents, name?: string): Record<string, Uint8Array> =>
  Object.fromEntries(otf2Files(spec, write, name));
