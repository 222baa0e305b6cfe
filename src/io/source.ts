/** A file that any worker can read: a `Blob` in the browser, a path under Node. */
export type FileRef = Blob | string;

/** A range of a file's bytes. It is plain data, so it can be posted to a worker in place of the bytes. */
export interface Extent {
  file: FileRef;
  offset: number;
  size: number;
  /** That of its `InputFile`. */
  version?: string;
}

/** The host's way to read a file. The caller owns the bytes it gets, which may be put in `room`. */
export type ReadExtent = (extent: Extent, room?: Uint8Array) => Promise<Uint8Array>;

/** A file as the user gave it. */
export interface InputFile {
  /** With `/` between folders. It names the file in messages, and ties the files of one trace together. */
  path: string;
  file: FileRef;
  size: number;
  /** Of a path: what the host saw there. Reading fails once that has changed, so that no trace joins pieces of two. */
  version?: string;
  /** Found beside a file that the user named. It may complete a trace, but is not opened as one. */
  companion?: boolean;
}

/** One file's content, with compression and archives taken off. */
export interface Source {
  /** `folder/name`, less a final `.gz`. An archive's entries are below the archive's own path. */
  path: string;
  companion: boolean;
  /** The first bytes (up to `HEAD_BYTES`), by which formats are told. */
  head: Uint8Array;
  /** Bytes as stored. Progress is measured in these, since the unpacked size may be unknown. */
  storedSize: number;
  /** Present if slices can be read at any offset. Otherwise the source is sequential. */
  slices?: { extent: Extent; read: ReadExtent };
  /** The content from its start. Damage ends the stream early, and is reported to whoever opened the source. */
  stream(): AsyncIterable<Chunk>;
}

export interface Chunk {
  /** Never empty. It may be a view of memory that the source keeps, so it is not to be changed or transferred. */
  bytes: Uint8Array;
  /** The share of `storedSize` that this chunk used up, in bytes. */
  storedBytes: number;
}

/** A stretch of a source, ready to be posted to a worker. */
export interface Piece {
  /** Where it starts in the unpacked content. */
  offset: number;
  /** Bytes here have a buffer of their own, which may be transferred. */
  content: Extent | Uint8Array;
  storedBytes: number;
}

export const HEAD_BYTES = 2048;
