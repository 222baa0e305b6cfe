/** Saves figures and tables. The code that writes them loads when it is first needed. */
import { create } from 'zustand';
import type { MenuItem } from '../controls/Menu';
import { download, stemOf } from '../export/saveFile';
import { useApp } from '../state/store';
import type { Sheet } from './sheet';

interface Saving {
  /** Set while a long table is being written. */
  running?: { name: string; fraction: number; stop(): void };
  error?: string;
}

export const useSaving = create<Saving>(() => ({}));

const LONGEST_NAME_PART = 60;

/** As `lammps.duration-by-iteration.svg`. */
function fileName(label: string, extension: string): string {
  const { trace } = useApp.getState();
  const words = label.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return [trace && stemOf(trace).replace(/[.*]+$/, ''), words.join('-').slice(0, LONGEST_NAME_PART), extension]
    .filter(Boolean)
    .join('.');
}

export async function save(label: string, extension: string, make: (name: string) => Promise<Blob>): Promise<void> {
  const name = fileName(label, extension);
  useSaving.setState({ error: undefined });
  try {
    download(name, [await make(name)]);
  } catch (error) {
    const { name: kind, message } = error as Error;
    if (kind !== 'AbortError') useSaving.setState({ error: `${name} could not be saved: ${message}` });
  }
}

export const saveFigure = (figure: HTMLElement, label: string, format: 'svg' | 'png'): Promise<void> =>
  save(label, format, async () => (await import('./imageFiles')).imageFile(figure, label, format));

export type SheetSource = () => Sheet | Promise<Sheet>;

export function saveTable(label: string, sheet: SheetSource): Promise<void> {
  return save(label, 'csv', async (name) => {
    const stopping = new AbortController();
    const stop = () => stopping.abort();
    const onProgress = (fraction: number) => useSaving.setState({ running: { name, fraction, stop } });
    const [{ csvFile }, table] = await Promise.all([import('./csv'), sheet()]);
    return csvFile(table, stopping.signal, onProgress).finally(() => useSaving.setState({ running: undefined }));
  });
}

interface Savable {
  label: string;
  /** Without it, the element is a figure. */
  sheet?: SheetSource;
}

/** The plots and tables that are on the page. */
export const savables = new Map<HTMLElement, Savable>();

const LONGEST_IN_MENU = 34;

const itemLabel = (label: string, format: string): string =>
  `${label.length > LONGEST_IN_MENU ? `${label.slice(0, LONGEST_IN_MENU - 1)}…` : label} as ${format.toUpperCase()}`;

/** A menu item for each format of each, in the order of the page. */
export function savableItems(): MenuItem[] {
  return [...savables]
    .sort(([a], [b]) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1))
    .flatMap(([element, { label, sheet }]) =>
      sheet
        ? [{ label: itemLabel(label, 'csv'), run: () => void saveTable(label, sheet) }]
        : (['svg', 'png'] as const).map((format) => ({
            label: itemLabel(label, format),
            run: () => void saveFigure(element, label, format),
          })),
    );
}
