/** A view as its differences from the one that its trace carries: the fields that differ, and `unset` for those that are gone. */
import { FRAGMENT_VERSION, writeFragment } from './fragment';
import type { View } from './view';

const UNSET = 'unset';

function fieldsByKey(fields: string): Map<string, string> {
  const all = new Map(fields.split('&').map((field) => [field.split('=')[0], field]));
  for (const key of ['', 'v']) all.delete(key);
  return all;
}

/** Fields, with no version; empty if the views are the same. */
export function changesFrom(stored: View, view: View): string {
  const [before, after] = [fieldsByKey(writeFragment(stored)), fieldsByKey(writeFragment(view))];
  const gone = [...before.keys()].filter((key) => !after.has(key));
  const changed = [...after].filter(([key, field]) => before.get(key) !== field).map(([, field]) => field);
  return [...changed, ...(gone.length > 0 ? [`${UNSET}=${gone}`] : [])].join('&');
}

/** The fragment of the changed view. */
export function withChanges(stored: View, changes: string): string {
  const fields = new Map([...fieldsByKey(writeFragment(stored)), ...fieldsByKey(changes)]);
  const gone = fields.get(UNSET)?.split(/[=,]/) ?? [];
  for (const key of gone) fields.delete(key);
  return fields.size > 0 ? [`v=${FRAGMENT_VERSION}`, ...fields.values()].join('&') : '';
}
