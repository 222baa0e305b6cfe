import type { TraceInfo } from '../../engine/api';
import { type Communicators, type SavedView, settingsOf } from '../../share/savedView';
import { counterChoices, trackOfName } from '../state/lookups';
import { setView } from '../state/store';

/** Returns a sentence that names what the trace lacks. */
export function applyView(saved: SavedView, info: TraceInfo, communicators: Communicators): string {
  const settings = settingsOf(saved, communicators);
  setView({ ...settings, highlight: [] });
  const lacking = new Set([
    ...(saved.messages.communicator && settings.communicator === undefined
      ? [`communicator ${saved.messages.communicator.name}`]
      : []),
    ...[settings.track, settings.profileTrack]
      .filter((track) => track && trackOfName(info, track) === undefined)
      .map((track) => `track ${track}`),
    ...settings.counters
      .filter((name) => !counterChoices(info).some((own) => own.name === name))
      .map((name) => `counter ${name}`),
  ]);
  return `Applied “${saved.name}”.${lacking.size > 0 ? ` This trace has no ${[...lacking].join(', no ')}.` : ''}`;
}
