/** A C string is held as a JavaScript string with one character for each byte. */
import { savedBytes } from '../../model/sourceText';
import type { Value } from '../ir/program';
import type { Routine } from '../ir/routine';
import { FIRST_ADDRESS, type Memory } from '../run/memory';
import { routine, SIZE, TEXT } from './signature';

const CHUNK_BYTES = 8192;

export function fromBytes(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES)
    text += String.fromCharCode(...bytes.subarray(at, at + CHUNK_BYTES));
  return text;
}

export const encoded = (text: string): string => fromBytes(savedBytes(text));

function lengthAt({ view }: Memory, address: number, most: number): number {
  let length = 0;
  while (length < most && view.getUint8(address - FIRST_ADDRESS + length) !== 0) length++;
  return length;
}

export function textAt(memory: Memory, address: Value, most = Number.POSITIVE_INFINITY): string {
  return fromBytes(memory.bytes(Number(address), lengthAt(memory, Number(address), most)));
}

/** Null and `NO_DATA` are not written to. */
export const isWanted = (address: Value): boolean => address > 0;

export function writeBytes(memory: Memory, address: Value, text: string): void {
  if (isWanted(address))
    memory.write(
      Number(address),
      Uint8Array.from(text, (character) => character.charCodeAt(0)),
    );
}

const lowerCase = (byte: number): number => (byte >= 65 && byte <= 90 ? byte + 32 : byte);

function comparison(name: string, isCounted: boolean, endsAtZero: boolean, fold = (byte: number) => byte): Routine {
  return routine(
    name,
    'i32',
    isCounted ? [TEXT, TEXT, SIZE] : [TEXT, TEXT],
    ({ memory: { view } }, first, second, most = Number.POSITIVE_INFINITY) => {
      for (let at = 0; at < most; at++) {
        const left = fold(view.getUint8(Number(first) - FIRST_ADDRESS + at));
        const right = fold(view.getUint8(Number(second) - FIRST_ADDRESS + at));
        if (left !== right || (left === 0 && endsAtZero)) return left - right;
      }
      return 0;
    },
  );
}

function span(name: string, isWithin: boolean): Routine {
  return routine(name, 'u64', [TEXT, TEXT], ({ memory }, text, set) => {
    const characters = textAt(memory, set);
    for (let length = 0; ; length++) {
      const byte = memory.view.getUint8(Number(text) - FIRST_ADDRESS + length);
      if (byte === 0 || characters.includes(String.fromCharCode(byte)) !== isWithin) return length;
    }
  });
}

export const STRING_ROUTINES = [
  routine('strlen', 'u64', [TEXT], ({ memory }, text) => lengthAt(memory, Number(text), Number.POSITIVE_INFINITY)),
  routine('strnlen', 'u64', [TEXT, SIZE], ({ memory }, text, most) => lengthAt(memory, Number(text), Number(most))),
  comparison('strcmp', false, true),
  comparison('strcoll', false, true),
  comparison('strncmp', true, true),
  comparison('strcasecmp', false, true, lowerCase),
  comparison('strncasecmp', true, true, lowerCase),
  comparison('memcmp', true, false),
  comparison('bcmp', true, false),
  span('strspn', true),
  span('strcspn', false),
];
