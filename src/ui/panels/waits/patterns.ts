import { WAIT_PATTERNS, type WaitPattern } from '../../../engine/api';
import { useApp, useView } from '../../state/store';

/** Messages are warm and collectives cool. Within each, they differ in lightness, for any colour blindness. */
const COLOURS: Record<WaitPattern, [light: string, dark: string]> = {
  lateSender: ['#cc3f14', '#ee5a2c'],
  lateReceiver: ['#f2b21b', '#f7d154'],
  waitAtBarrier: ['#2fb0e8', '#8fdcff'],
  waitAtNxN: ['#55249a', '#8a55f0'],
  lateBroadcast: ['#00806a', '#10a585'],
  earlyReduce: ['#ee8fc3', '#f4a6d0'],
};

const BY_THEME = {
  light: WAIT_PATTERNS.map((pattern) => COLOURS[pattern][0]),
  dark: WAIT_PATTERNS.map((pattern) => COLOURS[pattern][1]),
};

/** In the order of `WAIT_PATTERNS`. */
export const usePatternColours = (): string[] => BY_THEME[useApp(({ theme }) => theme)];

export function useChosenPattern(): WaitPattern | undefined {
  const chosen = useView('waitPattern');
  return WAIT_PATTERNS.find((pattern) => pattern === chosen);
}
