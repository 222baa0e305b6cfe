import { createContext, useContext } from 'react';
import { create } from 'zustand';
import type { OpenTrace, Progress, Structure, TraceInfo } from '../../engine/api';
import { browserEngine } from '../../engine/host/browser/index';
import type { Refusal, Slice, SourceFile } from '../../model/prediction';
import type { TimeRange } from '../../model/scope';
import type { Note } from '../../share/settings/story';
import { DEFAULT_VIEW, type View } from '../../share/view';

export const engine = browserEngine();

/** The answer of an analysis. While a new one is on its way, `value` is still the last. */
export interface Answer<T> {
  value?: T;
  error?: string;
  pending: boolean;
}

/** A trace that another site sends, while the user is asked about it. */
export interface Offer {
  origin: string;
  title: string;
  bytes: number;
  accept(): void;
}

/** Source files that were given in place of a trace. */
export interface OpenProgram {
  files: SourceFile[];
  /** Why it has no trace. With no refusal, the user stopped it. */
  failure?: { refusal?: Refusal; slice?: Slice };
}

export interface AppState {
  trace?: OpenTrace;
  /** What the trace was predicted from, or could not be. */
  program?: OpenProgram;
  /** Set while an input is being read. The trace that was open stays so until the new one is. */
  loading?: { title: string; progress?: Progress; predicting?: { words: string; fraction?: number; stop?(): void } };
  /** Why the last input could not be opened. */
  error?: string;
  /** What is wrong with the link. */
  linkProblem?: string;
  /** Whether the timeline has drawn the trace. */
  isDrawn: boolean;
  /** The timeline draws one message in this many. */
  arrowsOneIn: number;
  view: View;
  /** The view's window once it has stopped moving. */
  settledWindow?: TimeRange;
  structure: Answer<Structure>;
  /** Set while only the wake path's lanes are shown: what to go back to. */
  lanesBeforePath?: Pick<View, 'hidden' | 'collapsed' | 'threads' | 'top' | 'rowHeight'>;
  /** The user would rather see a new wake path among all lanes. */
  keepsAllLanes: boolean;
  theme: 'light' | 'dark';
  dialog?:
    | { kind: 'help' }
    | { kind: 'budget' }
    | { kind: 'palette'; lanesOnly: boolean }
    | { kind: 'filters' }
    | { kind: 'offer'; offer: Offer }
    | { kind: 'share'; finding?: string }
    | { kind: 'note'; note: Note }
    | { kind: 'save'; range?: TimeRange; format?: 'html' | 'chrome' };
  drawerOpen: boolean;
  findingsOpen: boolean;
}

export const useApp = create<AppState>(() => ({
  isDrawn: false,
  arrowsOneIn: 1,
  keepsAllLanes: false,
  view: DEFAULT_VIEW,
  structure: { pending: true },
  theme: 'light',
  drawerOpen: true,
  findingsOpen: true,
}));

export function setView(change: Partial<View>): void {
  useApp.setState(({ view }) => ({ view: { ...view, ...change } }));
}

/** The panels wait for the first drawing, and must not wait for one that has failed. */
export const stopWaitingForTimeline = (): void => useApp.setState({ isDrawn: true });

export const currentView = (): View => useApp.getState().view;

export const useView = <Key extends keyof View>(key: Key): View[Key] => useApp(({ view }) => view[key]);

const TraceContext = createContext<OpenTrace | undefined>(undefined);

export const TraceProvider = TraceContext.Provider;

/** The trace that the surrounding workspace shows. */
export function useTrace(): OpenTrace {
  const trace = useContext(TraceContext);
  if (!trace) throw new RangeError('no trace is open');
  return trace;
}

/** Computes something once for each trace. */
export function perTrace<T>(compute: (info: TraceInfo) => T): (info: TraceInfo) => T {
  const known = new WeakMap<TraceInfo, T>();
  return (info) => {
    if (!known.has(info)) known.set(info, compute(info));
    return known.get(info) as T;
  };
}

/** For look-ups whose trace may be closed before they are answered, after which nobody needs the answer. */
export const ignoreFailure = (): undefined => undefined;
