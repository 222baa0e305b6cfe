/** The address that links are made with. */
import { create } from 'zustand';
import { isLoopback } from '../../model/addresses';
import { PUBLIC_ADDRESS_META, readPublicAddress } from '../../share/publicAddress';
import { withStorage } from '../state/storage';

const STORED_AS = 'strobe.publicAddress';

function ifValid(text: string | null | undefined): string | undefined {
  try {
    return readPublicAddress(text ?? '');
  } catch {
    return undefined;
  }
}

/** From `strobe open`, from the build, or the page's own if others can reach that. */
export const defaultAddress = (): string | undefined =>
  ifValid(document.querySelector<HTMLMetaElement>(`meta[name="${PUBLIC_ADDRESS_META}"]`)?.content) ??
  ifValid(import.meta.env.STROBE_PUBLIC_URL) ??
  (isLoopback(new URL(location.href)) ? undefined : ifValid(location.href));

const useChosen = create(() => ({ address: ifValid(withStorage((storage) => storage.getItem(STORED_AS))) }));

export const usePublicAddress = (): string | undefined => useChosen(({ address }) => address) ?? defaultAddress();

/** An empty text goes back to the default. Throws a sentence for the user if it is no address. */
export function choosePublicAddress(text: string): void {
  const address = text.trim() ? readPublicAddress(text) : undefined;
  withStorage((storage) => (address ? storage.setItem(STORED_AS, address) : storage.removeItem(STORED_AS)));
  useChosen.setState({ address });
}
