/** Inputs for this folder's tests, built in memory. */
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter, type ZipWriterConstructorOptions } from '@zip.js/zip.js';
import { packTar } from 'modern-tar';
import { readBlobExtent } from './blob';
import { type Damage, type OpenOptions, openSources } from './openSources';
import type { InputFile } from './source';
import { readText } from './text';

type Files = Record<string, string | Uint8Array>;

export function bytesOf(content: string | Uint8Array): Uint8Array<ArrayBuffer> {
  return typeof content === 'string' ? new TextEncoder().encode(content) : new Uint8Array(content);
}

/** Lines that compress to about half, the same for the same seed. */
export function noise(size: number, seed = 1): string {
  const bytes = new Uint8Array(size);
  for (let i = 0, state = seed; i < size; i++) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    bytes[i] = state >>> 27 === 0 ? 0x0a : 0x61 + (state >>> 28);
  }
  return new TextDecoder().decode(bytes);
}

export function tar(files: Files): Promise<Uint8Array> {
  const entries = Object.entries(files).map(([name, content]) => ({ name, body: bytesOf(content) }));
  return packTar(entries.map(({ name, body }) => ({ header: { name, size: body.length, mtime: new Date(0) }, body })));
}

export async function zip(files: Files, options: ZipWriterConstructorOptions = {}): Promise<Uint8Array> {
  const writer = new ZipWriter(new Uint8ArrayWriter(), {
    useWebWorkers: false,
    lastModDate: new Date(1e12),
    ...options,
  });
  for (const [name, content] of Object.entries(files)) await writer.add(name, new Uint8ArrayReader(bytesOf(content)));
  return writer.close();
}

export function inputFile(path: string, content: string | Uint8Array, companion = false): InputFile {
  const file = new Blob([bytesOf(content)]);
  return { path, file, size: file.size, companion };
}

/** Opens files, and records the damage and the bytes read. */
export async function open(files: Files | InputFile[], options: Partial<OpenOptions> = {}) {
  const inputs = Array.isArray(files) ? files : Object.entries(files).map(([path, data]) => inputFile(path, data));
  const damage: Damage[] = [];
  const read = { bytes: 0 };
  const sources = await openSources(inputs, {
    read: (extent) => {
      read.bytes += extent.size;
      return readBlobExtent(extent);
    },
    onDamage: (place) => damage.push(place),
    ...options,
  });
  async function texts(): Promise<Record<string, string>> {
    const byPath: Record<string, string> = {};
    for (const source of sources) byPath[source.path] = await readText(source);
    return byPath;
  }
  return { sources, damage, read, texts };
}
