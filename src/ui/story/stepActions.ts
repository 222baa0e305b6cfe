import type { Finding, OpenTrace, Structure } from '../../engine/api';
import { choiceOf } from '../../share/settings/prediction';
import { MOST_STEPS, type Step } from '../../share/settings/story';
import { fieldsOfStep, viewOfStep } from '../../share/steps';
import { DEFAULT_VIEW, type View } from '../../share/view';
import { leadingView } from '../excerpt/findingViews';
import { wholeOf } from '../panels/findings/findingOrder';
import { pathOfFinding, settingsOfFinding, windowOfFinding } from '../panels/findings/findingView';
import { type AppState, currentView, engine, useApp } from '../state/store';
import { lanesOffPath } from '../state/wakePath';
import { FITTING_ROW } from '../timeline/layout';
import { captionOf, findingsToTell, overviewCaption } from './draft';
import { edit, openStoryPane, tidyText, useStory } from './edits';
import { runOf, travelTo } from './places';

const fieldsOf = (trace: OpenTrace, view: View): string => fieldsOfStep({ ...view, run: runOf(trace) });

function stepOfScreen(trace: OpenTrace, caption: string): Step {
  const { view, drawerOpen } = useApp.getState();
  return { caption, view: fieldsOf(trace, view), panelsOpen: drawerOpen };
}

/** The part of the view that the findings were made with. */
function setting(): View {
  const { aligned, signal, method, marker, detectIn, detectOn, topology } = currentView();
  return { ...DEFAULT_VIEW, ...choiceOf(currentView()), aligned, signal, method, marker, detectIn, detectOn, topology };
}

async function stepOfFinding(trace: OpenTrace, finding: Finding): Promise<Step> {
  const { handle, info } = trace;
  const shown = leadingView(info, finding.view);
  const view = { ...setting(), ...settingsOfFinding(info, shown), window: windowOfFinding(info, shown) };
  const path = pathOfFinding(shown);
  if (path) {
    const hidden = lanesOffPath(info, await engine.analyse(handle, 'wakePath', path));
    const wakePath = { ...path, lane: info.lanes[path.lane].key };
    Object.assign(view, {
      wakePath,
      hidden,
      selection: undefined,
      threads: true,
      top: undefined,
      rowHeight: FITTING_ROW,
    });
  }
  const panelsOpen = shown.panel !== undefined;
  return {
    caption: tidyText(captionOf(finding, wholeOf(info, view.detectIn))),
    view: fieldsOf(trace, view),
    panelsOpen,
  };
}

/** A full story is only shown, with its limit. */
function append(step: Step): void {
  const { story } = currentView();
  if (story.length < MOST_STEPS) {
    edit({ story: [...story, step] });
    useStory.setState({ fresh: story.length });
  }
  openStoryPane();
}

export const addView = (trace: OpenTrace): void => append(stepOfScreen(trace, ''));

export const addFinding = async (trace: OpenTrace, finding: Finding): Promise<void> =>
  append(await stepOfFinding(trace, finding));

export async function draftStory(trace: OpenTrace, structure: Structure, findings: Finding[]): Promise<void> {
  const caption = tidyText(overviewCaption(trace.info, structure, findings));
  const overview = { caption, view: fieldsOf(trace, setting()), panelsOpen: trace.info.timeAxis === 'none' };
  const steps = await Promise.all(findingsToTell(findings).map((finding) => stepOfFinding(trace, finding)));
  if (useApp.getState().trace !== trace) return;
  edit({ story: [overview, ...steps] }, currentView().story.length > 0 ? 'The draft replaced your steps.' : undefined);
}

export function setCaption(index: number, text: string): void {
  const { story } = currentView();
  const caption = tidyText(text);
  if (story[index] && story[index].caption !== caption)
    edit({ story: story.with(index, { ...story[index], caption }) });
}

export function updateStep(trace: OpenTrace, index: number): void {
  const { story } = currentView();
  edit(
    { story: story.with(index, stepOfScreen(trace, story[index].caption)) },
    `Step ${index + 1} now shows this view.`,
  );
}

export function deleteStep(index: number): void {
  edit({ story: currentView().story.toSpliced(index, 1) }, `Step ${index + 1} was deleted.`);
}

export function moveStep(from: number, to: number): void {
  const { story } = currentView();
  if (story[to] && from !== to) edit({ story: story.toSpliced(from, 1).toSpliced(to, 0, story[from]) });
}

export function showStep(step: Step): Promise<boolean> {
  const { view, problem } = viewOfStep(step);
  useApp.setState({ drawerOpen: step.panelsOpen, linkProblem: problem });
  return travelTo(view);
}

/** Equal for what looks the same. Scrolling rewrites the first lane on screen as it likes, so that is left out. */
const lookOf = (view: View, panelsOpen: boolean): string =>
  `${panelsOpen} ${fieldsOfStep({ ...view, top: undefined, run: undefined })}`;

export const lookOfScreen = ({ view, drawerOpen }: AppState): string => lookOf(view, drawerOpen);

export const lookOfStep = (step: Step): string => lookOf(viewOfStep(step).view, step.panelsOpen);
