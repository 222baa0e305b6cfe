/** Undoes what mail and chat programs do to a link. A link as Strobe writes it has none of these marks. */

/** The sign between fields, as HTML escapes it, perhaps more than once. */
export const withPlainAmpersands = (text: string): string => text.replace(/&(?:amp;)+/gi, '&');

const CLOSING: Record<string, string> = { '<': '>', '(': ')', '[': ']', '"': '"', "'": "'", '`': '`', '“': '”' };

/** Without the brackets or quotes around it, and what follows them of the sentence. */
function unbracketed(text: string): string {
  const inMarkdown = /^\[[^\]]*\]\(/.exec(text);
  let rest = inMarkdown ? text.slice(inMarkdown[0].length - 1) : text;
  while (Object.hasOwn(CLOSING, rest.charAt(0))) {
    const end = rest.lastIndexOf(CLOSING[rest[0]]);
    rest = rest.slice(1, end > 0 ? end : undefined);
  }
  return rest;
}

/** A scanner of mail puts the whole link in a parameter of its own address. Other programs escape only its marks. */
function unescaped(text: string): string {
  if (/#v=\d/.test(text)) return text;
  const parameters = new URLSearchParams(text.slice(text.indexOf('?') + 1));
  for (const [key, value] of /%23v%3D\d/i.test(text) ? parameters : [])
    if (key !== 'trace' && key !== 'files' && /^https?:[^#]*#v=\d/.test(value)) return value;
  const at = text.search(/(?:#|%23)v(?:=|%3D)\d/i);
  if (at < 0) return text;
  const fragment = text.slice(at).replace(/^%23/, '#');
  return (
    text.slice(0, at) +
    (fragment.startsWith('#v=') ? fragment : fragment.replace(/%(2[356C]|3D)/gi, decodeURIComponent))
  );
}

export function unwrapLink(sent: string): string {
  const joined = sent.replace(/^[ \t>]+/gm, '').replace(/[\s\\\u00ad\u200b]+/g, '');
  return unescaped(withPlainAmpersands(unbracketed(joined)));
}
