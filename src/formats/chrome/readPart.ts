/** Reads the records of one part, and after the last of a file its other keys. */
import type { Fault } from '../../model/diagnostics';
import type { Sink } from '../../model/sink';
import { endsEvents, NOT_FOUND, recover, skipSeparators } from './boundaries';
import { type FileFacts, readKeys } from './container';
import { BAD_RECORD, TEXT_AFTER_END, UNFINISHED_FILE } from './faults';
import { CLOSE, CLOSE_LIST, isSpace, OPEN, padded, skipSpace } from './json';
import { type ChromeFile, type Label, PhaseReader } from './phases';
import { RecordScanner } from './record';

export interface PartLabel {
  file: number;
  offset: number;
  isLast: boolean;
  /** Its end is known to be the start of a record, and was not guessed. */
  isSure: boolean;
}

export interface PartNote {
  file: number;
  labels: Label[];
  /** Keys of lanes. */
  streams: string[];
  facts: FileFacts;
  /** Its end is not between two records. */
  isMiscut: boolean;
}

const MOST_KEPT_ROOM_BYTES = 1 << 23;
/** V8 compiles a long loop twice, once while it runs and again for the next call, and a short one only once. */
const BATCH = 256;
const MOST_TRIED_ENDS = 16;
/** Memory is dearer to get than to fill. */
let room: Uint8Array | undefined;
/** If no object of a class outlives a garbage collection between two parts, V8 drops the code that was made for it. */
const lastReaders = new WeakMap<Sink, PhaseReader>();

function scannerFor(text: Uint8Array): RecordScanner {
  if (text.length < MOST_KEPT_ROOM_BYTES && !(room && room.length > text.length + 64))
    room = new Uint8Array(Math.ceil(1.125 * text.length) + 64);
  return new RecordScanner(padded(text, room), text.length);
}

/** Returns the place after the last record, or `~place` if it met the end of the text or anything but a sound record. */
function takeBatch(scanner: RecordScanner, phases: PhaseReader, at: number, isBare: boolean): number {
  const { bytes } = scanner;
  for (let count = 0; count < BATCH && at >= 0; count++) {
    const start = skipSeparators(bytes, at, isBare);
    const stop = ~start;
    at = bytes[start] === OPEN ? scanner.scan(start) : stop;
    if (at < 0) at = stop;
    else phases.take(start);
  }
  return at;
}

/** Returns where it stopped. */
function takeRecords(scanner: RecordScanner, phases: PhaseReader, at: number, isBare: boolean): number {
  while (at >= 0) at = takeBatch(scanner, phases, at, isBare);
  return ~at;
}

/** After a last record that is damaged: the bracket from which the rest of the file is sound. */
function findEnd(scanner: RecordScanner, from: number): number {
  const { bytes, end } = scanner;
  for (let at = from, tries = 0; at < end && tries < MOST_TRIED_ENDS; at++) {
    if (!endsEvents(scanner, at)) continue;
    const close = readKeys(scanner, at + 1, {});
    if (close > 0 && skipSpace(bytes, close + 1) >= end) return at;
    tries++;
  }
  return NOT_FOUND;
}

function endsInBracket({ bytes, end }: RecordScanner): boolean {
  let at = end - 1;
  while (at > 0 && isSpace(bytes[at])) at--;
  return bytes[at] === CLOSE_LIST;
}

export function readPart(file: ChromeFile, label: PartLabel, text: Uint8Array, sink: Sink): void {
  const scanner = scannerFor(text);
  const { bytes, end } = scanner;
  const report = (fault: Fault, at: number, detail?: string) =>
    sink.report(fault, { file: file.path, byte: label.offset + at, ...(detail && { detail }) });
  const phases = new PhaseReader(scanner, label.file, file, sink, report);
  lastReaders.set(sink, phases);
  const facts: FileFacts = {};
  let isMiscut = false;
  for (let at = 0; at !== NOT_FOUND; ) {
    at = takeRecords(scanner, phases, at, file.isBare);
    if (at >= end) {
      if (label.isLast && file.isList && !(file.isBare && endsInBracket(scanner))) report(UNFINISHED_FILE, end);
      break;
    }
    if (endsEvents(scanner, at)) {
      const close = readKeys(scanner, at + 1, facts);
      if (close < 0 && ~close >= end) report(UNFINISHED_FILE, end);
      else if (close < 0 || bytes[close] !== CLOSE || skipSpace(bytes, close + 1) < end)
        report(TEXT_AFTER_END, close < 0 ? ~close : close + 1);
      isMiscut = !label.isLast;
      break;
    }
    const stop = bytes[at] === OPEN ? ~scanner.scan(at) : at;
    isMiscut = stop >= end && !label.isLast && !label.isSure;
    if (isMiscut) break;
    let next = recover(scanner, at, stop);
    if (next === NOT_FOUND && label.isLast && !file.isBare && stop < end) next = findEnd(scanner, at);
    if (next === NOT_FOUND && label.isLast && stop >= end) report(UNFINISHED_FILE, at);
    else report(BAD_RECORD, at);
    at = next;
  }
  const streams = [...phases.words.lanes.values()].filter(({ isOnGpu }) => isOnGpu).map(({ key }) => key);
  const note: PartNote = { file: label.file, labels: phases.labels, streams, facts, isMiscut };
  sink.slices().note(note);
}
