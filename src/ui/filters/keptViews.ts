/** Saved views in the browser's storage, each under a key of its own, so that two tabs never overwrite each other's. */
import { readSavedView, type SavedView, writeSavedView } from '../../share/savedView';
import { withStorage } from '../state/storage';

const PREFIX = 'strobe.view.';

/** One that this version cannot read is left where it is. */
export function keptViews(): SavedView[] {
  const keys = withStorage((storage) => Object.keys(storage).filter((key) => key.startsWith(PREFIX))) ?? [];
  return keys.sort().flatMap((key) => withStorage((storage) => readSavedView(storage.getItem(key) ?? '')) ?? []);
}

/** Returns false if the browser will not store it. */
export const keepView = (saved: SavedView): boolean =>
  withStorage((storage) => {
    storage.setItem(PREFIX + saved.name, writeSavedView(saved));
    return true;
  }) ?? false;

export const forgetView = ({ name }: SavedView): void => withStorage((storage) => storage.removeItem(PREFIX + name));
