/** What writing a file and writing a folder have in common. */
import { getSystemErrorMap } from 'node:util';

export interface WrittenFile {
  path: string;
  bytes: number;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export const draftName = (): string => `.${crypto.randomUUID()}.part`;

export function explained<T>(path: string, act: () => T): T {
  try {
    return act();
  } catch (cause) {
    const { errno = 0, message } = cause as NodeJS.ErrnoException;
    throw new Error(`Cannot write ${path}: ${getSystemErrorMap().get(errno)?.[1] ?? message}.`, { cause });
  }
}

/** Calls `discard` if the process is interrupted, crashes or exits. Returns the way to stop watching. */
export function beforeAnyEnd(discard: () => void): () => void {
  function interrupt(signal: NodeJS.Signals): void {
    stop();
    discard();
    process.kill(process.pid, signal);
  }
  function stop(): void {
    for (const signal of SIGNALS) process.off(signal, interrupt);
    process.off('exit', discard);
  }
  for (const signal of SIGNALS) process.on(signal, interrupt);
  process.on('exit', discard);
  return stop;
}
