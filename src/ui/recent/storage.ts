/** The recent traces in IndexedDB. Each change reads and writes in one transaction, so tabs take turns. */
import { createStore, get, promisifyRequest } from 'idb-keyval';
import * as v from 'valibot';
import { create } from 'zustand';
import { evictions, isRecent, newestFirst, type Recent } from '../../share/recent';
import type { DroppedFile } from '../state/droppedFiles';

const NAME = 'strobe-recent';
const SWITCHED_OFF = 'off';
const recordKey = (key: string): string => `trace:${key}`;
const filesKey = (key: string): string => `files:${key}`;

const FILES = v.pipe(v.array(v.object({ path: v.string(), file: v.instance(File) })), v.nonEmpty());

const database = createStore(NAME, 'records');

interface Listing {
  /** Newest first. */
  all: Recent[];
  isOn: boolean;
}

export const useRecent = create<{ listing?: Listing; isRefused?: boolean }>(() => ({}));

async function listingIn(store: IDBObjectStore): Promise<Listing> {
  const [records, isOff] = await Promise.all([
    promisifyRequest(store.getAll(IDBKeyRange.bound(recordKey(''), recordKey('\uffff')))),
    promisifyRequest(store.get(SWITCHED_OFF)),
  ]);
  return { all: newestFirst(records.filter(isRecent)), isOn: !isOff };
}

export const readListing = async (): Promise<Listing> => database('readonly', listingIn);

const refreshListing = (): Promise<void> =>
  readListing().then(
    (listing) => useRecent.setState({ listing, isRefused: false }),
    () => useRecent.setState({ listing: undefined, isRefused: true }),
  );

/** Until `stop` is called, the listing follows what any tab changes. */
export function followListing(): { stop(): void } {
  const channel = new BroadcastChannel(NAME);
  channel.onmessage = refreshListing;
  void refreshListing();
  return { stop: () => channel.close() };
}

async function transact(change: (store: IDBObjectStore, listing: Listing) => void): Promise<void> {
  await database('readwrite', async (store) => {
    const { transaction } = store;
    const changing = listingIn(store).then((listing) => {
      try {
        change(store, listing);
      } catch (error) {
        transaction.abort();
        throw error;
      }
      // So that it is carried through even if the page is left now.
      transaction.commit();
    });
    await Promise.all([changing, promisifyRequest(transaction)]);
  });
  const channel = new BroadcastChannel(NAME);
  channel.postMessage(null);
  channel.close();
}

function remove(store: IDBObjectStore, key: string): void {
  store.delete(recordKey(key));
  store.delete(filesKey(key));
}

/**
 * `change` gets the record as it is now, if there is one, and what it gives is stored and returned. `files` are stored
 * too, unless they are there.
 */
export async function changeRecent(
  key: string,
  change: (recent?: Recent) => Recent | undefined,
  files?: DroppedFile[],
): Promise<Recent | undefined> {
  let changed: Recent | undefined;
  await transact((store, { all, isOn }) => {
    const before = all.find((recent) => recent.key === key);
    changed = isOn ? change(before) : undefined;
    if (!changed) return;
    store.put(changed, recordKey(key));
    if (!changed.hasFiles) store.delete(filesKey(key));
    else if (files && !before?.hasFiles) store.put(files, filesKey(key));
    const { removed, emptied } = evictions([changed, ...all.filter((recent) => recent.key !== key)]);
    for (const recent of removed) remove(store, recent.key);
    for (const recent of emptied) {
      store.put({ ...recent, hasFiles: false }, recordKey(recent.key));
      store.delete(filesKey(recent.key));
    }
  });
  return changed;
}

export const removeRecent = (key: string): Promise<void> => transact((store) => remove(store, key));

/** Removes everything, also what a newer Strobe kept. */
export const clearRecent = (staysOn: boolean): Promise<void> =>
  transact((store) => {
    store.clear();
    if (!staysOn) store.put(true, SWITCHED_OFF);
  });

export const switchOn = (): Promise<void> => transact((store) => store.delete(SWITCHED_OFF));

/** Nothing if they are gone. A private window keeps only a reference to the user's own file, which may have moved. */
export async function keptFiles(key: string): Promise<DroppedFile[] | undefined> {
  try {
    const files = v.parse(FILES, await get(filesKey(key), database));
    const largest = files.reduce((a, b) => (b.file.size > a.file.size ? b : a));
    if ((await largest.file.slice(0, 1).arrayBuffer()).byteLength === 0) throw new Error('the file is empty');
    return files.map(({ path, file }) => ({ path, file, size: file.size }));
  } catch {
    await changeRecent(key, (recent) => recent && { ...recent, hasFiles: false });
    return undefined;
  }
}
