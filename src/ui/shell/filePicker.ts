import { fromEvent } from 'file-selector';
import { HEAD_BYTES, isSymbolListing } from '../../engine/api';
import { counted } from '../../model/quantities';
import { addFiles, visitFiles } from '../state/address';
import type { DroppedFile } from '../state/droppedFiles';
import { cancelOpening } from '../state/session';
import { type AppState, useApp } from '../state/store';

export const pickerId = (kind: 'files' | 'folder'): string => `pick-${kind}`;

export const pickFiles = (kind: 'files' | 'folder'): void => document.getElementById(pickerId(kind))?.click();

async function areSymbolListings(files: File[]): Promise<boolean> {
  for (const file of files)
    if (!isSymbolListing(new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer()))) return false;
  return files.length > 0;
}

const SLICE_MS = 30;

/**
 * Asking a chosen file for its size waits for the browser's own process, and a run of many ranks has tens of thousands.
 * `goesOn` is asked after each slice of that; if it says no, there are no files.
 */
export async function filesOf(event: Event, goesOn = (_done: number, _all: number) => true): Promise<DroppedFile[]> {
  const files = (await fromEvent(event)) as (File & { relativePath: string })[];
  const listed: DroppedFile[] = [];
  let pauseAt = performance.now() + SLICE_MS;
  for (const file of files) {
    if (performance.now() > pauseAt) {
      if (!goesOn(listed.length, files.length)) return [];
      await new Promise((resolve) => setTimeout(resolve));
      pauseAt = performance.now() + SLICE_MS;
    }
    listed.push({ path: file.relativePath.replace(/^\.?\//, ''), file, size: file.size });
  }
  return listed;
}

/** Walking a large folder may outlast the next drop. */
let latest: Event | undefined;

/** Shows the progress if it takes a while. Gives nothing if it is cancelled, or another opening takes its place. */
async function listFiles(event: Event): Promise<DroppedFile[] | undefined> {
  let shown: AppState['loading'];
  const isWanted = () => latest === event && (!shown || useApp.getState().loading === shown);
  const files = await filesOf(event, (done, all) => {
    if (!isWanted()) return false;
    if (!shown) cancelOpening();
    shown = { title: counted(all, 'file'), progress: { stage: 'listing', fraction: done / all } };
    useApp.setState({ loading: shown });
    return true;
  });
  const wanted = isWanted() ? files : undefined;
  if (shown && useApp.getState().loading === shown) useApp.setState({ loading: undefined });
  return wanted;
}

/** Opens the files of a drop or of a file input, folders walked. Symbols alone are for the trace that is open. */
export async function openFilesOf(event: Event): Promise<void> {
  latest = event;
  try {
    const inputs = await listFiles(event);
    if (!inputs) return;
    const files = inputs.map(({ file }) => file);
    if (useApp.getState().trace?.info.hosts && (await areSymbolListings(files))) await addFiles(inputs);
    else visitFiles(inputs);
  } catch (error) {
    if (latest !== event) return;
    useApp.setState({ error: `The browser could not read what was given: ${(error as Error).message}` });
  }
}
