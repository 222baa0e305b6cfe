/** Whole links: the app's address, a query that names the trace's files, and a fragment. */
import { dataLink, readDataLink } from './link';
import { unwrapLink } from './unwrap';

/** A query's first parameter in a link that has a fragment. Without it, a link cut before its `#` would look whole. */
export const SHARED = 'shared';

/** `trace` is a file's address, and `files` that of a list of files. */
export interface NamedInput {
  kind: 'trace' | 'files';
  url: string;
}

export const namedInputs = (search: string): NamedInput[] =>
  [...new URLSearchParams(search)].flatMap(([kind, url]) =>
    kind === 'trace' || kind === 'files' ? [{ kind, url }] : [],
  );

/** A query may hold slashes and colons, and reads better with them. A chat program ends a link at the others. */
const escaped = (url: string): string =>
  encodeURIComponent(url)
    .replaceAll('%2F', '/')
    .replaceAll('%3A', ':')
    .replace(/[*~'()!]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);

export const parameters = (inputs: NamedInput[]): string[] => inputs.map(({ kind, url }) => `${kind}=${escaped(url)}`);

export const searchOf = (inputs: NamedInput[]): string => (inputs.length > 0 ? `?${parameters(inputs).join('&')}` : '');

export interface PastedLink {
  /** The address of the copy of the app that the link names, if it names one. */
  app?: string;
  inputs: NamedInput[];
  /** Whether it was made with a fragment. */
  isShared: boolean;
  fragment: string;
}

const NOWHERE = 'https://nowhere.invalid/';

/** Takes apart a link to any copy of Strobe, or gives nothing for other text, such as the address of a trace. */
export function readPastedLink(pasted: string): PastedLink | undefined {
  const text = unwrapLink(pasted);
  // A payload can be told without the address before it.
  const data = /#v=\d+&data/.test(text) ? undefined : readDataLink(text);
  if (data) return { inputs: [], isShared: false, fragment: dataLink('', data.payload, data.fragment).slice(1) };
  const isBare = /^[?#]/.test(text);
  if (!URL.canParse(text, isBare ? NOWHERE : undefined)) return undefined;
  const url = new URL(text, NOWHERE);
  const [inputs, isShared] = [namedInputs(url.search), url.search.split('&')[0] === `?${SHARED}`];
  // A file server may have a `files` parameter of its own, but not on a folder or a page.
  const isApp = /^#v=\d/.test(url.hash) || (inputs.length > 0 && (isShared || /(\/|\.html)$/.test(url.pathname)));
  const app = isBare ? undefined : url.href.split(/[?#]/)[0];
  return isApp ? { app, inputs, isShared, fragment: url.hash.slice(1) } : undefined;
}
