/** The trace inside an HTML export. */
import { CARRIED_TYPE, carriedBytes, EXPORT_MARK } from '../../share/htmlFile';
import type { DroppedFile } from '../state/droppedFiles';

/** The mark comes first in the file, so an export that was cut short is still known for one. */
export const hasCarriedTrace =
  import.meta.env.MODE === 'viewer' && document.querySelector(`meta[name="${EXPORT_MARK}"]`) !== null;

/** It takes the text out of the page, to free its memory, so it can be called once. */
export function takeCarriedTrace(): DroppedFile[] {
  const elements = [...document.querySelectorAll(`script[type="${CARRIED_TYPE}"]`)];
  const stretches = carriedBytes(elements.map(({ textContent }) => textContent));
  for (const element of elements) element.remove();
  // The same date at every load, so that the history's entries go on naming it.
  const file = new File(stretches, 'the trace in this file', { lastModified: 0 });
  return [{ path: file.name, file, size: file.size }];
}
