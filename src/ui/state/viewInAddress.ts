/** The view that the page's address gives. A link that carries data has a view inside, and after it only what differs. */
import type { TraceInfo } from '../../engine/api';
import { changesFrom, withChanges } from '../../share/changes';
import { FRAGMENT_VERSION, readFragment, writeFragment } from '../../share/fragment';
import { type DataLink, dataLink, readDataLink } from '../../share/link';
import type { View } from '../../share/view';

/** That of another version is left to `readFragment`, which says so. */
export function dataInAddress(): DataLink | undefined {
  const version = /^#v=(\d+)/.exec(location.hash)?.[1] ?? FRAGMENT_VERSION;
  return Number(version) === FRAGMENT_VERSION ? readDataLink(location.hash) : undefined;
}

export function viewOfData({ fragment }: DataLink, info: TraceInfo): ReturnType<typeof readFragment> {
  const stored = readFragment(info.view ?? '');
  const { view, problem } = readFragment(withChanges(stored.view, fragment));
  // The data is the link's own, and of one run.
  const own = { ...view, of: undefined, fingerprint: undefined, run: undefined };
  const isNewer = stored.problem && 'Part of the view in this link cannot be read. A newer Strobe may have made it.';
  return { view: own, problem: isNewer ?? problem };
}

/** With its `#`, or empty. `payload` is that of the link that the trace came in, if it did. */
export function hashOf(view: View, info?: TraceInfo, payload?: string): string {
  if (payload !== undefined) return dataLink('', payload, changesFrom(readFragment(info?.view ?? '').view, view));
  const fragment = writeFragment(view);
  return fragment && `#${fragment}`;
}
