/** Opens a link to any copy of Strobe in this one. */
import { type NamedInput, type PastedLink, readPastedLink } from '../../share/addresses';
import { SAMPLES } from '../shell/samples';
import { visitLink, visitUrl } from '../state/address';

/** A relative address is relative to the link's own copy of the app, unless it names a sample that this one has too. */
function resolved(input: NamedInput, app: string | undefined): NamedInput {
  const isHere = SAMPLES.some(({ url }) => url === input.url);
  return isHere || !app || !URL.canParse(input.url, app) ? input : { ...input, url: new URL(input.url, app).href };
}

const open = (link: PastedLink): void =>
  visitLink({ ...link, inputs: link.inputs.map((input) => resolved(input, link.app)) });

/** `text` is a link, or the address of a trace. */
export function visitText(text: string): void {
  const link = readPastedLink(text);
  if (link) open(link);
  else visitUrl(text.trim());
}

export function startTakingPastedLinks(): void {
  addEventListener('paste', ({ target, clipboardData }) => {
    if (target instanceof Element && target.closest('input, textarea, dialog')) return;
    const link = readPastedLink(clipboardData?.getData('text/plain') ?? '');
    if (link) open(link);
  });
}
