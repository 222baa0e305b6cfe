/** The Profile by argument. Its chosen row is a search for that value, so the timeline shows those spans. */
import type { ProfileRow, TraceInfo } from '../../../engine/api';
import { quoted } from '../../../model/naming';
import { shownText } from '../../state/lens';
import { type Answer, useView } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';

export interface ByArgument {
  key: string;
  perName: boolean;
}

/** Nothing is asked unless the Profile is by argument. */
export function useArgument(): { keys: Answer<string[]>; argument?: ByArgument } {
  const [by, chosen, perName] = [useView('profileBy'), useView('profileArgument'), useView('profilePerName')];
  const keys = useAnalysis('valueKeys', by === 'argument' ? null : undefined);
  const key = by === 'argument' ? (chosen ?? keys.value?.[0]) : undefined;
  return { keys, argument: key === undefined ? undefined : { key, perName } };
}

export const valueText = ({ value }: ProfileRow): string =>
  value === '' ? '(empty)' : (value ?? '(all other values)');

export function searchOfRow(
  info: TraceInfo,
  { key, perName }: ByArgument,
  { name, value }: ProfileRow,
): string | undefined {
  if (typeof value !== 'string') return undefined;
  const isPlain = /^[\w.]+$/.test(key) && !/^(name|dur|duration)$/i.test(key);
  const term = `${isPlain ? key : `"${key.replace(/["\\]/g, '\\$&')}"`}=${quoted(value)}`;
  return perName ? `${term} name=${quoted(shownText(info, name))}` : term;
}
