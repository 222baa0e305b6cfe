/** The other runs of the open input. Each is read when it is first needed, and closed with the open trace. */

import { create } from 'zustand';
import type { OpenTrace } from '../../../engine/api';
import { currentOpening, inputsOf } from '../../state/session';
import { currentView, engine, ignoreFailure, useApp } from '../../state/store';
import { memoryBudget } from '../../stream/budget';

interface Held {
  opening: Promise<OpenTrace>;
  controller: AbortController;
  isOpen: boolean;
  users: number;
}

/** So many stay open with no user, so that a look at another tab does not read them again. */
const MOST_IDLE = 2;

/** By path, the last used last. */
const held = new Map<string, Held>();

export const useReading = create<{ run?: string; fraction?: number }>(() => ({}));

function close(run: string): void {
  const own = held.get(run);
  held.delete(run);
  own?.controller.abort();
  own?.opening.then(({ handle }) => engine.close(handle), ignoreFailure);
}

useApp.subscribe((now, before) => {
  if (now.trace !== before.trace) for (const run of [...held.keys()]) close(run);
});

async function read(run: string, signal: AbortSignal): Promise<OpenTrace> {
  const source = currentOpening();
  if (!source || 'link' in source) throw new Error('A link holds one run.');
  try {
    const trace = await engine.open(await inputsOf(source, signal), {
      run,
      forTimeline: true,
      memoryBytes: memoryBudget(),
      whyWhole: 'Runs are compared whole. Compare cuts of them, or raise the memory budget.',
      signal,
      onProgress: ({ fraction }) => useReading.setState({ run, fraction }),
    });
    if (!currentView().aligned) return trace;
    return await engine.align(trace).catch((error) => {
      engine.close(trace.handle);
      throw error;
    });
  } catch (error) {
    throw new Error(`${run} cannot be read. ${(error as Error).message}`);
  } finally {
    useReading.setState({}, true);
  }
}

function startReading(run: string): Held {
  const controller = new AbortController();
  const own = { opening: read(run, controller.signal), controller, isOpen: false, users: 0 };
  own.opening.then(
    () => Object.assign(own, { isOpen: true }),
    () => held.get(run) === own && held.delete(run),
  );
  return own;
}

/** The run stays open until `until` aborts. Reading stops if nobody waits for it any more. */
export function holdRun(open: OpenTrace, run: string, until: AbortSignal): Promise<OpenTrace> {
  until.throwIfAborted();
  if (run === open.run) return Promise.resolve(open);
  const own = held.get(run) ?? startReading(run);
  held.delete(run);
  held.set(run, own);
  own.users++;
  until.addEventListener('abort', () => {
    own.users--;
    // Whoever takes over from this user does so at once.
    setTimeout(() => {
      if (held.get(run) === own && own.users === 0 && !own.isOpen) close(run);
      for (const [idle] of [...held].filter(([, { users }]) => users === 0).slice(0, -MOST_IDLE)) close(idle);
    });
  });
  return own.opening;
}

export async function withRun<T>(
  open: OpenTrace,
  run: string,
  signal: AbortSignal,
  use: (trace: OpenTrace) => Promise<T>,
): Promise<T> {
  const done = new AbortController();
  try {
    return await use(await holdRun(open, run, AbortSignal.any([signal, done.signal])));
  } finally {
    done.abort();
  }
}
