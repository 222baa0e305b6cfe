/** What the palette offers. */
import type { Finding, OpenTrace, TraceInfo } from '../../engine/api';
import { NONE } from '../../model/trace';
import { leadingView } from '../excerpt/findingViews';
import { inOrder, nameOf } from '../panels/findings/findingOrder';
import { showFinding } from '../panels/findings/showFinding';
import { panelsOf, showPanel } from '../panels/shown';
import { turnPane } from '../phone/usePane';
import { revealLane } from '../state/reveal';
import { setView } from '../state/store';
import { type Command, TAP_SECONDS } from './command';
import { COMMANDS, describeKey } from './commands';
import type { Entry } from './matching';

const WITHOUT_TRACE: Command[] = [
  COMMANDS.openFiles,
  COMMANDS.openFolder,
  COMMANDS.memoryBudget,
  COMMANDS.toggleTheme,
  COMMANDS.help,
];
/** A command that is meant to be held takes one large step. */
const HELD_SECONDS = 4 * TAP_SECONDS;

export function commandEntries(info: TraceInfo | undefined): Entry[] {
  const isOffered = (command: Command) =>
    info
      ? (info.timeAxis !== 'none' || command.group === 'Page') && command.applies?.(info) !== false
      : WITHOUT_TRACE.includes(command);
  return Object.values<Command>(COMMANDS)
    .filter((command) => command !== COMMANDS.palette && isOffered(command))
    .map(({ title, group, keys, run }) => ({
      title,
      kind: group,
      keys: keys?.slice(0, 1).map(describeKey),
      run: () => run(HELD_SECONDS),
    }));
}

export const panelEntries = (trace: Pick<OpenTrace, 'info' | 'runs'>): Entry[] =>
  panelsOf(trace).map(({ id, title }) => ({
    title,
    kind: 'Tab',
    run() {
      showPanel(id);
      turnPane('panels');
    },
  }));

export const findingEntries = (info: TraceInfo, findings: Finding[]): Entry[] =>
  inOrder(findings).map((finding) => ({
    title: finding.title,
    kind: 'Finding',
    run() {
      showFinding(info, finding, leadingView(info, finding.view));
      setView({ finding: nameOf(finding, findings) });
    },
  }));

export const laneEntries = (info: TraceInfo): Entry[] =>
  (info.timeAxis === 'none' ? [] : info.lanes).map(({ name, parent }, lane) => ({
    title: name,
    kind: parent === NONE ? 'Lane' : `Lane in ${info.lanes[parent].name}`,
    run() {
      revealLane(info, lane);
      turnPane('timeline');
      flashLane(lane);
    },
  }));

/** A lane that was in sight already does not move, so its label says which one was meant. */
function flashLane(lane: number): void {
  const flash = () => {
    const label = document.querySelector(`.lane-label[data-lane="${lane}"]`);
    label?.animate({ backgroundColor: ['var(--accent-soft)', 'var(--accent-soft)', 'transparent'] }, 2000);
  };
  requestAnimationFrame(() => requestAnimationFrame(flash));
}
