/** Going to a view that may be of another run, or on the other clocks. */
import type { OpenTrace } from '../../engine/api';
import type { View } from '../../share/view';
import { currentWindow } from '../state/navigation';
import { currentOpening, openTrace, showView } from '../state/session';
import { currentView, useApp } from '../state/store';
import { flyFrom } from './flight';
import { additionsOf } from './versions';

/** What a note or a step has to remember of the open run. */
export const runOf = ({ runs, run }: OpenTrace): string | undefined => (runs.length > 1 ? run : undefined);

/** A file that was saved from one of several runs knows which only by its view. */
export const isOpenRun = (trace: OpenTrace, { run: saved }: Pick<View, 'run'>, run: string | undefined): boolean =>
  run === undefined || run === (runOf(trace) ?? saved ?? run);

let turn = 0;

/** Keeps the notes, the story and the step. Resolves to whether it got there before anyone asked for another place. */
export async function travelTo(place: View): Promise<boolean> {
  const own = ++turn;
  const { trace, view: before } = useApp.getState();
  const source = currentOpening();
  if (!trace || !source) return false;
  const view = { ...place, ...additionsOf(before), step: before.step, of: before.of };
  // The view says which lanes are hidden, so they no longer follow a wake path.
  useApp.setState({ lanesBeforePath: undefined });
  if (!isOpenRun(trace, before, place.run)) {
    if (place.run !== undefined && trace.runs.includes(place.run)) return openTrace(source, view);
    useApp.setState({ linkProblem: `That is a place in the run “${place.run}”, which this input does not hold.` });
    return false;
  }
  const from = currentWindow();
  await showView({ ...view, run: before.run });
  if (own !== turn || currentView().aligned !== place.aligned) return false;
  flyFrom(from);
  return true;
}
