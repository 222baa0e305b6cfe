/** Plain data in scratch files: each item follows its length. */
import { deserialize, serialize } from 'node:v8';
import { readExtent } from './readFile';

export const WORD = Float64Array.BYTES_PER_ELEMENT;

export const bytesOf = (numbers: number[]): Uint8Array => new Uint8Array(Float64Array.from(numbers).buffer);

export async function numbersAt(file: string, offset: number, count: number): Promise<Float64Array> {
  return new Float64Array((await readExtent({ file, offset, size: count * WORD })).buffer);
}

export function framed(item: unknown): Uint8Array {
  const bytes = serialize(item);
  return Buffer.concat([bytesOf([bytes.length]), bytes]);
}

export async function itemsIn<Item>(file: string, first: number, end: number): Promise<Item[]> {
  const items: Item[] = [];
  for (let offset = first; offset < end; ) {
    const [size] = await numbersAt(file, offset, 1);
    items.push(deserialize(await readExtent({ file, offset: offset + WORD, size })));
    offset += WORD + size;
  }
  return items;
}
