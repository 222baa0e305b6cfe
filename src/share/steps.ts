/** Between a view and a step of a story. */
import { FRAGMENT_VERSION, readFragment, writeFragment } from './fragment';
import { STORY_DEFAULTS, type Step } from './settings/story';
import type { View } from './view';

/** The view without what was added to it, and without the name of its file. */
export const bareView = (view: View): View => ({
  ...view,
  ...STORY_DEFAULTS,
  step: undefined,
  of: undefined,
  finding: undefined,
});

export const fieldsOfStep = (view: View): string => writeFragment(bareView(view)).replace(/^v=\d+&/, '');

export function viewOfStep(step: Step): { view: View; problem?: string } {
  const { view, problem } = readFragment(step.view && `v=${FRAGMENT_VERSION}&${step.view}`);
  return { view: bareView(view), problem };
}
