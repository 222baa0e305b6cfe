/** The origins whose traces open without a question. */
import { create } from 'zustand';
import { withStorage } from '../state/storage';

const STORED_AS = 'strobe.trustedOrigins';

const listed = (text: string | null | undefined): string[] => text?.split(/[\s,]+/).filter(Boolean) ?? [];

const stored = (): string[] => listed(withStorage((storage) => storage.getItem(STORED_AS)));

const OF_BUILD = listed(import.meta.env.STROBE_PUBLIC_TRUSTED_ORIGINS).map((origin) => origin.replace(/\/$/, ''));

/** Those that the user chose to trust always. */
export const useTrusted = create(() => ({ origins: stored() }));

/** All pages on disk or in a sandbox share these, so they name nobody. */
export const isNameless = (origin: string): boolean => origin === 'null' || origin.startsWith('file:');

export const isTrusted = (origin: string): boolean =>
  !isNameless(origin) && [window.origin, ...OF_BUILD, ...stored()].includes(origin);

export function setTrusted(origin: string, isAlways: boolean): void {
  const origins = [...stored().filter((other) => other !== origin), ...(isAlways ? [origin] : [])];
  withStorage((storage) => storage.setItem(STORED_AS, origins.join(' ')));
  useTrusted.setState({ origins: stored() });
}
