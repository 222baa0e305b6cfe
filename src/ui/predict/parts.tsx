/** What the page has only for programs. It loads on first use, and the one-file viewer is built without it. */
import { type ComponentType, lazy, Suspense } from 'react';
import { Contained } from '../controls/Contained';

type Parts = typeof import('./loaded');

export function lazyPart(name: keyof Parts): ComponentType {
  if (import.meta.env.MODE === 'viewer') return () => null;
  const Part = lazy(async () => ({ default: (await import('./loaded'))[name] }));
  return () => (
    <Contained>
      <Suspense fallback={<i hidden aria-busy />}>
        <Part />
      </Suspense>
    </Contained>
  );
}

export const RunBar = lazyPart('RunBar');
export const ProgramPage = lazyPart('ProgramPage');
