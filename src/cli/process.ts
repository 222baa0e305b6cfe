import type { Engine } from '../engine/api';
import { nodeEngine } from '../engine/host/node/index';

export const startEngine = (): Engine => nodeEngine(new URL(/* @vite-ignore */ 'worker.js', import.meta.url));

/** The system takes back the workers and their memory faster than they could be ended one by one. */
export function printAndExit(text: string): void {
  process.stdout.write(`${text}\n`, () => process.exit());
}
