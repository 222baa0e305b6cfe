/** Every action has a name here. Keys, menus, the palette and the help sheet all come from this list. */

import type { OpenTrace } from '../../engine/api';
import type { TimeRange } from '../../model/scope';
import type { Lane } from '../../model/trace';
import type { MenuItem } from '../controls/Menu';
import { FIGURE_COMMANDS } from '../figures/commands';
import { CELL_COMMANDS } from '../panels/cell/commands';
import { COMPARE_COMMANDS } from '../panels/compare/commands';
import { EFFICIENCY_COMMANDS } from '../panels/efficiency/commands';
import { SQL_COMMANDS } from '../panels/sql/commands';
import { WAITS_COMMANDS } from '../panels/waits/commands';
import { SEARCH_COMMANDS } from '../search/commands';
import { SHARE_COMMANDS } from '../share/commands';
import { pickFiles } from '../shell/filePicker';
import { glideTo, panBy, showRange, zoomBy } from '../state/navigation';
import { rangeOfSelection, selectRange } from '../state/selection';
import { currentView, ignoreFailure, setView, useApp } from '../state/store';
import { STORY_COMMANDS } from '../story/commands';
import { STREAM_COMMANDS } from '../stream/commands';
import { toggleTheme } from '../theme/theme';
import { pointer } from '../timeline/gestures';
import { clearOne, followMessage, markSelection, stepAcrossLanes, stepAlongLane, stepIteration } from './actions';
import { askWakePath } from './askWakePath';
import type { Command } from './command';

const ZOOM_PER_SECOND = 12;
const WINDOWS_PER_SECOND = 1.2;

const onTrace = (run: (trace: OpenTrace) => void | Promise<void>) => () => {
  const { trace } = useApp.getState();
  if (trace) Promise.resolve(run(trace)).catch(ignoreFailure);
};

const keysOf = ({ info }: OpenTrace, wanted: (lane: Lane) => boolean): string[] =>
  info.lanes.filter(wanted).map(({ key }) => key);

const whole = ({ info }: OpenTrace) => ({ startNs: 0, endNs: info.durationNs });

const onSelectedRange = (run: (trace: OpenTrace, range: TimeRange) => void) =>
  onTrace((trace) => {
    const { selection } = currentView();
    if (selection) run(trace, rangeOfSelection(selection));
  });

/** It does not push aside a dialog in which something may have been typed. */
function openPalette(lanesOnly: boolean): void {
  const kind = useApp.getState().dialog?.kind;
  if (!kind || kind === 'help' || kind === 'palette') useApp.setState({ dialog: { kind: 'palette', lanesOnly } });
}

