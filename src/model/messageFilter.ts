/** Which messages the user wants to see. */
import { type Messages, NONE, P2P } from './trace';

/** Both ends are in it, and either may be infinite. */
export type Bounds = [least: number, most: number];

export interface MessageFilter {
  bytes?: Bounds;
  /** Only point-to-point messages have one. */
  tags?: Bounds[];
}

export const isWithin = (value: number, bounds: Bounds): boolean => bounds[0] <= value && value <= bounds[1];

/** A message of unknown size counts as empty. */
export function passesFilter({ bytes, tags }: MessageFilter, sent: Messages, row: number): boolean {
  if (bytes && !isWithin(sent.bytes[row] > 0 ? sent.bytes[row] : 0, bytes)) return false;
  if (!tags) return true;
  if (sent.kind[row] !== P2P) return false;
  for (const bounds of tags) if (isWithin(sent.tag[row], bounds)) return true;
  return false;
}

/** A message that does not say what carried it is the communicator's if both its ends are members. */
export const isCarriedBy = (communicator: number, own: number, areEndsMembers: boolean): boolean =>
  own === communicator || (own === NONE && areEndsMembers);

const MOST_TAG_RANGES = 64;

/** From `1, 5-9`. */
export function parseTags(text: string): Bounds[] | undefined {
  const words = text
    .replace(/(\d) *[-–] */g, '$1-')
    .split(/[\s,]+/)
    .filter(Boolean);
  const ranges = words.flatMap((word): Bounds[] => {
    const [, least, most = least] = /^(-?\d{1,10})(?:-(-?\d{1,10}))?$/.exec(word) ?? [];
    return Number(least) <= Number(most) ? [[Number(least), Number(most)]] : [];
  });
  return ranges.length === words.length && words.length > 0 && words.length <= MOST_TAG_RANGES ? ranges : undefined;
}

export const formatTags = (tags: Bounds[]): string =>
  tags.map(([least, most]) => (least === most ? `${least}` : `${least}-${most}`)).join(', ');

/** From `512`, `64 kB` or `1.5MiB`. */
export function parseBytes(text: string): number | undefined {
  const [, number, prefix, binary] =
    /^(\d+(?:\.\d*)?|\.\d+) ?(?:([kmgt])(i)?)?b?$/.exec(text.trim().toLowerCase()) ?? [];
  const bytes = Math.round(Number(number) * (binary ? 1024 : 1000) ** (prefix ? 'kmgt'.indexOf(prefix) + 1 : 0));
  return Number.isSafeInteger(bytes) ? bytes : undefined;
}
