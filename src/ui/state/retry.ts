/** The ways on after a failure. */
import { useEffect, useState } from 'react';
import { create } from 'zustand';
import { useApp } from './store';

/** What "Try again" does beside the page's `error`, as long as it is this one. */
export const useRetry = create<{ error?: string; again?(): void }>(() => ({}));

export function failWithRetry(error: string, again: () => void): void {
  useRetry.setState({ error, again });
  useApp.setState({ loading: undefined, error });
}

const failed = new Set<() => void>();

/** One stopped worker fails several questions, and some answers wait for others, so all are asked again together. */
export function askFailedAgain(): void {
  for (const again of [...failed]) again();
}

/** A number that changes when a question that `hasFailed` is to be asked again. */
export function useAttempt(hasFailed: boolean): number {
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    if (!hasFailed) return;
    const again = () => setAttempt((before) => before + 1);
    failed.add(again);
    return () => void failed.delete(again);
  }, [hasFailed]);
  return attempt;
}

const SCRIPT_MISSING =
  'A part of Strobe could not be fetched: its server is out of reach, or has a newer version. Reload the page.';

/** A browser remembers that a module failed until the page is loaded again. */
export const needsReload = (message: string): boolean => message.includes(SCRIPT_MISSING);

/** Each `import()` that fails passes here before it rejects. */
export function startWordingMissingScripts(): void {
  addEventListener('vite:preloadError', ({ payload }) => {
    if (/dynamically imported module|module script failed|Unable to preload/.test(payload.message))
      payload.message = SCRIPT_MISSING;
  });
}
