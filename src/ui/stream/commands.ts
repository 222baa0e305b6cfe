import type { OpenTrace } from '../../engine/api';
import type { TimeRange } from '../../model/scope';
import type { Command } from '../commands/command';
import { currentWindow } from '../state/navigation';
import { openWindow } from '../state/session';
import { useApp } from '../state/store';

/** Opens a range of a streamed trace or, if it is too long for the budget, its middle. */
export function openFitting({ streamed }: OpenTrace, { startNs, endNs }: TimeRange): void {
  if (!streamed) return;
  const spareNs = Math.max(0, endNs - startNs - streamed.longestWindowNs) / 2;
  void openWindow({ startNs: startNs + spareNs, endNs: endNs - spareNs });
}

export const STREAM_COMMANDS = {
  openWindow: {
    title: 'Open this window of the streamed trace',
    group: 'Page',
    applies: ({ isStreamed }) => isStreamed === true,
    run: () => {
      const { trace } = useApp.getState();
      if (trace) openFitting(trace, currentWindow());
    },
  },
  memoryBudget: { title: 'Memory budget…', group: 'Page', run: () => useApp.setState({ dialog: { kind: 'budget' } }) },
} satisfies Record<string, Command>;
