/** What the user can do to a lane. */
import type { TraceInfo } from '../../engine/api';
import { isContainer } from '../../model/lanes';
import type { MenuItem } from '../controls/Menu';
import { keysOfLanes, lanesOfKeys } from '../state/lookups';
import { currentWindow } from '../state/navigation';
import { selectRange } from '../state/selection';
import { currentView, setView } from '../state/store';
import { childrenOf } from './rows';

type LaneList = 'collapsed' | 'expanded' | 'pinned' | 'hidden';

export function toggleLane({ lanes }: TraceInfo, list: LaneList, lane: number): void {
  const keys = currentView()[list];
  const { key } = lanes[lane];
  setView({ [list]: keys.includes(key) ? keys.filter((other) => other !== key) : [...keys, key] });
}

export const toggleOpen = (info: TraceInfo, lane: number): void =>
  toggleLane(info, isContainer(info.lanes[lane]) ? 'collapsed' : 'expanded', lane);

/** The lanes that a lane can change places with, as the timeline has them. */
function peersOf(info: TraceInfo, lane: number): number[] {
  const { order, pinned, hidden } = currentView();
  if (pinned.includes(info.lanes[lane].key)) return lanesOfKeys(info, pinned);
  const absent = new Set(lanesOfKeys(info, [...pinned, ...hidden]));
  const siblings = new Set(childrenOf(info)(info.lanes[lane].parent).filter((other) => !absent.has(other)));
  return [...new Set([...lanesOfKeys(info, order).filter((other) => siblings.has(other)), ...siblings])];
}

export const canChangePlaces = (info: TraceInfo, lane: number, other: number): boolean =>
  lane !== other && peersOf(info, lane).includes(other);

/** Moves a lane to where `other` is. */
export function moveLane(info: TraceInfo, lane: number, other: number | undefined): void {
  const peers = peersOf(info, lane);
  if (other === undefined || !peers.includes(other)) return;
  const moved = keysOfLanes(info, peers.filter((peer) => peer !== lane).toSpliced(peers.indexOf(other), 0, lane));
  const { order, pinned } = currentView();
  const own = new Set(moved);
  setView(
    pinned.includes(info.lanes[lane].key)
      ? { pinned: moved }
      : { order: [...order.filter((key) => !own.has(key)), ...moved] },
  );
}

const withDescendants = (info: TraceInfo, lane: number): number[] => [
  lane,
  ...childrenOf(info)(lane).flatMap((child) => withDescendants(info, child)),
];

export function laneMenu(info: TraceInfo, lane: number): MenuItem[][] {
  const peers = peersOf(info, lane);
  const place = peers.indexOf(lane);
  const isPinned = currentView().pinned.includes(info.lanes[lane].key);
  const pin = { label: isPinned ? 'Unpin' : 'Pin to the top', run: () => toggleLane(info, 'pinned', lane) };
  return [
    [
      ...(isContainer(info.lanes[lane]) ? [] : [pin]),
      { label: 'Hide', run: () => toggleLane(info, 'hidden', lane) },
      { label: 'Select what is in sight', run: () => selectRange(info, currentWindow(), withDescendants(info, lane)) },
    ],
    [
      { label: 'Move up', disabled: place <= 0, run: () => moveLane(info, lane, peers[place - 1]) },
      { label: 'Move down', disabled: place >= peers.length - 1, run: () => moveLane(info, lane, peers[place + 1]) },
    ],
  ];
}
