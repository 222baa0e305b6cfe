import { fromEvent } from 'file-selector';
import { visitFiles } from '../state/address';
import { useApp } from '../state/store';

export const pickerId = (kind: 'files' | 'folder'): string => `pick-${kind}`;

export const pickFiles = (kind: 'files' | 'folder'): void => document.getElementById(pickerId(kind))?.click();

/** Opens the files of a drop or of a file input, folders walked. */
export async function openFilesOf(event: Event): Promise<void> {
  try {
    const files = (await fromEvent(event)) as (File & { relativePath: string })[];
    visitFiles(files.map((file) => ({ path: file.relativePath.replace(/^\.?\//, ''), file, size: file.size })));
  } catch (error) {
    useApp.setState({ error: `The browser could not read what was given: ${(error as Error).message}` });
  }
}
