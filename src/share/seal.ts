/**
 * The fields of a link that is to be sent, in a form that shows when it was cut short or altered on its way:
 *
 *     n=LENGTH&FIELDS&sum=CHECKSUM        or, when that is shorter,        n=LENGTH&z=PACKED&sum=CHECKSUM
 *
 * LENGTH and CHECKSUM are of what lies between them. PACKED is FIELDS as raw DEFLATE, in base64url. The link ends on
 * a letter or a digit, since chat programs take final punctuation for part of the sentence.
 */
import { Z_NO_FLUSH, Z_OK, Z_STREAM_END, ZStream, zlibInflate, zlibInflateInit2 } from 'pako';

/** The longest address that Chromium takes is 2 MiB, so packing lets in no view that could not come unpacked. */
export const MOST_FIELD_CHARACTERS = 1 << 21;

const SUM_DIGITS = 7;
const RAW_WINDOW_BITS = -15;

/** 32-bit FNV-1a. */
export function checksum(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(36).padStart(SUM_DIGITS, '0');
}

/** As much as can be unpacked, up to the limit. */
function unpack(packed: string): { fields: string; isWhole: boolean } {
  const [sound] = /^[\w-]*/.exec(packed) ?? [''];
  const base64 = (sound.length % 4 === 1 ? sound.slice(0, -1) : sound).replaceAll('-', '+').replaceAll('_', '/');
  const input = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  // DEFLATE gives at most 1,032 bytes for one.
  const output = new Uint8Array(Math.min(MOST_FIELD_CHARACTERS, 1032 * input.length + 1));
  const stream = Object.assign(new ZStream(), { input, avail_in: input.length, output, avail_out: output.length });
  zlibInflateInit2(stream, RAW_WINDOW_BITS);
  const status = zlibInflate(stream, Z_NO_FLUSH);
  const length = status === Z_OK || status === Z_STREAM_END ? stream.next_out : 0;
  return { fields: new TextDecoder().decode(output.subarray(0, length)), isWhole: status === Z_STREAM_END };
}

export const CUT_SHORT = 'This link was cut short, probably by the program that it was sent with.';

const ASK_AGAIN = 'Ask for it again, as a file or in a code block.';

export const isSealed = (text: string): boolean => /^n(=|$)/.test(text);

/** The fields that can be trusted to be whole, and a sentence for the user if that is not all that was sealed. */
export function unseal(sealed: string): { fields: string; problem?: string } {
  const [, length = '', rest = ''] = /^n=(\d+)&(.*)$/s.exec(sealed) ?? [];
  const sumAt = rest.lastIndexOf('&sum=');
  const body = sumAt < 0 ? rest.slice(0, Number(length)) : rest.slice(0, sumAt);
  // What follows the sum, such as a full stop, came from the sentence around the link.
  const sum = sumAt < 0 ? '' : rest.slice(sumAt + '&sum='.length).slice(0, SUM_DIGITS);
  const isCut = sum.length < SUM_DIGITS;
  const { fields, isWhole } = body.startsWith('z=')
    ? unpack(body.slice(2))
    : { fields: body, isWhole: !isCut || body.length === Number(length) };
  const kept = isWhole ? fields : fields.slice(0, Math.max(0, fields.lastIndexOf('&')));
  if (isCut) {
    const shown = !kept ? 'Its view is lost.' : isWhole ? 'All of its view arrived.' : 'Only part of its view arrived.';
    return { fields: kept, problem: `${CUT_SHORT} ${shown}${kept && isWhole ? '' : ` ${ASK_AGAIN}`}` };
  }
  if (sum !== checksum(body))
    return { fields: kept, problem: 'This link was changed after it was made, so the view may not be its sender’s.' };
  return isWhole
    ? { fields }
    : { fields: '', problem: 'The view in this link is damaged or too large, and was left out.' };
}
