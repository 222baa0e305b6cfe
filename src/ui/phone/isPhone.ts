import { useSyncExternalStore } from 'react';

/** Upright or on its side. `page.css` has the same query. */
const PHONE = '(width <= 700px), (height <= 480px) and (pointer: coarse)';

function onChange(listener: () => void): () => void {
  const query = matchMedia(PHONE);
  query.addEventListener('change', listener);
  return () => query.removeEventListener('change', listener);
}

export const useIsPhone = (): boolean => useSyncExternalStore(onChange, () => matchMedia(PHONE).matches);
