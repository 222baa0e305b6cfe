import { concat } from '../../../io/bytes';
import { readStart } from '../../../io/pieces';
import type { Source } from '../../../io/source';
import type { FaultLog } from '../../../model/diagnostics';
import { METADATA_DAMAGED } from '../faults';
import { METADATA_MAGIC, magicOrder } from '../magic';
import type { Schema } from '../schema';
import { SchemaBuilder } from './schemaBuilder';

export const MOST_BYTES = 64 * 2 ** 20;
const HEADER_BYTES = 37;
/** A draft of CTF 2's packets has a longer header, which ends with its own size in bits. */
const LONG_HEADER_BYTES = 44;

/** The bytes of the text. Tokens and characters straddle packets. */
function joinPackets(bytes: Uint8Array, isLittle: boolean, damage: string[]): Uint8Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const parts: Uint8Array[] = [];
  for (let at = 0; at < bytes.length; ) {
    const word = (offset: number) => (at + offset + 4 <= bytes.length ? view.getUint32(at + offset, isLittle) : 0);
    const [content, size] = [word(24) / 8, word(28) / 8];
    const header = bytes[at + 35] === 2 && word(40) === 8 * LONG_HEADER_BYTES ? LONG_HEADER_BYTES : HEADER_BYTES;
    if (word(0) !== METADATA_MAGIC || content < header || size < content || !Number.isInteger(size)) {
      if (bytes.subarray(at).some(Boolean)) damage.push(`byte ${at}: no whole packet starts there`);
      break;
    }
    if (bytes[at + 32] || bytes[at + 33]) throw new Error('its packets are compressed or encrypted');
    if (at + content > bytes.length) damage.push(`byte ${bytes.length}: it ends inside a packet`);
    parts.push(bytes.subarray(at + header, at + content));
    at += size;
  }
  return concat(parts);
}

async function parse(bytes: Uint8Array, builder: SchemaBuilder): Promise<Schema> {
  if (bytes.length === 0) throw new Error('it is empty, perhaps because tracing was not stopped cleanly');
  if (bytes.length > MOST_BYTES) throw new Error(`it is larger than the limit of ${MOST_BYTES / 2 ** 20} MiB`);
  const order = magicOrder(bytes, METADATA_MAGIC);
  const joined = order ? joinPackets(bytes, order === 'little', builder.damage) : bytes;
  const text = new TextDecoder().decode(joined.subarray(0, joined.findLastIndex(Boolean) + 1));
  if (text.trimStart().startsWith('\x1e')) return (await import('./json')).parseJson(text, builder);
  return (await import('./tsdl')).parseTsdl(text, builder, order && order === 'big');
}

/** It throws a sentence if no event could be decoded. `file` names the source in warnings. */
export async function readSchema(source: Source, file: string, faults: FaultLog): Promise<Schema> {
  const bytes = await readStart(source, MOST_BYTES + 1);
  const builder = new SchemaBuilder();
  try {
    const schema = await parse(bytes, builder);
    for (const detail of builder.damage) faults.report(METADATA_DAMAGED, { file, detail });
    return schema;
  } catch (cause) {
    throw new Error(`${source.path} cannot be read, and no event can without it: ${(cause as Error).message}.`, {
      cause,
    });
  }
}
