import type { ReactNode } from 'react';
import { isLoopback } from '../../model/addresses';
import { type NamedInput, namedInputs } from '../../share/addresses';
import { linkTo } from '../../share/linkTo';
import { SAMPLES } from '../shell/samples';
import { currentOpening } from '../state/session';
import { LinkBox } from './LinkBox';
import { usePublicAddress } from './publicAddress';
import { useSharedView } from './useSharedView';

/** A sample stays relative, since every copy of the app has it. */
function forOthers(input: NamedInput): NamedInput | undefined {
  const url = new URL(input.url, location.href);
  const sample = SAMPLES.find((own) => new URL(own.url, location.href).href === url.href);
  if (sample) return { ...input, url: sample.url };
  return /^https?:$/.test(url.protocol) && !isLoopback(url) ? { ...input, url: url.href } : undefined;
}

/** The addresses of the open trace's files, if all of them mean the same on another machine. */
export function publicInputs(): NamedInput[] | undefined {
  const source = currentOpening();
  const inputs = source && 'search' in source ? namedInputs(source.search).map(forOthers) : [];
  return inputs.length > 0 && inputs.every((input) => input !== undefined) ? inputs : undefined;
}

const absoluteUrls = (inputs: NamedInput[]): URL[] =>
  inputs.flatMap(({ url }) => (URL.canParse(url) ? [new URL(url)] : []));

export function describeInputs(inputs: NamedInput[]): string {
  const urls = absoluteUrls(inputs);
  if (urls.length === 0) return 'Opens this sample, which every Strobe has, on this view.';
  const hosts = [...new Set(urls.map(({ host }) => host))].join(' and ');
  const key = urls.some(({ search }) => search) ? ', with any access key in it' : '';
  return `The receiver fetches the whole trace from ${hosts}. The link shows its address${key}.`;
}

export function UrlLink({ inputs }: { inputs: NamedInput[] }): ReactNode {
  const [address, view] = [usePublicAddress(), useSharedView()];
  const app = address ? new URL(address) : undefined;
  const urls = absoluteUrls(inputs);
  const isMixed = app?.protocol === 'https:' && urls.some(({ protocol }) => protocol === 'http:');
  // A file of this page's own origin opened with no need for CORS, so nothing shows that its server allows it.
  const mayLackCors = app && app.origin !== location.origin && urls.some(({ origin }) => origin === location.origin);
  return (
    <>
      {isMixed && <p className="share-warning">This will not open: a Strobe on https may not fetch a trace by http.</p>}
      {mayLackCors && <p className="muted">The trace’s server must let {app.host} read it (CORS).</p>}
      <LinkBox link={linkTo(address ?? '', inputs, view)} />
    </>
  );
}