export const COMMANDS = {
  zoomIn: {
    title: 'Zoom in',
    group: 'Move',
    keys: ['KeyW', '+', '='],
    isHeld: true,
    run: (s) => zoomBy(ZOOM_PER_SECOND ** s, pointer.at),
  },
  zoomOut: {
    title: 'Zoom out',
    group: 'Move',
    keys: ['KeyS', '-'],
    isHeld: true,
    run: (s) => zoomBy(ZOOM_PER_SECOND ** -s, pointer.at),
  },
  panLeft: {
    title: 'Pan left',
    group: 'Move',
    keys: ['KeyA', 'ArrowLeft'],
    isHeld: true,
    run: (s) => panBy(-WINDOWS_PER_SECOND * s),
  },
  panRight: {
    title: 'Pan right',
    group: 'Move',
    keys: ['KeyD', 'ArrowRight'],
    isHeld: true,
    run: (s) => panBy(WINDOWS_PER_SECOND * s),
  },
  showAll: { title: 'Show the whole run', group: 'Move', keys: ['0'], run: onTrace((trace) => glideTo(whole(trace))) },
  showSelection: {
    title: 'Go to the selection',
    group: 'Move',
    keys: ['f'],
    run: onSelectedRange((_, range) => showRange(range, 0.25)),
  },
  nextIteration: { title: 'Next iteration', group: 'Move', keys: ['n'], run: () => stepIteration(1) },
  previousIteration: { title: 'Previous iteration', group: 'Move', keys: ['p'], run: () => stepIteration(-1) },

  nextSpan: {
    title: 'Next span on the lane',
    group: 'Select',
    keys: ['.'],
    run: onTrace((trace) => stepAlongLane(trace, 1)),
  },
  previousSpan: {
    title: 'Previous span on the lane',
    group: 'Select',
    keys: [','],
    run: onTrace((trace) => stepAlongLane(trace, -1)),
  },
  spanBelow: {
    title: 'Span below, or a first one',
    group: 'Select',
    keys: ['ArrowDown'],
    run: onTrace((trace) => stepAcrossLanes(trace, 1)),
  },
  spanAbove: {
    title: 'Span above',
    group: 'Select',
    keys: ['ArrowUp'],
    run: onTrace((trace) => stepAcrossLanes(trace, -1)),
  },
  toReceiver: {
    title: 'Follow a message to its receiver',
    group: 'Select',
    keys: [']'],
    run: onTrace((trace) => followMessage(trace, 1)),
  },
  toSender: {
    title: 'Follow a message to its sender',
    group: 'Select',
    keys: ['['],
    run: onTrace((trace) => followMessage(trace, -1)),
  },
  wakePath: { title: 'What was it waiting for?', group: 'Select', keys: ['c'], run: onTrace(askWakePath) },
  selectTime: {
    title: 'Select that time on all lanes',
    group: 'Select',
    keys: ['r'],
    run: onSelectedRange(({ info }, range) => selectRange(info, range)),
  },
  selectAll: {
    title: 'Select everything',
    group: 'Select',
    keys: ['Mod+a'],
    run: onTrace((trace) => selectRange(trace.info, whole(trace))),
  },
  mark: { title: 'Mark the selection', group: 'Select', keys: ['m'], run: () => markSelection(false) },
  keepMark: {
    title: 'Mark it, keeping other marks',
    group: 'Select',
    keys: ['Shift+m'],
    run: () => markSelection(true),
  },
  ...SEARCH_COMMANDS,
  clear: {
    title: 'Clear the selection, then the path, search or scope',
    group: 'Select',
    keys: ['Escape'],
    run: clearOne,
  },

  expandLanes: {
    title: 'Expand all ranks',
    group: 'Lanes',
    run: onTrace((trace) =>
      setView({ collapsed: [], expanded: keysOf(trace, ({ kind }) => kind === 'rank' || kind === 'process') }),
    ),
  },
  collapseLanes: { title: 'Collapse all ranks', group: 'Lanes', run: () => setView({ expanded: [] }) },
  collapseNodes: {
    title: 'Collapse all nodes',
    group: 'Lanes',
    run: onTrace((trace) => setView({ collapsed: keysOf(trace, ({ kind }) => kind === 'node') })),
  },
  resetLanes: {
    title: 'Reset the lanes',
    group: 'Lanes',
    run: () => setView({ collapsed: [], expanded: [], pinned: [], hidden: [], order: [], rowHeight: undefined }),
  },

  findLane: {
    title: 'Find a lane…',
    group: 'Lanes',
    keys: ['Mod+p'],
    isGlobal: true,
    run: onTrace(() => openPalette(true)),
  },

  palette: {
    title: 'Commands',
    group: 'Page',
    keys: ['Mod+k', 'Mod+Shift+p'],
    isGlobal: true,
    run: () => openPalette(false),
  },
  openFiles: { title: 'Open files…', group: 'Page', keys: ['Mod+o'], run: () => pickFiles('files') },
  openFolder: { title: 'Open a folder…', group: 'Page', run: () => pickFiles('folder') },
  saveCut: {
    title: 'Save a cut…',
    group: 'Page',
    keys: ['Mod+s'],
    run: onTrace(() => useApp.setState({ dialog: { kind: 'save' } })),
  },
  ...STREAM_COMMANDS,
  ...SHARE_COMMANDS,
  saveHtml: {
    title: 'Save as one HTML file…',
    group: 'Page',
    run: onTrace(() => useApp.setState({ dialog: { kind: 'save', format: 'html' } })),
  },
  saveChrome: {
    title: 'Save as Chrome JSON…',
    group: 'Page',
    run: onTrace(({ info }) => {
      if (info.timeAxis !== 'none') useApp.setState({ dialog: { kind: 'save', format: 'chrome' } });
    }),
  },
  ...FIGURE_COMMANDS,
  ...CELL_COMMANDS,
  ...COMPARE_COMMANDS,
  ...SQL_COMMANDS,
  ...WAITS_COMMANDS,
  ...EFFICIENCY_COMMANDS,
  ...STORY_COMMANDS,
  toggleDrawer: {
    title: 'Show or hide the panels',
    group: 'Page',
    keys: ['q'],
    run: () => useApp.setState(({ drawerOpen }) => ({ drawerOpen: !drawerOpen })),
  },
  toggleFindings: {
    title: 'Show or hide the findings',
    group: 'Page',
    keys: ['Mod+b'],
    run: () => useApp.setState(({ findingsOpen }) => ({ findingsOpen: !findingsOpen })),
  },
  toggleTheme: { title: 'Switch between light and dark', group: 'Page', run: toggleTheme },
  help: {
    title: 'Keys and gestures',
    group: 'Page',
    keys: ['?'],
    run: () => useApp.setState({ dialog: { kind: 'help' } }),
  },
} satisfies Record<string, Command>;

export type CommandName = keyof typeof COMMANDS;

const KEY_NAMES: Record<string, string> = {
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
  Escape: 'Esc',
};

export function describeKey(key: string): string {
  const modifier = /Mac|iP/.test(navigator.platform) ? '⌘ ' : 'Ctrl ';
  return (
    KEY_NAMES[key] ??
    key
      .replace(/^Key/, '')
      .replace(/(^|\+)([a-z])$/, (_, plus, letter) => plus + letter.toUpperCase())
      .replace('Mod+', modifier)
      .replace('Shift+', 'Shift ')
  );
}

export function commandItem(name: CommandName): MenuItem {
  const { title, keys, run }: Command = COMMANDS[name];
  return { label: title, hint: keys && describeKey(keys[0]), run: () => run(0) };
}
