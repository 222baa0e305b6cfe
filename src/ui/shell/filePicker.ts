import { fromEvent } from 'file-selector';
import { HEAD_BYTES, isSymbolListing } from '../../engine/api';
import { addFiles, visitFiles } from '../state/address';
import type { DroppedFile } from '../state/droppedFiles';
import { useApp } from '../state/store';

export const pickerId = (kind: 'files' | 'folder'): string => `pick-${kind}`;

export const pickFiles = (kind: 'files' | 'folder'): void => document.getElementById(pickerId(kind))?.click();

async function areSymbolListings(files: File[]): Promise<boolean> {
  for (const file of files)
    if (!isSymbolListing(new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer()))) return false;
  return files.length > 0;
}

export async function filesOf(event: Event): Promise<DroppedFile[]> {
  const files = (await fromEvent(event)) as (File & { relativePath: string })[];
  return files.map((file) => ({ path: file.relativePath.replace(/^\.?\//, ''), file, size: file.size }));
}

/** Opens the files of a drop or of a file input, folders walked. Symbols alone are for the trace that is open. */
export async function openFilesOf(event: Event): Promise<void> {
  try {
    const inputs = await filesOf(event);
    const files = inputs.map(({ file }) => file);
    if (useApp.getState().trace?.info.hosts && (await areSymbolListings(files))) await addFiles(inputs);
    else visitFiles(inputs);
  } catch (error) {
    useApp.setState({ error: `The browser could not read what was given: ${(error as Error).message}` });
  }
}
