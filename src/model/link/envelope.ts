/**
 * What surrounds a link's data in every version, so that any Strobe can tell a link that is cut short from one that is
 * damaged or newer. `docs/link-format.md` describes it.
 */
import { formatCount } from '../quantities';

export const LINK_VERSION = 1;
/** What most chat programs, mail programs and issue trackers pass whole. */
export const USUAL_LINK_CHARACTERS = 8000;
export const MOST_LINK_CHARACTERS = 250_000;

/** The version, three bytes of length, a byte that checks these, and four that check the data. */
const HEAD_BYTES = 9;
const HEAD_CHARACTERS = 12;
/** Chat programs take a final `-` or `_` for punctuation. */
const LAST_CHARACTER = 'z';

const charactersFor = (dataBytes: number): number => HEAD_CHARACTERS + Math.ceil((4 * dataBytes) / 3) + 1;
export const dataBytesIn = (characters: number): number => Math.floor((3 * (characters - HEAD_CHARACTERS - 1)) / 4);

/** FNV-1a, which a change to any one byte changes. */
const checksum = (bytes: Uint8Array): number =>
  bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5) >>> 0;

const toText = (bytes: Uint8Array): string =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''))
    .replaceAll('+', '-')
    .replaceAll('/', '_')
    .replaceAll('=', '');

export function damagedLink(cause: string): Error {
  return new Error(`This link is damaged: ${cause}. Copy it again, or ask the sender for a new one.`);
}

function toBytes(text: string): Uint8Array {
  if (/[^\w-]/.test(text)) throw damagedLink('it has characters that do not belong in it');
  return Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (letter) => letter.charCodeAt(0));
}

export function seal(data: Uint8Array, version = LINK_VERSION): string {
  const head = new Uint8Array(HEAD_BYTES);
  const view = new DataView(head.buffer);
  view.setUint32(0, version * 2 ** 24 + data.length);
  head[4] = checksum(head.subarray(0, 4));
  view.setUint32(5, checksum(data));
  return toText(head) + toText(data) + LAST_CHARACTER;
}

/** Undoes what mail and chat programs do: escapes, escaped twice or for Markdown, line breaks, and marks of quoting. */
const tidy = (payload: string): string =>
  payload
    .replace(/%(?:25)*([0-7][\da-f])/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/%C2%AD|%E2%80%8B|[\s\\>\u00ad\u200b]/gi, '');

function cutShort(has: number, of?: number): Error {
  const part = of ? `${formatCount(has)} of its ${formatCount(of)} characters of data arrived` : 'its data are missing';
  const advice = 'Copy the whole link, or ask the sender for a shorter one or for the HTML file.';
  return new Error(`This link was cut short, as chat and mail programs do to long ones: ${part}. ${advice}`);
}

/** Whatever follows the stated length, such as the full stop of a sentence, is ignored. */
export function unseal(payload: string): Uint8Array {
  const text = tidy(payload.slice(0, 4 * MOST_LINK_CHARACTERS));
  // A program that cuts a link may add an ellipsis, or cut within an escape.
  const arrived = text.search(/[^\w-]|$/);
  const endsThere = text.length - arrived < HEAD_CHARACTERS;
  if (arrived < HEAD_CHARACTERS && endsThere) throw cutShort(arrived);
  const head = toBytes(text.slice(0, HEAD_CHARACTERS));
  const view = new DataView(head.buffer);
  const [version, length] = [head[0], charactersFor(view.getUint32(0) % 2 ** 24)];
  if (head[4] !== checksum(head.subarray(0, 4)) % 256 || version === 0) throw damagedLink('its start is not valid');
  if (version > LINK_VERSION) {
    const versions = `its format is version ${version}, and this one reads up to version ${LINK_VERSION}`;
    throw new Error(`This link was made by a newer Strobe: ${versions}. Open it in a newer Strobe.`);
  }
  if (length > MOST_LINK_CHARACTERS) {
    throw new Error(`This link has more than ${formatCount(MOST_LINK_CHARACTERS)} characters, Strobe's limit.`);
  }
  if (arrived < length && endsThere) throw cutShort(arrived, length);
  const data = toBytes(text.slice(HEAD_CHARACTERS, length - 1));
  if (checksum(data) !== view.getUint32(5)) throw damagedLink('its checksum is wrong');
  return data;
}
