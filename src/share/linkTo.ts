/** Makes the links that `seal.ts` reads. It stands apart, with its own build of pako, to load only with the Share dialog. */
import { deflateRaw } from 'pako/browser/deflate';
import { type NamedInput, parameters, SHARED } from './addresses';
import { HEAD, writeFragment } from './fragment';
import { checksum } from './seal';
import type { View } from './view';

/** Up to here, a link that can be read is worth more than a slightly shorter one. */
const LONGEST_ALWAYS_PLAIN = 200;
/** Markdown takes these for emphasis, and some programs end a link at them. */
const FRAGILE = /[*~'()!]/;

function pack(fields: string): string {
  const bytes = deflateRaw(new TextEncoder().encode(fields), { level: 9 });
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

export function seal(fields: string): string {
  const packed = `z=${pack(fields)}`;
  const packs = FRAGILE.test(fields) || (fields.length > LONGEST_ALWAYS_PLAIN && packed.length < fields.length);
  const body = packs ? packed : fields;
  return `n=${body.length}&${body}&sum=${checksum(body)}`;
}

/** The fragment of a link that is to be sent. Its reader can tell whether all of it arrived. */
export const writeSealedFragment = (view: View): string => HEAD + seal(writeFragment(view).slice(HEAD.length));

/** With no inputs, a link that has the view alone. */
export function linkTo(app: string, inputs: NamedInput[], view: View): string {
  const search = inputs.length > 0 ? `?${[SHARED, ...parameters(inputs)].join('&')}` : '';
  return `${app}${search}#${writeSealedFragment(view)}`;
}
