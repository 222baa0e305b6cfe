/** The address at which a link's receiver finds the app. */

/** `strobe open` tells the page its public address in a `<meta>` of this name: a link could forge a parameter. */
export const PUBLIC_ADDRESS_META = 'strobe-public-url';

/** Without a query or a fragment. Throws a sentence for the user if it is no such address. */
export function readPublicAddress(text: string): string {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error('The address must start with https:// or http://.');
  if (url.username || url.password) throw new Error('The address must hold no password: every link would show it.');
  return url.origin + url.pathname;
}
