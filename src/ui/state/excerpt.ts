/** What the page needs to make an excerpt, and to show one. */
import type { Seen } from '../../engine/api';
import { lanesOfKeys } from './lookups';
import { useApp } from './store';

/** The loops on screen, for the digest of a link or a file: they follow the user's overrides. */
export function seenLoops(): Seen | undefined {
  const { trace, structure, view } = useApp.getState();
  if (!trace || !structure.value || structure.pending) return undefined;
  const lanes = lanesOfKeys(trace.info, view.detectOn);
  const scope = { ...(view.detectIn && { ranges: [view.detectIn] }), ...(lanes.length > 0 && { lanes }) };
  return { scope, structure: structure.value };
}
