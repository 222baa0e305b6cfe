import { totalmem } from 'node:os';
import { InvalidArgumentError, Option } from 'commander';

const UNITS: Record<string, number> = { k: 1, m: 2, g: 3, t: 4 };
const LEAST_BYTES = 1e5;
const DEFAULT_SHARE = 0.75;

/** The parser of every option that takes a size. MB and GB are decimal, MiB and GiB binary. */
export function memorySize(text: string): number {
  const [, number, prefix = '', binary] = /^\s*(\d+(?:\.\d*)?|\.\d+)\s*([kmgt])(i?)b?\s*$/i.exec(text) ?? [];
  const bytes = Number(number) * (binary ? 1024 : 1000) ** UNITS[prefix.toLowerCase()];
  if (!(bytes >= LEAST_BYTES))
    throw new InvalidArgumentError('A size needs a unit, as in 500MB or 2GB, and is at least 100kB.');
  return Math.round(bytes);
}

export const memoryOption = (what = 'stream a trace'): Option =>
  new Option('--memory <size>', `${what} that would take more: 500MB, 2GB (default: 3/4 of what there is)`)
    .env('STROBE_MEMORY')
    .argParser(memorySize);

/** A batch system or a container may allow a process less than the machine has, which `processes` share. */
export const memoryBudget = (given?: number, processes = 1): number =>
  given ?? DEFAULT_SHARE * Math.min(totalmem() / processes, process.constrainedMemory() || Number.POSITIVE_INFINITY);
