/** The start of a .prv file: its header, its communicators, and a sample of its records. */

import { readStart } from '../../io/pieces';
import type { Source } from '../../io/source';
import { linesOf } from '../../io/text';
import { pushTo } from '../../model/lists';
import { NO_RANKS_COMMENT } from '../../model/mpi';
import { type CommunicatorLine, type Header, parseCommunicator, parseHeader } from './header';

export interface Preamble {
  header: Header;
  communicators: CommunicatorLine[];
  /** False if a comment says that its tasks are not MPI's. */
  hasRanks: boolean;
  /** The fields of the first records. */
  sample: string[][];
}

const SAMPLE_RECORDS = 1000;
const SAMPLE_BYTES = 1 << 16;
export const MOST_PREAMBLE_BYTES = 1 << 28;

export async function readPreamble(source: Source, file: string): Promise<Preamble> {
  for (let size = 4 * SAMPLE_BYTES; size <= MOST_PREAMBLE_BYTES; size *= 4) {
    const bytes = await readStart(source, size);
    const text = new TextDecoder().decode(bytes).trimStart();
    const isAll = bytes.length < size;
    const firstRecord = text.search(/\n[ \t]*\d+:/);
    if (!isAll && (firstRecord < 0 || text.length - firstRecord < SAMPLE_BYTES)) continue;
    const end = firstRecord < 0 ? text.length : firstRecord;
    const [headerLine] = text.split('\n', 1);
    if (/\r\d+:/.test(headerLine)) throw new Error(`The lines of ${file} end in CR alone. Save it with LF or CRLF.`);
    const header = parseHeader(headerLine, file);
    const communicators: CommunicatorLine[] = [];
    let hasRanks = true;
    for (const line of linesOf(text.slice(headerLine.length, end))) {
      const communicator = parseCommunicator(line);
      if (communicator) communicators.push(communicator);
      if (line === NO_RANKS_COMMENT) hasRanks = false;
    }
    return {
      header,
      communicators,
      hasRanks,
      sample: (text.slice(end, end + 4 * SAMPLE_BYTES).match(/^[ \t]*\d+:.*(?=\r?\n)/gm) ?? [])
        .slice(0, SAMPLE_RECORDS)
        .map((line) => line.trim().split(':')),
    };
  }
  throw new Error(
    `The header and communicators of ${file} are longer than ${MOST_PREAMBLE_BYTES >> 20} MiB, Strobe's limit.`,
  );
}

/** 0, unless times are too large for a float64 to hold every nanosecond: then a round time near the first records. */
export function chooseBaseTime({ sample, header }: Preamble): number {
  const times = sample.map((fields) => Number(fields[5])).filter((time) => time >= 0 && time < 2 ** 64);
  const typical = times.sort((a, b) => a - b)[times.length >> 1] ?? 0;
  return typical * header.nsPerUnit < 2 ** 52 ? 0 : Math.floor(typical / 2 ** 20) * 2 ** 20;
}

const MOST_DISTINCT_STEPS = 32;

/** Event types whose values seldom repeat. With no .pcf to say, they are taken for measurements and not for ids. */
export function findNumericTypes({ sample }: Preamble, isDeclared: (type: number) => boolean): Set<number> {
  const valuesByType = new Map<number, string[]>();
  for (const fields of sample) {
    if (fields[0] !== '2') continue;
    for (let i = 6; i + 1 < fields.length; i += 2) {
      const type = Number(fields[i]);
      if (!isDeclared(type)) pushTo(valuesByType, type, fields[i + 1]);
    }
  }
  const varied = [...valuesByType].filter(
    ([, all]) => new Set(all).size > Math.max(MOST_DISTINCT_STEPS, all.length / 2),
  );
  return new Set(varied.map(([type]) => type));
}
