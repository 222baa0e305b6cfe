/** What the view's rules, search and filter come to for the open trace. */
import { create } from 'zustand';
import type { ArrowFilter, Found, TraceInfo } from '../../engine/api';
import type { MessageFilter } from '../../model/messageFilter';
import type { NameRule, Naming } from '../../model/naming';
import type { View } from '../../share/view';
import { useTrace } from './store';

export interface Lens {
  naming?: Naming;
  /** Those that `naming` was made from. The view's may be newer. */
  rules?: NameRule[];
  found?: Found;
}

export const useLensStore = create<Lens & { of?: TraceInfo }>(() => ({}));

const NO_LENS: Lens = {};

export function lensOf(info: TraceInfo): Lens {
  const lens = useLensStore.getState();
  return lens.of === info ? lens : NO_LENS;
}

export const setLens = (info: TraceInfo, change: Lens): void =>
  useLensStore.setState({ ...lensOf(info), ...change, of: info }, true);

export function useLens<Key extends keyof Lens>(key: Key): Lens[Key] {
  const { info } = useTrace();
  return useLensStore((lens) => (lens.of === info ? lens[key] : undefined));
}

export function groupOfName(info: TraceInfo, name: number): string | undefined {
  const { naming } = lensOf(info);
  return naming?.labels[naming.ruleOf[name]];
}

/** For the answers of analyses that group names, in which a group's first name stands for it. */
export const shownText = (info: TraceInfo, name: number): string => groupOfName(info, name) ?? info.names[name].text;

export type MessageChoices = Pick<View, 'leastBytes' | 'mostBytes' | 'tags'>;

export function messageFilterOf({ leastBytes, mostBytes, tags }: MessageChoices): MessageFilter | undefined {
  const hasSizes = leastBytes !== undefined || mostBytes !== undefined;
  if (!hasSizes) return tags && { tags };
  return { bytes: [leastBytes ?? 0, mostBytes ?? Number.MAX_VALUE], tags };
}

export function arrowFilterOf(view: MessageChoices & Pick<View, 'communicator'>): ArrowFilter | undefined {
  const { communicator } = view;
  return communicator === undefined ? messageFilterOf(view) : { ...messageFilterOf(view), communicator };
}
