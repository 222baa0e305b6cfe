import type { Source } from '../../io/source';
import { splitPath } from '../../io/text';
import { pushTo } from '../../model/lists';
import { isAnchor } from './anchor';
import type { LocationId } from './definitions';

/** The files that belong to one anchor. */
export interface ArchiveFiles {
  /** The NAME of `NAME.def` and `NAME/`. */
  name: string;
  definitions?: Source;
  /** In the order of the sources, which is the cheapest order to read a packed archive in. */
  events: Map<LocationId, Source>;
  localDefinitions: Map<LocationId, Source>;
}

const LOCAL_FILE = /^(\d+)\.(evt|def)$/i;

export const isLocalFile = ({ path }: Source): boolean => LOCAL_FILE.test(splitPath(path).name);

/**
 * `NAME.otf2` goes with `NAME.def` and the folder `NAME`, in any letter case. If those were renamed apart, or picked
 * without their folder, the only candidate beside the anchor is taken.
 */
export function findArchiveFiles(anchor: Source, sources: Source[]): ArchiveFiles {
  const { folder, stem } = splitPath(anchor.path);
  const same = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();
  const globals = sources.filter((source) => {
    const path = splitPath(source.path);
    return (
      path.folder === folder && same(path.name, `${path.stem}.def`) && (same(path.stem, stem) || !isLocalFile(source))
    );
  });
  const named = globals.find(({ path }) => same(splitPath(path).stem, stem));
  const isOnlyAnchor = !sources.some(
    (other) => other !== anchor && isAnchor(other.head) && splitPath(other.path).folder === folder,
  );
  const isUnambiguous = isOnlyAnchor && globals.length === 1;
  const definitions = named ?? (isUnambiguous ? globals[0] : undefined);
  const name = definitions ? splitPath(definitions.path).stem : stem;

  const localsByFolder = new Map<string, Source[]>();
  for (const source of sources) {
    const own = splitPath(source.path).folder;
    const isNear = own === folder || splitPath(own).folder === folder;
    if (isNear && isLocalFile(source)) pushTo(localsByFolder, own, source);
  }
  const folders = [...localsByFolder.keys()];
  const eventFolder =
    folders.find((own) => own !== folder && [name, stem].some((wanted) => same(splitPath(own).name, wanted))) ??
    (folders.length === 1 && isUnambiguous ? folders[0] : undefined);

  const files: ArchiveFiles = { name, definitions, events: new Map(), localDefinitions: new Map() };
  for (const source of (eventFolder !== undefined && localsByFolder.get(eventFolder)) || []) {
    const [, id, extension] = LOCAL_FILE.exec(splitPath(source.path).name) ?? [];
    (same(extension, 'evt') ? files.events : files.localDefinitions).set(id, source);
  }
  return files;
}
