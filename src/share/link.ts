/** The address of a link that carries its data: `ADDRESS#v=1&data=PAYLOAD`, and perhaps fields of a view after that. */
import { USUAL_LINK_CHARACTERS } from '../model/link/envelope';

export { MOST_LINK_CHARACTERS, USUAL_LINK_CHARACTERS } from '../model/link/envelope';

const START = 'v=1&data=';

/**
 * `address` is where the app is served; without one, the link is for pasting into any Strobe's URL box. `fields` are
 * those of a fragment, which override the view in the payload.
 */
export function dataLink(address: string, payload: string, fields = ''): string {
  const after = fields.split('&').filter((field) => field && !field.startsWith('v='));
  return [`${address.replace(/#.*/s, '')}#${START}${payload}`, ...after].join('&');
}

/** How long the payload may be, for the whole link to have at most `mostCharacters`. */
export const payloadRoom = (address: string, mostCharacters = USUAL_LINK_CHARACTERS): number =>
  mostCharacters - dataLink(address, '').length;

export interface DataLink {
  /** As it arrived. The engine tidies it, and says if it is cut short, damaged or newer. */
  payload: string;
  /** The fields after it, as a fragment without its `#`; empty if there are none. */
  fragment: string;
}

/** Mail programs escape `#`, `&` and `=`, for a URL or for HTML. */
const DATA_FIELD = /(?:^|#|%23)v(?:=|%3D)(\d+)(?:&amp;|&|%26)data(?:=|%3D|$)/i;

/** From a whole address, a fragment, or either as pasted with line breaks. Nothing if it carries no data. */
export function readDataLink(text: string): DataLink | undefined {
  const joined = text.replace(/\s+/g, '');
  const found = DATA_FIELD.exec(joined);
  if (!found) return undefined;
  const [payload, ...fields] = joined.slice(found.index + found[0].length).split(/&amp;|&/);
  const after = fields.filter(Boolean);
  return { payload, fragment: after.length > 0 ? [`v=${found[1]}`, ...after].join('&') : '' };
}
