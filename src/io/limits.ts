const MIB = 2 ** 20;

/** Entries in all the archives that are opened together. */
export const MAX_ARCHIVE_ENTRIES = 1_000_000;
/** Layers around one file. Each gzip, tar and zip is one, so a `.prv.gz` in a `.tar.gz` in a zip has four. */
export const MAX_NESTING_DEPTH = 4;
/** What one source or archive may unpack to. */
export const MAX_UNPACKED_BYTES = 2 ** 40;
export const MAX_LINE_BYTES = 64 * MIB;
/** What is read into one buffer. */
export const MAX_WHOLE_BYTES = 1024 * MIB;
/** What is read into one string. V8's strings end just short of 512 Mi characters. */
export const MAX_TEXT_BYTES = 511 * MIB;

/** Tar contents and small files kept in memory, over all inputs. Those beyond it are read again when they are needed. */
export const KEPT_BYTES = 256 * MIB;
/** The largest entry that is kept, so that one file does not use up the room of thousands. */
export const KEPT_ENTRY_BYTES = 64 * MIB;

/** A browser takes a millisecond to start any read, so of thousands of small files each is read once, and kept. */
export const KEPT_BLOB_BYTES = MIB / 8;

export function checkUnpackedSize(path: string, bytes: number): void {
  if (bytes > MAX_UNPACKED_BYTES) {
    throw new Error(`${path} unpacks to more than the limit of ${MAX_UNPACKED_BYTES / 2 ** 40} TiB.`);
  }
}

export function checkEntryCount(path: string, entries: number): void {
  if (entries > MAX_ARCHIVE_ENTRIES) {
    throw new Error(`${path} goes past the limit of ${MAX_ARCHIVE_ENTRIES.toLocaleString('en')} archive entries.`);
  }
}

export function checkDepth(path: string, layers: number): void {
  if (layers > MAX_NESTING_DEPTH) {
    throw new Error(`${path} is nested deeper than the limit of ${MAX_NESTING_DEPTH} archives and compressions.`);
  }
}

export function checkLineLength(path: string, bytes: number): void {
  if (bytes > MAX_LINE_BYTES) {
    throw new Error(`${path} has a line longer than the limit of ${MAX_LINE_BYTES / MIB} MiB.`);
  }
}

export function checkWholeSize(path: string, bytes: number): void {
  if (bytes > MAX_WHOLE_BYTES) {
    throw new Error(`${path} is larger than the limit of ${MAX_WHOLE_BYTES / 2 ** 30} GiB for a file read whole.`);
  }
}

export function checkHeldZipSize(path: string, bytes: number): void {
  if (bytes > MAX_WHOLE_BYTES) {
    const limit = `${MAX_WHOLE_BYTES / 2 ** 30} GiB`;
    throw new Error(`${path} goes past the limit of ${limit} for zip archives inside other packing. Unpack it first.`);
  }
}

export function checkTextSize(path: string, bytes: number): void {
  if (bytes > MAX_TEXT_BYTES) {
    throw new Error(`${path} is larger than the limit of ${MAX_TEXT_BYTES / MIB} MiB for a file read as one text.`);
  }
}
