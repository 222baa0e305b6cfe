/** Storage is denied to some frames and private windows; a choice then lasts as long as the page. */
export function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
