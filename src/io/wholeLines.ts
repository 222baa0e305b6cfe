import { CHUNK_BYTES } from './bytes';
import { cutLines } from './pieces';
import type { Piece, Source } from './source';

export const bytesOf = async ({ slices }: Source, { content }: Piece): Promise<Uint8Array> =>
  content instanceof Uint8Array ? content : ((await slices?.read(content)) ?? new Uint8Array());

/** The content in stretches of whole lines, for a pass on the calling thread. */
export async function* wholeLines(source: Source): AsyncIterable<Uint8Array> {
  for await (const piece of cutLines(source, CHUNK_BYTES)) yield await bytesOf(source, piece);
}
