/**
 * No event tells a page that the browser has ended one of its workers. So a worker holds a lock for as long as it lives,
 * and the page waits for that lock. Pages on disk or on plain HTTP have no locks, and hear only of uncaught errors.
 */

export function holdLifeline(): void {
  const name = `strobe-${Math.random()}`;
  const hold = () => {
    self.postMessage(name);
    return new Promise(() => {});
  };
  navigator.locks?.request(name, hold).catch(() => {});
}

export function watchLifeline(worker: Worker, signal: AbortSignal, onEnd: () => void): void {
  worker.onmessage = ({ data }: MessageEvent<string>) =>
    navigator.locks.request(data, { signal }, onEnd).catch(() => {});
}
