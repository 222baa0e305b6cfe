import type { FileInput } from '../../engine/api';

export interface DroppedFile {
  path: string;
  file: File;
  size: number;
}

/** Whether the page has all the bytes, and not just their address. */
export const areDropped = (inputs: FileInput[]): inputs is DroppedFile[] =>
  inputs.every((input) => 'file' in input && input.file instanceof File);

function lineOf(input: FileInput): string {
  if ('url' in input) return input.url;
  return `${input.size} ${input.file instanceof File ? input.file.lastModified : input.file} ${input.path}`;
}

/**
 * Names files in the history and among the recent traces. It is the same for the same files in any order, and is made
 * without reading them: FNV-1a, twice over.
 */
export function keyOfDrop(inputs: FileInput[]): string {
  const text = inputs.map(lineOf).sort().join('\n');
  const hash = (prime: number) => {
    let sum = 0x811c9dc5;
    for (let i = 0; i < text.length; i++) sum = Math.imul(sum ^ text.charCodeAt(i), prime);
    return (sum >>> 0).toString(36).padStart(7, '0');
  };
  return hash(0x01000193) + hash(0x5bd1e995);
}
