/** Changing the notes and the story, and taking a change back. */
import { create } from 'zustand';
import { currentView, setView, useApp } from '../state/store';
import { type Additions, additionsOf, Versions } from './versions';

interface StoryState {
  pane: 'findings' | 'story';
  /** What was last removed or replaced, while that can be undone. */
  undo?: { what: string; before: Additions };
  /** The step whose caption is to take the focus. */
  fresh?: number;
  /** The input whose story needs no offer, since its user has made, played or declined it. */
  knownOf?: string;
}

export const useStory = create<StoryState>(() => ({ pane: 'findings' }));

/** The same for every run, every prediction and both alignments of one input. */
export function inputKey({ trace, program } = useApp.getState()): string | undefined {
  if (!trace) return undefined;
  if (program) return program.files.map(({ path }) => path).join('\n');
  const { title, durationNs } = (trace.recorded ?? trace).info;
  return trace.runs.length > 1 ? trace.runs.join('\n') : `${title}\n${durationNs}`;
}

const versionsOfInput = new Map<string, Versions>();

function openVersions(): Versions {
  const key = inputKey() ?? '';
  const versions = versionsOfInput.get(key) ?? new Versions();
  versionsOfInput.set(key, versions);
  return versions;
}

/** With `what`, a sentence about what is lost by it, the change can be undone. */
export function edit(change: Partial<Additions>, what?: string): void {
  const before = additionsOf(currentView());
  openVersions().edit({ ...before, ...change });
  useStory.setState({ undo: what ? { what, before } : undefined, knownOf: inputKey() });
  setView(change);
}

export function undo(): void {
  const before = useStory.getState().undo?.before;
  if (before) edit(before);
}

export function openStoryPane(): void {
  useStory.setState({ pane: 'story' });
  if (currentView().step === undefined) useApp.setState({ findingsOpen: true });
}

/** Half of a surrogate pair, as a length limit can leave one, cannot be put in an address. */
export const tidyText = (text: string): string =>
  text
    .replace(/\p{Surrogate}/gu, '')
    .replace(/\s+/g, ' ')
    .trim();

/** Back, Forward and the choice of a run replace the whole view. They are to move about, and not to undo anyone's writing. */
export function keepAdditions(): void {
  useApp.subscribe((now, before) => {
    const { notes, story } = now.view;
    if (!now.trace || (now.trace === before.trace && notes === before.view.notes && story === before.view.story))
      return;
    if (inputKey(now) !== inputKey(before)) useStory.setState({ undo: undefined, fresh: undefined });
    const { shown, replaced } = openVersions().arrive({ notes, story });
    if (replaced) {
      const what = 'Other notes and steps have taken the place of those you had.';
      useStory.setState({ undo: { what, before: replaced }, knownOf: undefined });
    }
    if (shown.notes !== notes || shown.story !== story) setView(shown);
  });
}
