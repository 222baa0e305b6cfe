import { useEffect, useMemo, useState } from 'react';
import { useAttempt } from '../../state/retry';
import type { Answer } from '../../state/store';

/** Without `work` it waits. The signal aborts once the answer is no longer wanted, also after it has come. */
export function useWork<T>(work: ((signal: AbortSignal) => Promise<T>) | undefined, on: unknown[]): Answer<T> {
  const [last, setLast] = useState<{ of: unknown; value?: T; error?: string }>();
  const attempt = useAttempt(last?.error !== undefined);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `on` stands for `work`, which is new at every render
  const asked = useMemo(() => work, [...on, work === undefined, attempt]);
  useEffect(() => {
    const controller = new AbortController();
    const tell = (answer: object) => controller.signal.aborted || setLast({ of: asked, ...answer });
    asked?.(controller.signal).then(
      (value) => tell({ value }),
      ({ message }: Error) => tell({ error: message }),
    );
    return () => controller.abort();
  }, [asked]);
  return asked && last?.of === asked ? { ...last, pending: false } : { pending: true };
}
