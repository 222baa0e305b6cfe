/** Finds the folders that are CTF traces, by the first bytes of their files. */
import type { Source } from '../../io/source';
import { splitPath } from '../../io/text';
import { pushTo } from '../../model/lists';
import { isSymbolListing } from '../linux/symbols';
import { hex, INDEX_MAGIC, METADATA_MAGIC, magicOrder, PACKET_MAGIC } from './magic';

export interface TraceFiles {
  folder: string;
  metadata: Source;
  /** The other files in the folder. */
  streams: Source[];
  /** By the name of their stream's file. */
  indexes: Map<string, Source>;
}

const RECORD_SEPARATOR = '\x1e';
const DECLARATION = /^\s*(\/\*|\/\/|typealias\s|typedef\s|(trace|env|clock)\s*\{)/;
const TRACE_UUID = /\btrace\s*\{[^{}]*\buuid\s*=\s*"([\da-f-]+)"/i;
/** Files that people keep beside a trace, and that Strobe writes. */
const OTHER_FILE = /^\.|\.(strobe|json|html|md|prv|pcf|row|otf2)$/i;

const isNamedMetadata = ({ path }: Source): boolean => splitPath(path).name.toLowerCase() === 'metadata';
const hasPacket = ({ head }: Source): boolean => magicOrder(head, PACKET_MAGIC) !== undefined;

/** Under another name than `metadata`, it must start with its signature. */
function isSurelyMetadata(source: Source): boolean {
  if (magicOrder(source.head, METADATA_MAGIC)) return true;
  const isNamed = isNamedMetadata(source);
  if (!isNamed && !`/${RECORD_SEPARATOR}`.includes(String.fromCharCode(source.head[0]))) return false;
  const start = new TextDecoder().decode(source.head).trimStart();
  if (start.startsWith(RECORD_SEPARATOR)) return isNamed || start.includes('"preamble"');
  return isNamed ? DECLARATION.test(start) : start.startsWith('/* CTF 1.');
}

export const isPlainText = ({ head }: Source): boolean =>
  head.length >= 8 && head.every((byte) => byte >= 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09);

const isIndex = ({ head }: Source): boolean => magicOrder(head, INDEX_MAGIC) !== undefined;

/** Where a packet of either kind has it, after its magic number; or in the declaration of the trace. */
function uuidOf({ head }: Source): string | undefined {
  if (magicOrder(head, PACKET_MAGIC) || magicOrder(head, METADATA_MAGIC)) return hex(head.subarray(4, 20));
  return TRACE_UUID.exec(new TextDecoder().decode(head))?.[1].replaceAll('-', '').toLowerCase();
}

/** Files that are given without their folders may be of several traces. Any that none claims go with the first. */
function untangle(files: Source[]): Source[][] {
  const uuids = [...new Set(files.filter(isNamedMetadata).map(uuidOf))];
  if (uuids.length < 2) return [files];
  const groups = uuids.map((): Source[] => []);
  for (const file of files) groups[Math.max(0, uuids.indexOf(uuidOf(file)))].push(file);
  return groups;
}

function traceOf(files: Source[]): Pick<TraceFiles, 'metadata' | 'streams'> | undefined {
  const named = files.find(isNamedMetadata);
  const isUsable = named && (isSurelyMetadata(named) || files.some(hasPacket));
  const metadata = isUsable ? named : files.find(isSurelyMetadata);
  if (!metadata) return undefined;
  const streams = files.filter(
    (file) =>
      file !== metadata &&
      file.head.length > 0 &&
      (hasPacket(file) ||
        !(OTHER_FILE.test(splitPath(file.path).name) || isSymbolListing(file.head) || isSurelyMetadata(file))),
  );
  const likely = streams.some(hasPacket) ? streams.filter(hasPacket) : streams.filter((file) => !isPlainText(file));
  return [metadata, ...likely].every(({ companion }) => companion) ? undefined : { metadata, streams };
}

export function findTraces(sources: Source[]): TraceFiles[] {
  if (!sources.some((source) => isNamedMetadata(source) || isSurelyMetadata(source))) return [];
  const folders = new Map<string, Source[]>();
  for (const source of sources) pushTo(folders, splitPath(source.path).folder, source);
  return [...folders].flatMap(([folder, files]) => {
    const indexFiles = [...files.filter(isIndex), ...(folders.get(folder ? `${folder}/index` : 'index') ?? [])];
    const indexes = new Map(indexFiles.map((file) => [splitPath(file.path).stem, file]));
    return untangle(files.filter((file) => !isIndex(file))).flatMap((own) => {
      const trace = traceOf(own);
      return trace ? [{ folder, indexes, ...trace }] : [];
    });
  });
}

export function explainStrays(sources: Source[]): string | undefined {
  const empty = sources.find((source) => isNamedMetadata(source) && source.head.length === 0);
  if (empty)
    return `${empty.path} is empty, perhaps because tracing was not stopped cleanly. No event of a CTF trace can be read without it.`;
  const stray = sources.find((source) => hasPacket(source) || isIndex(source));
  return (
    stray &&
    `${stray.path} is one file of a CTF trace. Open the folder that holds the streams and the file named metadata.`
  );
}
