import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isLoopback } from '../model/addresses';
import { fixturePath } from '../testing/fixtures';
import { readPastedLink } from './addresses';
import { changesFrom, withChanges } from './changes';
import { readFragment } from './fragment';
import { linkTo } from './linkTo';
import { readPublicAddress } from './publicAddress';
import { DEFAULT_VIEW } from './view';

const APP = 'https://example.org/strobe/';
const view = { ...DEFAULT_VIEW, tab: 'fold', hidden: ['r1'] };
const inputs = [
  { kind: 'trace', url: 'https://example.net/my%20run (2).prv?key=a+b&x=#y' },
  { kind: 'files', url: 'https://example.net/list.json' },
];

test.each([
  ['as it is', (link) => link],
  ['in brackets', (link) => ` <${link}>\n`],
  ['over several lines', (link) => link.replace(/.{40}/g, '$&\r\n  ')],
  ['in parentheses, at the end of a sentence', (link) => `(${link}).`],
  ['as Markdown', (link) => `[the slow step](${link.replaceAll('&', '\\&')})`],
  ['in a block of code', (link) => `\`\`\`\n${link}\n\`\`\``],
  ['from a quoted mail', (link) => link.replace(/.{1,40}/g, '> > $&\n')],
  ['with hints for breaking lines', (link) => link.replace(/.{20}/g, '$&\u200b')],
  ['escaped for HTML', (link) => link.replaceAll('&', '&amp;')],
  ['with its # escaped', (link) => link.replace('#', '%23')],
  ['with its fragment escaped', (link) => link.replace(/#.*/, encodeURIComponent)],
  ['inside the address of a mail scanner', (link) => `https://scan.example/?url=${encodeURIComponent(link)}&data=05`],
])('a link that is pasted %s gives its files and view', (_, asSent) => {
  const pasted = readPastedLink(asSent(linkTo(APP, inputs, view)));
  expect(pasted).toMatchObject({ app: APP, inputs, isShared: true });
  expect(readFragment(pasted.fragment)).toEqual({ view });
});

test.each([
  ['#v=1&tab=fold', { app: undefined, inputs: [], fragment: 'v=1&tab=fold' }],
  ['file:///home/a/strobe-viewer.html#v=7&x', { fragment: 'v=7&x' }],
  [`${APP}?trace=a.prv`, { inputs: [{ kind: 'trace', url: 'a.prv' }], isShared: false }],
  ['https://example.org/app?shared&trace=a.prv', { isShared: true, fragment: '' }],
])('%s is a link', (text, parts) => {
  expect(readPastedLink(text)).toMatchObject(parts);
});

test.each(['https://example.net/run.prv#top', 'https://example.net/s/1/download?files=run.prv', 'run.prv', '#7', ''])(
  '"%s" is not',
  (text) => expect(readPastedLink(text)).toBeUndefined(),
);

test('a public address is an http or https one, without a query, a fragment or a password', () => {
  expect(readPublicAddress(' HTTPS://Example.org/a/?trace=x#v=1 ')).toBe('https://example.org/a/');
  for (const text of ['javascript:alert(1)', 'file:///a.html', 'example.org', 'https://a:b@example.org/'])
    expect(() => readPublicAddress(text)).toThrow(/The address must/);
});

test('loopback is known in all its spellings', () => {
  const hosts = ['localhost:80', 'a.localhost', '127.1', '2130706433', '[::1]', '[::ffff:127.0.0.1]', '0.0.0.0'];
  const others = ['localhost.example.org', '127.0.0.1.example.org', 'example.org'];
  expect([...hosts, ...others].filter((host) => isLoopback(new URL(`http://${host}/`)))).toEqual(hosts);
});

test('changes to a stored view can set a field, and take one away', () => {
  const moved = { ...DEFAULT_VIEW, tab: 'fold', arrows: false };
  expect(changesFrom(view, view)).toBe('');
  expect(changesFrom(view, moved)).toBe('arrows=0&unset=hidden');
  for (const next of [moved, view, DEFAULT_VIEW])
    expect(readFragment(withChanges(view, changesFrom(view, next)))).toEqual({ view: next });
});

test('a link of version 1 gives its trace and its view', () => {
  const pasted = readPastedLink(readFileSync(fixturePath('links/version-1-view.txt'), 'utf8'));
  expect(pasted.inputs).toEqual([{ kind: 'trace', url: 'samples/lammps-demo.tar.gz' }]);
  const { view: kept, problem } = readFragment(pasted.fragment);
  expect(problem).toBeUndefined();
  expect(kept).toMatchObject({
    window: { startNs: 186747300, endNs: 191005400 },
    pinned: ['r7'],
    hidden: ['r3'],
    tab: 'profile',
    scope: { kind: 'iteration', loop: 0, iteration: 82 },
    notes: [{ text: 'Rank 0 waits for its neighbours’ forces', lanes: ['r0'] }],
    story: [{ caption: 'One step of the solver, & its halo exchange', view: 'window=186747300,188841600' }],
  });
});
