import { readBlobExtent } from '../../../io/blob';
import type { ReadExtent } from '../../../io/source';
import { FILE_CHANGED_STATUS } from '../../../model/addresses';

const LONGEST_REFUSAL = 1000;

function brokeOff(): never {
  throw new Error(
    'Reading broke off: the server or its tunnel has stopped, or a file changed while it was being read. Reload the page.',
  );
}

/** A file named by a string is one that `strobe open` serves, a range at a time. */
export const readExtent: ReadExtent = async (extent) => {
  const { file, offset, size } = extent;
  if (typeof file !== 'string') return readBlobExtent(extent);
  if (size === 0) return new Uint8Array(0);
  const headers = { Range: `bytes=${offset}-${offset + size - 1}` };
  const response = await fetch(file, { headers, cache: 'no-store' }).catch(brokeOff);
  if (response.status === FILE_CHANGED_STATUS) throw new Error((await response.text()).slice(0, LONGEST_REFUSAL));
  if (response.status !== 206) throw new Error(`${file} could not be read: its server answered ${response.status}.`);
  const bytes = new Uint8Array(await response.arrayBuffer().catch(brokeOff));
  return bytes.length === size ? bytes : brokeOff();
};
